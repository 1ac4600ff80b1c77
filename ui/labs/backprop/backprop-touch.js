// Editing a number on the diagram: drag it sideways, or click it for a box and a slider.
// Such a number has data-pick="SETTING ENTRY", a data-name and a data-value.

import { element, setLabel } from "./dom.js";

const DRAG_AFTER_PX = 5;
const PX_PER_REACH = 250;

// How far the slider and a drag go: 5 for everyday numbers, and more for large ones.
const reachOf = (value) => 5 * 10 ** Math.max(0, Math.ceil(Math.log10(Math.abs(value) / 5)));

export function create(root, send) {
  const name = element("label", { htmlFor: "edited-number" });
  const box = element("input", { id: "edited-number", className: "number", autocomplete: "off" });
  const range = element("input", { type: "range" });
  const problem = element("p", { className: "problem", role: "alert" });
  const editor = element("div", { className: "live field number-editor", role: "dialog", hidden: true }, name, box, range, problem);
  document.body.append(editor);
  let offered = [], edited, press, isEntered = false, wasDragged = false;

  function numberAt(target) {
    const node = target.closest?.(".network [data-value]");
    const [setting, entry] = node?.dataset.pick.split(" ") ?? [];
    return offered.includes(setting) && { ...node.dataset, node, setting, entry, value: Number(node.dataset.value) };
  }

  const edit = ({ setting, entry }, text, dragging) => send({ edits: { [setting]: `${entry}=${text}` }, dragging });

  function open(number, event) {
    edited = number;
    const reach = reachOf(number.value);
    Object.assign(range, { min: -reach, max: reach, step: reach / 100, value: number.value, ariaLabel: number.name });
    name.textContent = editor.ariaLabel = number.name;
    box.value = number.value;
    setLabel(problem, "");
    editor.hidden = false;
    const { x, bottom } = event.key ? number.node.getBoundingClientRect() : { x: event.clientX, bottom: event.clientY + 8 };
    editor.style.left = `${Math.max(4, Math.min(x - editor.offsetWidth / 2, innerWidth - editor.offsetWidth - 4))}px`;
    editor.style.top = `${Math.min(bottom + 8, innerHeight - editor.offsetHeight - 4)}px`;
    if (event.pointerType === "touch") return; // a phone's keyboard would cover the picture
    box.focus();
    box.select();
  }

  function close() {
    const hadFocus = editor.contains(document.activeElement);
    if (hadFocus) document.querySelector(`.network [tabindex][data-pick="${edited.pick}"]`)?.focus();
    editor.hidden = true;
    isEntered = false;
  }

  box.onchange = () => edit(edited, box.value, false);
  range.oninput = () => edit(edited, (box.value = range.value), true);
  range.onchange = box.onchange;
  editor.onkeydown = ({ key, target }) => {
    if (key === "Escape") box.onchange = null;
    if (key === "Escape" || (key === "Enter" && box.value === String(edited.value))) close();
    else isEntered = key === "Enter" && target === box;
    box.onchange = range.onchange;
  };

  const listeners = {
    pointerdown(event) {
      if (editor.contains(event.target)) return;
      if (!editor.hidden) close();
      const number = event.button === 0 && numberAt(event.target);
      press = number && { number, x: event.clientX };
      wasDragged = false;
    },
    pointermove({ clientX, pointerId }) {
      if (!press || (!wasDragged && Math.abs(clientX - press.x) < DRAG_AFTER_PX)) return;
      const { value } = press.number;
      // The number itself is redrawn at each move, so a finger would lose it.
      if (!wasDragged) document.body.setPointerCapture(pointerId);
      wasDragged = true;
      press.text = (value + ((clientX - press.x) * reachOf(value)) / PX_PER_REACH).toFixed(2);
      edit(press.number, press.text, true);
    },
    pointerup() {
      if (press?.text) edit(press.number, press.text, false);
      press = null;
    },
    pointercancel: () => listeners.pointerup(),
    wheel: close,
    click(event) {
      const number = !wasDragged && numberAt(event.target);
      if (number) open(number, event);
    },
    keydown(event) {
      const number = ["Enter", " "].includes(event.key) && numberAt(event.target);
      if (number) open(number, event);
    },
  };
  const listening = new AbortController();
  Object.entries(listeners).forEach(([type, listener]) => addEventListener(type, listener, { signal: listening.signal }));

  return {
    update(props, { busy }) {
      offered = props.offered;
      if (busy) return;
      setLabel(problem, props.problem);
      if (isEntered && !props.problem) close();
    },
    destroy() {
      listening.abort();
      editor.remove();
    },
  };
}
