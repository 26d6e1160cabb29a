// Shared by the components: one copy of Plotly, served by Oncurve itself.
const PLOT_OPTIONS = { displayModeBar: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

export function loadPlotly() {
  window.oncurvePlotly ??= import(new URL(PLOTLY_PATH, document.baseURI)).then(() => window.Plotly);
  return window.oncurvePlotly;
}

export async function draw(element, figure) {
  const Plotly = await loadPlotly();
  const heights = JSON.stringify(figure.data.map(({ y }) => y));
  const scale = figure.layout.yaxis?.autorange && heights;
  const shape = JSON.stringify([figure.layout, scale, figure.data.map(({ y, ...rest }) => [rest, y?.length])]);
  const was = { shape: element.shape, heights: element.heights };
  Object.assign(element, { shape, heights });
  // Redrawing a chart takes several times longer than moving its lines.
  if (shape !== was.shape) await Plotly.react(element, figure.data, figure.layout, PLOT_OPTIONS);
  else if (heights !== was.heights) moveLines(Plotly, element, figure.data.map(({ y }) => y));
  if (!element.sizeWatcher) {
    element.sizeWatcher = watchSize(Plotly, element);
    offerImage(element, element.ariaLabel?.split(/[.:]/)[0] ?? "chart", () => element);
  }
  return Plotly;
}

export function moveLines(Plotly, element, heights, traces) {
  Plotly.animate(element, { data: heights.map((y) => ({ y })), traces }, AT_ONCE).catch(() => {});
}

function watchSize(Plotly, element) {
  const size = () => `${element.clientWidth} ${element.clientHeight}`;
  let last = size();
  const watcher = new ResizeObserver(() => {
    if (!element.isConnected) {
      watcher.disconnect();
      Plotly.purge(element);
    } else if (element.clientWidth && size() !== last) {
      last = size();
      Plotly.Plots.resize(element);
    }
  });
  watcher.observe(element);
  return watcher;
}
