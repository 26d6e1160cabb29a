// The result panel. Python sends every number and sentence, with one frame for each position of
// each what-if control; this script only chooses which frame to show.
const UNCHANGED = { text: "Move a control to draw the changed result beside this patient's own." };
const FORM = ".st-key-patient-form";
const TEXT_BOX = `${FORM} [data-testid=stTextInput] input`;
const TYPING_PAUSE_MS = 400;

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".oc-result");
  root.panel ??= new Panel(root);
  root.panel.receive(JSON.parse(new TextDecoder().decode(data)), setStateValue, setTriggerValue);
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function pressEnter(box) {
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
}

// Whether a control shows something else than this text, or than the option at this place.
function differs(control, text, place) {
  const options = [...control.querySelectorAll("[role=radio], [type=radio]")];
  if (options.length) return options.findIndex((each) => each.checked || each.ariaChecked === "true") !== place;
  const box = control.querySelector("input:not([type=file]), textarea");
  if (!box) return false;
  if (box.type === "checkbox") return text !== (box.checked ? "True" : "False");
  // A box has its own way with line ends and numbers.
  return box.value !== text && (text === undefined || box.value !== Object.assign(box.cloneNode(), { value: text }).value);
}

class Panel {
  constructor(root) {
    this.root = root;
    this.chart = root.querySelector(".oc-chart");
    this.people = Array.from({ length: 100 }, () => element("i", "oc-person"));
    root.querySelector(".oc-crowd").append(...this.people);
    root.querySelector(".oc-reset").onclick = () => {
      this.moved = {};
      this.show();
      this.commit();
    };
    for (const button of root.querySelectorAll(".oc-tools button")) {
      button.onclick = () => {
        this.asked = button.value;
        this.hideIfOutdated();
      };
    }
    const people = root.querySelector(".oc-people");
    offerImage(people.lastElementChild, "100 people", () => crowdAsFigure(people));
    this.controls = new Map();
    this.watchForm();
    // While the form is being filled in, so that the first result need not wait for it.
    loadPlotly();
  }

  receive(data, setStateValue, setTriggerValue) {
    // On the way to 67, the 6 is no mistake. The last result stays hidden meanwhile.
    clearTimeout(this.held);
    const pause = this.typedAt + TYPING_PAUSE_MS - performance.now();
    if (pause > 0 && !data.tools.has_result && this.root.matches(".oc-outdated")) {
      this.held = setTimeout(() => this.receive(data, setStateValue, setTriggerValue), pause);
      return;
    }
    const isNew = data.serial !== this.data?.serial;
    if (isNew && data.tools.on_walk) this.root.closest("[data-testid=stMain]").scrollTo(0, 0);
    this.data = data;
    this.commit = () => setStateValue("what_if", { serial: data.serial, moved: { ...this.moved } });
    this.ask = (action) => setTriggerValue("action", action);
    this.root.classList.toggle("oc-empty", !data.figure);
    this.showTools(data.tools);
    if (isNew) {
      this.moved = {};
      this.frames = undefined;
      this.showParts(data.parts, data.details);
      this.root.classList.toggle("oc-prompt", this.root.matches(":has(.oc-waiting):not(:has([data-figure]))"));
      for (const place of this.root.querySelectorAll("[data-figure]")) {
        draw(place, data.figures[place.dataset.figure]);
      }
      this.drawn = data.figure && this.drawFigure(data.figure);
    }
    this.hideIfOutdated();
    this.takeFrames();
  }

  // An awaited part is still the last patient's. It is hidden, and keeps its room.
  showParts(parts, awaited = []) {
    for (const part of this.root.querySelectorAll("[data-part]")) {
      const isAwaited = part.classList.toggle("oc-awaited", awaited.includes(part.dataset.part));
      if (!isAwaited) patch(part, parts[part.dataset.part]?.trim() ?? "");
    }
    for (const drawing of this.root.querySelectorAll(".oc-network svg:not(:has(+ .oc-save-image))")) {
      offerImage(drawing, "the network", () => drawingAsFigure(drawing));
    }
  }

  showTools({ has_result, pinned, presenting, status }) {
    const tools = this.root.querySelector(".oc-tools");
    const write = (selector, text) => {
      const node = tools.querySelector(selector);
      if (node.textContent !== text) node.textContent = text;
    };
    for (const button of tools.querySelectorAll("[data-needs-result]")) button.disabled = !has_result;
    write("[value=compare]", pinned ? `Compare (${pinned})` : "Compare");
    write("[value=present]", presenting ? "Stop presenting" : "Present");
    write("[role=status]", status);
  }

