// Shows finished HTML, and draws a figure in each of its data-figure places.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".oc");
  if (root.shown === data.html) return;
  root.innerHTML = root.shown = data.html;
  for (const place of root.querySelectorAll("[data-figure]")) {
    draw(place, data.figures[place.dataset.figure]);
  }
}
