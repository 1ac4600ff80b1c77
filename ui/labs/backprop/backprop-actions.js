// Buttons that report the frame on screen at the moment of the click, even while it plays.

import { element } from "./dom.js";

export function create(root, send) {
  let drawn;
  const act = (action) => send({ action, position: Number(document.querySelector(".player")?.dataset.position ?? 0) });
  return {
    update({ buttons }) {
      if (drawn === String(buttons)) return;
      drawn = String(buttons);
      const made = ([action, label, title]) => element("button", { type: "button", title, onclick: () => act(action) }, label);
      root.replaceChildren(...buttons.map(made));
    },
  };
}