  // What an image of this part of the panel must say, to be understood on a slide.
  caption(part) {
    const text = (node, selector) => node.querySelector(selector)?.textContent.trim() ?? "";
    const section = part.closest("section");
    // Not every what-if redraws the people.
    const frame = this.frames ? this.currentFrame() : UNCHANGED;
    const moves = section.matches(".oc-people") ? frame.crowd : section.matches(".oc-curve") && frame.curves;
    const heading = text(section, "h2") || text(this.root, ".oc-sentence");
    const whatIf = moves ? `What if: ${text(this.root, ".oc-statement")} ${text(this.root, ".oc-caution")}` : "";
    return { ...this.frames?.slide, heading: moves ? `${heading.replace(/\.$/, "")}. ${whatIf}` : heading };
  }

  // Until this patient's frames are here, the controls are the last patient's, and are locked.
  takeFrames() {
    if (window.oncurveFrames?.serial === this.data.serial) {
      if (!this.frames) this.moved = { ...window.oncurveFrames.moved };
      this.frames = window.oncurveFrames;
      this.showParts({ ...this.data.parts, ...this.frames.details });
      this.placeControls(this.frames.controls);
      this.root.querySelector(".oc-what-if").hidden = !this.frames.controls.length;
    }
    for (const control of this.root.querySelectorAll(".oc-controls :is(button, input)")) {
      control.disabled = !this.frames;
    }
    if (this.data.figure) this.show();
  }

  drawFigure(figure) {
    // Moving lines cannot remove the what-if's.
    if (this.curves) this.chart.shape = undefined;
    this.curves = undefined;
    return draw(this.chart, figure);
  }

