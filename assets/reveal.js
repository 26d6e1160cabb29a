// Bring the first element that matches into view, and put the cursor in its field if it has one.
export default function ({ data }) {
  requestAnimationFrame(() => {
    const element = document.querySelector(data.selector);
    if (!element) return;
    const { top, bottom } = element.getBoundingClientRect();
    // The top of the window is under the navigation bar.
    if (top < 60 || bottom > innerHeight) element.scrollIntoView({ block: "center" });
    element.querySelector("input, textarea, [role=radio]")?.focus({ preventScroll: true });
  });
}
