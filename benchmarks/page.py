"""Time Oncurve's pages beside a plain Streamlit page, in one browser and one run.

Each time runs from the browser's input event until every chart's line has changed and the next
frame is painted. The plain slider does nothing until release, so it is timed from release.
"""

import shutil
import sys
import tempfile
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.steps import pick
from tests.support import CHROMIUM, QUIET, free_port, running, serving

MOVES = 15
# The page, the model, a field with two buttons that move the curve, and a slider.
PAGES = [
    ("colorectal", None, "Sex", "Age"),
    ("colorectal", "São Paulo registry", "Sex", "Age"),
    ("colorectal", "São Paulo, stacked", "Sex", "Age"),
    ("lung", None, "Sex", "Age"),
    ("breast-onset", None, "Benign breast disease", "Alcohol"),
]
STOPWATCH = """([event, selector]) => {
  const lines = () => [...document.querySelectorAll(selector)].map(chart =>
    [...chart.querySelectorAll('.js-line')].map(line => line.getAttribute('d')).join());
  const before = lines();
  window.elapsed = new Promise(resolve => addEventListener(event, ({timeStamp}) => {
    const watcher = new MutationObserver(() => {
      const now = lines();
      if (now.length !== before.length || now.some((d, i) => !d || d === before[i])) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    watcher.observe(document.body, {subtree: true, childList: true, attributeFilter: ['d']});
  }, {capture: true, once: true}));
}"""


def timed(page, event, act):
    page.wait_for_timeout(400)
    page.evaluate(STOPWATCH, [event, ".js-plotly-plot"])
    act()
    return page.evaluate(
        "Promise.race([window.elapsed, new Promise((_, no) => setTimeout(no, 12000, 'no change'))])"
    )


def change_a_field(page, field="Sex"):
    options = page.get_by_role("radiogroup", name=field).get_by_role("radio", checked=False)
    return median(timed(page, "pointerup", options.first.click) for _ in range(MOVES))


def plain_times(page):
    page.locator(".js-plotly-plot .js-line").nth(8).wait_for(state="attached")
    thumb, times = page.get_by_role("slider").locator("xpath=../.."), []
    for _, shift in zip(range(MOVES), cycle((-90, 90))):
        box = thumb.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + shift, y, steps=3)
        times.append(timed(page, "pointerup", page.mouse.up))
    return median(times), change_a_field(page)


def oncurve_times(page, model, field, slider):
    if model:
        pick(page, "Model", model)
        page.wait_for_timeout(1000)
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("menuitem").first.click()
    page.locator(".oc-chart .js-line").first.wait_for(state="attached")
    change = change_a_field(page, field)
    page.get_by_role("slider", name=slider).hover()
    page.wait_for_timeout(500)
    box = page.get_by_role("slider", name=slider).bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, y)
    page.mouse.down()
    drags = [
        timed(page, "pointermove", lambda at=at: page.mouse.move(box["x"] + at * box["width"], y))
        for _, at in zip(range(MOVES), cycle((0.95, 0.3, 0.85, 0.2)))
    ]
    page.mouse.up()
    return median(drags), change


def main():
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=CHROMIUM, args=QUIET
        )

        def measure(url, how, *arguments):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(url)
            times = how(page, *arguments)
            page.close()
            return times

        script, peers = shutil.copy(Path(__file__).with_name("plain_page.py"), home), {}
        for name, tuning in (("plain page", []), ("tuned", ["--runner.postScriptGC=false"])):
            port = free_port()
            options = [f"--server.port={port}", "--server.address=127.0.0.1", *tuning]
            command = [sys.executable, "-m", "streamlit", "run", script, *options]
            with running([*command, "--browser.gatherUsageStats=false"], port, home) as peer:
                peers[name] = measure(peer.url, plain_times)
            print(f"{name:<34} drag {peers[name][0]:4.0f} ms, change {peers[name][1]:4.0f} ms")
        server = stack.enter_context(serving([sys.executable, "-m", "oncurve"], home))
        for path, model, *controls in PAGES:
            drag, change = measure(f"{server.url}/{path}", oncurve_times, model, *controls)
            ratios = "; ".join(
                f"{peer[0] / drag:.1f}x and {peer[1] / change:.1f}x the {name}"
                for name, peer in peers.items()
            )
            label = f"{path}, {model or 'default'}"
            print(f"{label:<34} drag {drag:4.0f} ms, change {change:4.0f} ms: {ratios}")


if __name__ == "__main__":
    main()