  // No result may stand beside values that it was not computed from, whoever changed them.
  watchForm() {
    const leaving = new AbortController();
    const look = () => {
      if (this.root.isConnected) return this.hideIfOutdated();
      leaving.abort();
      watcher.disconnect();
    };
    const watcher = new MutationObserver((changes) => {
      if (changes.some(({ target }) => !this.root.contains(target))) look();
    });
    const watched = { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-checked", "value"] };
    watcher.observe(this.root.closest("[data-testid=stMain]"), watched);
    const listen = (type, handle) => document.addEventListener(type, handle, { capture: true, signal: leaving.signal });
    listen("input", ({ target }) => {
      this.typedAt = performance.now();
      // A text box waits 250 ms before it tells Python, and asking it for less would load pandas.
      if (this.root.isConnected && target.matches(TEXT_BOX)) setTimeout(pressEnter, 0, target);
      if (!this.root.contains(target)) look();
    });
    for (const type of ["pointerdown", "keydown"]) listen(type, () => (this.typedAt = undefined));
  }

  // Every control of the form counts, and any other that Python lists.
  isOutdated() {
    const { typed, places } = this.data;
    const keys = new Map(Object.keys(typed).map((key) => [`st-key-${key.replace(/[^\w-]/g, "-")}`, key]));
    return [...document.querySelectorAll(".stElementContainer[class*=st-key-]")].some((control) => {
      const key = keys.get(control.className.match(/st-key-\S+/)[0]);
      return (key || control.closest(FORM)) && differs(control, typed[key], places[key]);
    });
  }

  hideIfOutdated() {
    if (!this.data) return;
    for (const box of document.querySelectorAll(`${TEXT_BOX}:not([inputmode], .st-key-history-table *)`)) box.inputMode = "decimal";
    const isOutdated = this.isOutdated();
    this.root.classList.toggle("oc-outdated", isOutdated);
    this.root.classList.toggle("oc-typed", this.typedAt !== undefined);
    // A button acts only once Python has the values that are on screen, and has finished the form.
    if (this.asked && !isOutdated && !document.querySelector("[data-test-script-state=running]")) {
      this.ask(this.asked);
      this.asked = undefined;
    }
    // Streamlit may fill a box a moment after this panel gets its data.
    clearTimeout(this.recheck);
    if ((isOutdated || this.asked) && this.root.isConnected) this.recheck = setTimeout(() => this.hideIfOutdated(), 100);
  }

  // A control that has not changed stays in place, so that it keeps its focus and any drag.
  placeControls(wanted) {
    const holder = this.root.querySelector(".oc-controls");
    const kept = new Map();
    for (const control of wanted) {
      const id = JSON.stringify([control.name, control.label, control.labels, control.evidence]);
      const view = this.controls.get(id) ?? this.makeControl(control);
      kept.set(id, Object.assign(view, { control }));
    }
    for (const [id, view] of this.controls) if (!kept.has(id)) view.node.remove();
    [...kept.values()].forEach(({ node }, place) => {
      if (holder.children[place] !== node) holder.insertBefore(node, holder.children[place] ?? null);
    });
    this.controls = kept;
  }

  makeControl({ name, label, evidence, kind, labels }) {
    const node = element("div", `oc-control oc-${kind}`);
    const heading = element("div", "oc-control-label", label);
    const view = { node };
    const move = (position) => {
      if (position === view.control.own) delete this.moved[name];
      else this.moved[name] = position;
      this.show();
    };
    node.append(heading);
    if (kind === "slider") {
      const readout = heading.appendChild(element("b", ""));
      const thumb = node.appendChild(element("input", ""));
      Object.assign(thumb, { type: "range", max: labels.length - 1, ariaLabel: `What if: ${label}` });
      thumb.oninput = () => move(thumb.valueAsNumber);
      thumb.onchange = () => this.commit();
      view.update = (position) => {
        node.classList.toggle("oc-unset", position === null);
        thumb.value = position ?? Math.floor(labels.length / 2);
        thumb.ariaValueText = readout.textContent = labels[position] ?? "unknown";
      };
    } else {
      const group = node.appendChild(element("div", "oc-buttons"));
      Object.assign(group, { role: "group", ariaLabel: `What if: ${label}` });
      const buttons = labels.map((text, position) => {
        const button = group.appendChild(element("button", "", text));
        button.onclick = () => {
          move(position);
          this.commit();
        };
        return button;
      });
      view.update = (chosen) =>
        buttons.forEach((button, position) => {
          button.ariaPressed = String(position === chosen);
          button.classList.toggle("oc-own", position === view.control.own);
        });
    }
    heading.append(element("small", "", evidence));
    return view;
  }

  // A control's frames hold the others where Python last saw them. If two have moved since, no
  // frame fits, and the what-if stays blank until Python replies.
  currentFrame() {
    if (!Object.keys(this.moved).length) return UNCHANGED;
    const { controls, moved: seen } = this.frames;
    const since = controls.filter(({ name }) => this.moved[name] !== seen[name]);
    if (since.length > 1) return { text: "Updating…" };
    const control = since[0] ?? controls.find(({ name }) => name in this.moved);
    if (!control) return UNCHANGED;
    return control.frames[this.moved[control.name] ?? control.own] ?? UNCHANGED;
  }

  show() {
    const frame = this.currentFrame();
    const find = (selector) => this.root.querySelector(selector);
    for (const { control, update, node } of this.frames ? this.controls.values() : []) {
      update(this.moved[control.name] ?? control.own);
      node.classList.toggle("oc-moved", control.name in this.moved);
    }
    this.root.classList.toggle("oc-moved-any", Object.keys(this.moved).length > 0);
    this.root.classList.toggle("oc-changed", Boolean(frame.curves));
    [frame.lead, frame.figure, frame.text].forEach((text, place) => {
      find(".oc-statement").children[place].textContent = text ?? "";
    });
    find(".oc-caution").textContent = frame.caution ?? "";
    this.root.querySelectorAll("[data-cell]").forEach((cell, row) => {
      cell.textContent = frame.cells?.[row] ?? "";
    });
    this.showPeople(...(frame.crowd ?? this.data.crowd), frame.difference ?? "");
    if (frame.curves !== this.curves) this.showCurves(frame.curves);
  }

  showPeople(own, changed, text) {
    const kind = changed > own ? "oc-gained" : "oc-lost";
    this.people.forEach((person, place) => {
      const isChanged = place < own !== place < changed;
      person.className = `oc-person ${isChanged ? kind : place < own ? "oc-alive" : ""}`;
    });
    for (const difference of this.root.querySelectorAll("[data-difference]")) {
      difference.previousElementSibling.className = `oc-person ${kind}`;
      difference.textContent = text;
    }
  }

  async showCurves(curves) {
    const appears = !curves || !this.curves;
    this.curves = curves;
    const Plotly = await this.drawn;
    if (!Plotly) return;
    const traces = this.chart.data.flatMap(({ meta }, place) => (meta === "what-if" ? [place] : []));
    const highest = Math.max(0, ...(this.curves ?? []).flat());
    if (highest > this.chart.layout.yaxis.range[1]) {
      this.chart.shape = undefined;
      Plotly.relayout(this.chart, { "yaxis.range": [0, 1.25 * highest] });
    }
    // Animating is the fastest way to move a line, but it cannot add or remove one.
    if (appears) Plotly.restyle(this.chart, { y: this.curves ?? [[]] }, traces);
    else if (curves === this.curves) moveLines(Plotly, this.chart, curves, traces);
  }
}
