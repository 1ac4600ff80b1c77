// Paints a frame's weights and tiles into the diagram, and draws buttons that know its epoch.

import { element } from "./dom.js";

const COLOURS = [[226, 113, 29], [31, 134, 200]]; // below and above zero, which is clear
const ZERO = 127;
const ONCE = ["further", "inspect", "notes"]; // a double click on these counts as one
const canvas = element("canvas");
const diagram = () => document.querySelector('[data-view="units"] .body');
const shown = (number) => String(Number(number.toPrecision(4))).replaceAll("-", "−");

// Square images one above the other, each with a margin above and below.
function picture(tiles, marginShare) {
  const size = Math.sqrt(tiles[0].length);
  const margin = size * marginShare;
  const image = new ImageData(size, tiles.length * (size + 2 * margin));
  tiles.forEach((tile, index) => {
    const bottom = index * (size + 2 * margin) + margin + size - 1;
    tile.forEach((shade, place) => {
      const at = 4 * ((bottom - Math.floor(place / size)) * size + (place % size));
      image.data.set(COLOURS[Number(shade > ZERO)], at);
      image.data[at + 3] = 2 * Math.abs(shade - ZERO);
    });
  });
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL();
}

// Edges that look alike make one path: a thousand paths would slow the player.
function paintEdges(group, widths, rows) {
  const segments = group.dataset.segments.split(",");
  const thresholds = new Set(rows.map(({ end }) => end - 1));
  const paths = {};
  widths.forEach((width, index) => {
    const kind = `${width < 0 ? "negative" : "positive"}${thresholds.has(index) ? " dashed" : ""}`;
    const look = `class="${kind}" stroke-width="${Math.abs(width).toFixed(2)}"`;
    paths[look] = (paths[look] ?? "") + segments[index];
  });
  const path = ([look, d]) => `<path d="${d}" vector-effect="non-scaling-stroke" ${look}/>`;
  group.innerHTML = Object.entries(paths).map(path).join("");
}

function paint() {
  const body = diagram();
  const group = body?.querySelector("[data-segments]");
  if (!group) return;
  const { shape, weights, widths, tiles, enlarged, caption } = body.values;
  if (group.dataset.shape !== String(shape)) return; // a frame of the run before
  let end = 0;
  const rows = shape.slice(1).flatMap((cells, below) =>
    Array.from({ length: cells }, () => ({ start: end, end: (end += shape[below] + 1) })));
  paintEdges(group, widths, rows);
  let first = 0;
  body.querySelectorAll("image").forEach((image, layer) => {
    image.setAttribute("href", picture(tiles.slice(first, (first += shape[layer])), 0.1));
  });
  body.querySelectorAll(".handle").forEach(({ dataset }, index) => {
    dataset.tip = `${dataset.tip.split(": ")[0]}: ${shown(weights[index])}`;
  });
  body.querySelectorAll('rect[data-pick^="cell"]').forEach((tile, index) => {
    const row = rows[index - shape[0]];
    const own = row && Array.from(weights.subarray(row.start, row.end), shown);
    const numbers = own ? `: weights ${own.slice(0, -1).join(" ")}; threshold ${own.at(-1)}` : "";
    tile.dataset.tip = tile.ariaLabel + numbers;
  });
  const large = body.querySelector(".enlarged");
  if (!large || !enlarged) return;
  large.firstChild.src = picture([enlarged], 0);
  large.lastChild.textContent = caption;
}

addEventListener("markup-shown", () => paint());

export function create(root, send) {
  function act({ target, detail: clicks }) {
    if (clicks > 1 && ONCE.includes(target.name)) return;
    send({ action: target.name, epoch: diagram()?.values.epoch ?? 0 });
  }
  let drawn, hasLeft;
  return {
    update({ buttons, pressed, leaves }) {
      if (leaves && !hasLeft) document.querySelector(".st-key-to-stepper a").click();
      hasLeft = leaves;
      const made = ([name, label, title]) => element("button", { type: "button", name, title, onclick: act }, label);
      if (drawn !== String(buttons)) root.replaceChildren(...buttons.map(made));
      drawn = String(buttons);
      [...root.children].forEach((button) => (button.ariaPressed = pressed[button.name] ?? null));
    },
  };
}

paint();
