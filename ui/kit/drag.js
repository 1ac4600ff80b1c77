// A drag: one request is in flight, the newest values go next, and the answer redraws the widgets.

import { ask } from "./services.js";

let current = null;

export const isDragging = () => current !== null;

export function dragTo(edits, show) {
  const drag = (current ??= { edits: {} });
  Object.assign(drag.edits, edits);
  drag.moved = true;
  if (!drag.asking) follow(drag, show);
}

export function release() {
  current = null;
}

async function follow(drag, show) {
  drag.asking = true;
  drag.moved = false;
  const answer = await ask("drag", drag.edits);
  drag.asking = false;
  if (drag !== current || !answer) return;
  // Asked first, so that the server works while the browser draws.
  if (drag.moved || answer.waiting) follow(drag, show);
  show(answer);
}
