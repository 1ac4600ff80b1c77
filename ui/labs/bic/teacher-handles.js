// Lets a pointer drag the handles of a chart's trace. Python is told which went where.

const REACH = { mouse: 12, pen: 16, touch: 24 };

export function create(root, send) {
  const listening = new AbortController();
  const listen = (type, act) => addEventListener(type, act, { capture: true, passive: false, signal: listening.signal });
  let props, held;

  // The handle nearest the pointer, if one is within reach.
  function under(event) {
    const plot = props && event.target.closest?.(`[data-view="${props.view}"] .plot`);
    const trace = plot?.data?.find(({ meta }) => meta === "handles");
    if (!trace) return null;
    const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
    const [[left, right], [low, high]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
    const placeOf = ({ clientX, clientY }) => [
      left + ((clientX - area.left) / area.width) * (right - left),
      low + ((area.bottom - clientY) / area.height) * (high - low),
    ];
    const [x, y] = placeOf(event);
    const distances = Array.from(trace.x, (_, i) =>
      Math.hypot(((trace.x[i] - x) * area.width) / (right - left), ((trace.y[i] - y) * area.height) / (high - low)));
    const least = Math.min(...distances);
    const isNear = least <= (REACH[event.pointerType] ?? REACH.mouse);
    plot.classList.toggle("over-handle", isNear);
    return isNear ? { unit: trace.customdata[distances.indexOf(least)], placeOf } : null;
  }

  function letGo() {
    if (held?.edits) send({ edits: held.edits });
    held = null;
  }

  listen("pointerdown", (event) => (held = under(event)) && event.preventDefault());
  listen("touchstart", (event) => held && (event.preventDefault(), event.stopPropagation())); // or the page scrolls
  listen("pointermove", (event) => {
    if (!held) return under(event);
    held.edits = { [props.field]: [held.unit, ...held.placeOf(event)].join(" ") };
    send({ edits: held.edits, dragging: true });
  });
  listen("pointerup", letGo);
  listen("pointercancel", letGo);
  return { update: (given) => (props = given), destroy: () => listening.abort() };
}
