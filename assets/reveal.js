// Bring the first field that is marked as faulty into view, and put the cursor in it.
export default function () {
  requestAnimationFrame(() => {
    const field = document.querySelector('[class*="st-key-case-field"]:has([data-testid=stAlert])');
    field?.scrollIntoView({ block: "center" });
    field?.querySelector("input, textarea, [role=radio]")?.focus({ preventScroll: true });
  });
}
