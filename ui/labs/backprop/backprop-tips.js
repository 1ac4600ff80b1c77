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
    tip.style.top = `${pointer.y + (pointer.isFinger ? -28 - tip.offsetHeight : 16)}px`;
  }

  function move({ type, target, pointerType, clientX: x, clientY: y }) {
    // A finger that goes on to scroll the page is cancelled, and points at nothing.
    const isPointing = type !== "pointercancel" && target.closest?.(".network");
    pointer = isPointing ? { x, y, isFinger: pointerType === "touch" } : null;
    show();
  }

  const listeners = Object.entries({ pointermove: move, pointerdown: move, pointercancel: move, "frame-shown": show, scroll: show });
  listeners.forEach(([type, listener]) => addEventListener(type, listener, true));
  return {
    update() {},
    destroy() {
      listeners.forEach(([type, listener]) => removeEventListener(type, listener, true));
      tip.remove();
    },
  };
}
