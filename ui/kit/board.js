// A grid of charts, tables and markup. A player's frames are laid over the views they name.

import { Chart, zoom } from "./chart.js";
import { element, setLabel } from "./dom.js";
import { figureButtons, tableButtons } from "./downloads.js";
import { standalone } from "./images.js";
import { parse } from "./json.js";

const cards = new Map();
const overlays = new Map();

export function overlay(key, view) {
  if (view) overlays.set(key, view);
  else overlays.delete(key);
  cards.get(key)?.draw();
}

class Table {
  constructor(body) {
    this.table = element("table");
    this.scroller = element("div", { className: "scroller", tabIndex: 0, role: "group" }, this.table);
    body.append(this.scroller);
  }

  // Only the text changes while the shape stays, which keeps the focus and is quick in a drag.
  show({ title, columns, rows, marked }) {
    const lines = [columns, ...rows];
    const shape = JSON.stringify([columns.map(Boolean), rows.map(([first]) => Boolean(first))]);
    if (shape !== this.shape) {
      const heading = (text, scope) => (text ? element("th", { scope }) : element("td"));
      const head = element("tr", {}, ...columns.map((text) => heading(text, "col")));
      const body = rows.map(([first, ...rest]) => element("tr", {}, heading(first, "row"), ...rest.map(() => element("td"))));
      this.table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
      this.shape = shape;
    }
    [...this.table.rows].forEach((row, index) => {
      row.classList.toggle("marked", marked.includes(index - 1));
      lines[index].forEach((text, place) => setLabel(row.cells[place], text));
    });
    this.scroller.ariaLabel = title;
  }
}

class Markup {
  constructor(body, pick) {
    this.body = body;
    body.onclick = body.onkeydown = (event) => {
      const target = event.target.closest("[data-pick]");
      if (!target || (event.key && !["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      pick({ pick: target.dataset.pick });
    };
  }

  show({ markup, values }, patch) {
    if (markup !== this.markup) this.write(markup);
    this.body.values = patch?.values ?? values;
    const announce = () => this.body.dispatchEvent(new Event("markup-shown", { bubbles: true }));
    if (values && this.body.isConnected) announce();
    else if (values) queueMicrotask(announce); // a new card is about to be placed
  }

  write(markup) {
    const { pick, seek } = this.body.contains(document.activeElement) ? document.activeElement.dataset : {};
    const focused = pick ? `[data-pick="${CSS.escape(pick)}"]` : seek && `[data-seek="${CSS.escape(seek)}"]`;
    this.body.innerHTML = this.markup = markup;
    if (focused) this.body.querySelector(`${focused}:is([tabindex], button, a, input)`)?.focus({ preventScroll: true });
  }

  svg() {
    return standalone(this.body.querySelector("svg"));
  }
}

const KINDS = { Chart, Table, Markup };

class Card {
  constructor(view, send) {
    this.title = element("span", { className: "title" });
    this.note = element("p", { className: "note" });
    const body = element("div", { className: "body" });
    this.content = new KINDS[view.kind](body, (event) => send({ view: view.key, ...event }));
    const tools = element("span", { className: "tools" }, ...this.downloads(view));
    this.node = element("div", { className: "card" }, element("div", { className: "head" }, this.title, tools), body, this.note);
    this.node.dataset.view = view.key;
  }

  downloads({ key, kind, is_figure: isFigure }) {
    if (kind === "Table") return tableButtons(this);
    return kind === "Chart" || isFigure ? figureButtons(key, () => [this]) : [];
  }

  draw({ anew = false } = {}) {
    const over = overlays.get(this.view.key);
    const patch = over?.kind === "Patch" ? over : null;
    const shown = over?.kind === this.view.kind ? over : this.view;
    const isCovered = shown === over && shown === this.shown; // by a frame that is drawn already
    this.shown = shown;
    this.node.style.setProperty("--span", this.view.span);
    this.node.classList.toggle("paired", this.view.paired);
    this.node.classList.toggle("narrow", this.view.span <= 4);
    setLabel(this.title, patch?.title ?? this.shown.title);
    setLabel(this.note, patch?.note ?? this.shown.note);
    if (anew || !isCovered) this.content.show(this.shown, patch);
  }

  destroy() {
    this.content.destroy?.();
    this.node.remove();
    if (cards.get(this.view.key) === this) cards.delete(this.view.key);
  }
}

export function create(root, send) {
  const grid = element("div", { className: "grid" });
  const status = element("p", { className: "status", role: "status" });
  const heading = element("div", { hidden: true });
  root.append(heading, status, grid);
  const own = new Map();
  let resets;
  const redraw = () => own.forEach((card) => card.draw({ anew: true }));
  addEventListener("look-changed", redraw);

  function offerWhole(key, title) {
    const charts = () => [...grid.children].map(({ dataset }) => own.get(dataset.view)).filter(({ view }) => view.kind === "Chart");
    const tools = element("span", { className: "tools" }, ...figureButtons(key, charts, title));
    heading.replaceChildren(...(title ? [element("div", { className: "head" }, element("span", { className: "title" }, title), tools)] : []));
    Object.assign(heading, { whole: title, hidden: !title, className: title && "card whole" });
  }

  function drop(key) {
    own.get(key)?.destroy();
    own.delete(key);
  }

  function place([key, text], index) {
    if (own.get(key)?.text !== text) {
      const view = parse(text);
      if (own.get(key)?.view.kind !== view.kind) {
        drop(key);
        own.set(key, new Card(view, send));
      }
      cards.set(key, Object.assign(own.get(key), { view, text }));
      own.get(key).draw();
    }
    const { node } = own.get(key);
    if (grid.children[index] !== node) grid.insertBefore(node, grid.children[index] ?? null);
  }

  return {
    update({ key, views, whole, status: text, zoomResets }) {
      if (whole !== heading.whole) offerWhole(key, whole);
      const isReset = zoomResets !== (resets ?? zoomResets);
      zoom.resets = resets = zoomResets;
      setLabel(status, text);
      const holding = !views.length && Boolean(text);
      grid.classList.toggle("holding", holding);
      if (isReset) redraw();
      if (holding) return;
      [...own.keys()].filter((key) => !views.some(([kept]) => kept === key)).forEach(drop);
      views.forEach(place);
    },
    destroy() {
      removeEventListener("look-changed", redraw);
      [...own.keys()].forEach(drop);
    },
  };
}
