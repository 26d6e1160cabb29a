// Shared by the components: one copy of Plotly, served by Oncurve itself.
const PLOT_OPTIONS = { displayModeBar: false };

function loadPlotly() {
  window.oncurvePlotly ??= import(new URL(PLOTLY_PATH, document.baseURI)).then(() => window.Plotly);
  return window.oncurvePlotly;
}

async function draw(element, figure) {
  const Plotly = await loadPlotly();
  await Plotly.react(element, figure.data, figure.layout, PLOT_OPTIONS);
  element.sizeWatcher ??= watchSize(Plotly, element);
  return Plotly;
}

function watchSize(Plotly, element) {
  let width = element.clientWidth;
  const watcher = new ResizeObserver(() => {
    if (!element.isConnected) {
      watcher.disconnect();
      Plotly.purge(element);
    } else if (element.clientWidth && element.clientWidth !== width) {
      width = element.clientWidth;
      Plotly.Plots.resize(element);
    }
  });
  watcher.observe(element);
  return watcher;
}
