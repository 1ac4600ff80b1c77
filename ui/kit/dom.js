// Small helpers for building elements and saving files.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function button(text, label, onclick) {
  return element("button", { type: "button", ariaLabel: label, title: label, onclick }, text);
}

// Text in which one-letter symbols such as σ_J get their subscript. It is never read as markup.
export function setLabel(node, text) {
  if (node.shownText === text) return;
  node.shownText = text;
  const parts = text.split(/(?<=(?<![\p{L}\d_])(?:σ|[tfpT]))_(J|θ|m|g|n)(?![\p{L}\d_])/u);
  const lowered = (part) => element("sub", {}, element("span", { className: "unseen" }, "_"), part);
  node.replaceChildren(...parts.map((part, index) => (index % 2 ? lowered(part) : part)));
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
