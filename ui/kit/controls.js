// Native inputs for a page's settings. Values travel as text; Python reads and checks them.

import { element, setLabel } from "./dom.js";

let nextId = 0;

// Each builder returns the nodes that follow the label, and show(text) to display a value.
const BUILDERS = {
  Number(field, id, edit) {
    // Not type="number": it drops a decimal comma, and turns 2,5 into 25.
    const box = element("input", { id, className: "number", autocomplete: "off" });
    if (field.whole) box.inputMode = "numeric";
    box.onchange = () => edit(box.value);
    box.addEventListener("keydown", (event) => {
      const change = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!change || !field.whole || !/^\d+$/.test(box.value)) return;
      event.preventDefault();
      edit((box.value = String(Number(box.value) + change)));
    });
    return { nodes: [box], show: (text) => showUnlessTyping(box, text) };
  },

  Slider(field, id, edit) {
    const { stops } = field;
    const [min, max] = stops.length ? [0, stops.length - 1] : field.track;
    const range = element("input", { id, type: "range", min, max, step: stops.length ? 1 : field.step });
    const { nodes: [box] } = BUILDERS.Number(field, `${id}-value`, edit);
    box.ariaLabel = `Value of ${field.label}`;
    const nearest = (value) => {
      const distances = stops.map((stop) => Math.abs(stop - value));
      return distances.indexOf(Math.min(...distances));
    };

    let held = false; // by a pointer, or by a key that repeats
    let unsettled = false;
    const report = () => {
      box.value = range.ariaValueText = stops.length ? stops[range.value] : range.value;
      unsettled = held;
      edit(box.value, held);
    };
    const release = () => {
      held = false;
      if (unsettled) report();
    };
    range.oninput = report;
    range.onpointerdown = () => (held = true);
    range.addEventListener("keydown", (event) => (held = event.repeat));
    range.onpointerup = range.onpointercancel = range.onkeyup = range.onblur = release;
    return {
      nodes: [box, range],
      show(text) {
        if (unsettled) return;
        showUnlessTyping(box, text);
        range.value = stops.length ? nearest(Number(text)) : text;
        range.ariaValueText = text;
      },
    };
  },

  Choice(field, id, edit) {
    const options = field.options.map(([value, label]) => element("option", { value }, label));
    const select = element("select", { id, onchange: () => edit(select.value) }, ...options);
    return { nodes: [select], show: (text) => (select.value = text) };
  },

  Tabs(field, id, edit) {
    const tabs = field.options.map(([value]) => element("input", { type: "radio", name: id, value, onchange: () => edit(value) }));
    const labels = tabs.map((tab, index) => element("label", {}, tab, field.options[index][1]));
    return {
      nodes: [element("div", { role: "radiogroup", ariaLabel: field.label }, ...labels)],
      show: (text) => tabs.forEach((tab) => (tab.checked = tab.value === text)),
    };
  },

  Several(field, id, edit) {
    let ticked = []; // in the order of ticking
    const onchange = ({ target: { value, checked } }) => {
      ticked = ticked.filter((other) => other !== value).concat(checked ? [value] : []);
      edit(ticked.join());
    };
    const boxes = field.options.map(([value]) => element("input", { type: "checkbox", value, onchange }));
    const labels = boxes.map((box, index) => element("label", {}, box, field.options[index][1]));
    return {
      nodes: [element("div", { role: "group", ariaLabel: field.label }, ...labels)],
      show(text) {
        ticked = text.split(",").filter(Boolean);
        boxes.forEach((box) => (box.checked = ticked.includes(box.value)));
      },
    };
  },

  Toggle(field, id, edit) {
    const box = element("input", { id, type: "checkbox", onchange: () => edit(String(box.checked)) });
    return { nodes: [box], show: (text) => (box.checked = text === "true") };
  },

  Text(field, id, edit) {
    const box = field.lines > 1 ? element("textarea", { rows: field.lines }) : element("input");
    Object.assign(box, { id, spellcheck: false, onchange: () => edit(box.value) });
    // Refused text stays in its box, to be mended rather than typed again.
    return { nodes: [box], show: (text, error) => error || showUnlessTyping(box, text) };
  },
};

function showUnlessTyping(box, text) {
  if (!box.typing) box.value = text;
}

function build(field, send) {
  const id = `control-${nextId++}`;
  const edit = (text, dragging = false) => send({ edits: { [field.name]: text }, dragging });
  const { nodes, show } = BUILDERS[field.kind](field, id, edit);
  const label = element("label", { htmlFor: id });
  setLabel(label, field.label);
  const problem = element("p", { className: "problem", role: "alert" });
  const row = element("div", { className: `field ${field.kind}`, title: field.help }, label, ...nodes, problem);
  row.dataset.name = field.name;
  row.addEventListener("input", ({ target }) => (target.typing = true));
  for (const type of ["change", "focusout"]) {
    row.addEventListener(type, ({ target }) => (target.typing = false));
  }
  return {
    row,
    show({ text, error }) {
      show(text, error);
      label.dataset.printed = row.querySelector("select")?.selectedOptions[0]?.text ?? text;
      setLabel(problem, error);
    },
  };
}

export function create(root, send) {
  const [main, hidden] = [0, 1].map(() => element("div", { className: "fields" }));
  const summary = element("summary");
  const fold = element("details", {}, summary, hidden);
  root.append(main, fold);
  let controls = new Map();

  return {
    update({ fields, foldLabel, columns }, { busy }) {
      // A control is rebuilt only if more than its value changed, so it keeps the focus.
      const shapes = fields.map(({ text, error, ...shape }) => JSON.stringify(shape));
      const old = controls;
      controls = new Map(shapes.map((shape, i) => [shape, old.get(shape) ?? build(fields[i], send)]));
      old.forEach(({ row }, shape) => controls.has(shape) || row.remove());
      const placed = new Map([[main, 0], [hidden, 0]]);
      shapes.forEach((shape, index) => {
        const { row, show } = controls.get(shape);
        const group = fields[index].folded ? hidden : main;
        const occupant = group.children[placed.get(group)] ?? null;
        if (occupant !== row) group.insertBefore(row, occupant);
        placed.set(group, placed.get(group) + 1);
        if (!busy || !old.has(shape)) show(fields[index]);
      });
      setLabel(summary, foldLabel);
      fold.hidden = !hidden.children.length;
      root.style.setProperty("--columns", columns);
    },
  };
}
