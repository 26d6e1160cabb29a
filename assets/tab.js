// What every page needs of the browser.
const ACTIONS = ":is(.stButton, .stFormSubmitButton, .oc-tools) button";

export default function ({ setTriggerValue }) {
  const stop = new AbortController();

  // A double click is one action. Its second click may even land on a button that the first drew.
  const dropRepeat = (event) => {
    if (event.detail > 1 && event.target.closest(ACTIONS)) {
      event.stopPropagation();
      event.preventDefault();
    }
  };
  addEventListener("click", dropRepeat, { capture: true, signal: stop.signal });

  // Streamlit does not always send again what a lost connection swallowed. A new run takes it all.
  const app = document.querySelector("[data-test-connection-state]");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });

  return () => (stop.abort(), watcher.disconnect());
}
