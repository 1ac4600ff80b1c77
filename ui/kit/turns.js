// Streamlit sends what has changed on a timer, and reruns one fragment for the whole batch. The
// other events are lost, so each of ours is sent alone: never with another, or with a visitor's click.

let turn = Promise.resolve();
let inputsUnderWay = 0; // on Streamlit's own widgets

for (const type of ["click", "keydown", "change", "focusout"]) {
  addEventListener(type, ({ target }) => {
    if (target.closest?.(".live")) return;
    inputsUnderWay += 1;
    setTimeout(() => setTimeout(() => (inputsUnderWay -= 1))); // after the timer that it will set
  }, true);
}

function withoutTimers(action) {
  const [later, due] = [window.setTimeout, []];
  window.setTimeout = (callback, delay, ...rest) => (delay ? later(callback, delay, ...rest) : void due.push(callback));
  try {
    action();
  } finally {
    window.setTimeout = later;
  }
  due.forEach((callback) => callback());
}

export function alone(action) {
  turn = turn.then(async () => {
    while (inputsUnderWay) await new Promise((next) => setTimeout(next));
    withoutTimers(action);
  }).catch(reportError);
}
