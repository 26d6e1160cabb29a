// Brings an element's HTML up to date. What has not changed stays, and needs no layout or chart.
export function patch(element, html) {
  if (element.shown === html) return;
  element.shown = html;
  patchChildren(element, Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

function patchChildren(old, fresh) {
  const own = [...old.childNodes].filter((node) => !node.matches?.(".oc-save-image"));
  const wanted = [...fresh.childNodes];
  if (own.length !== wanted.length) return old.replaceChildren(...wanted);
  own.forEach((node, place) => {
    const next = wanted[place];
    if (node.isEqualNode(next)) return;
    if (node.dataset?.figure && node.dataset.figure === next.dataset?.figure) {
      node.ariaLabel = next.ariaLabel;
    } else if (node.matches?.("div, section, svg") && node.cloneNode().isEqualNode(next.cloneNode())) {
      // No deeper, so that a screen reader is given whole sentences.
      patchChildren(node, next);
    } else {
      if (node.nextSibling?.matches?.(".oc-save-image")) node.nextSibling.remove();
      node.replaceWith(next);
    }
  });
}
