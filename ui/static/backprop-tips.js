// Hover text for diagrams. It is read again whenever a board changes, so it is never stale.

import { element } from "./dom.js";

export function create() {
  const tip = element("div", { className: "network-tip", role: "tooltip", hidden: true });
  document.body.append(tip);
  let pointer = null;

  function show() {
    const text = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest("[data-tip]")?.dataset.tip;
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(pointer.x + 12, innerWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${pointer.y + 16}px`;
  }

  function move({ target, clientX: x, clientY: y }) {
    pointer = target.closest?.(".network") ? { x, y } : null;
    show();
  }

  const listeners = Object.entries({ pointermove: move, pointerdown: move, "frame-shown": show, scroll: show });
  listeners.forEach(([type, listener]) => addEventListener(type, listener, true));
  return {
    update() {},
    destroy() {
      listeners.forEach(([type, listener]) => removeEventListener(type, listener, true));
      tip.remove();
    },
  };
}
