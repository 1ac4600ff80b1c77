// Figures as files.

import { element } from "./dom.js";
import { colour } from "./theme.js";

const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray",
  "opacity", "font-family", "font-size", "font-weight", "font-style", "text-anchor",
  "dominant-baseline", "paint-order", "display", "visibility"];

// The text of an SVG on the page, with the page's styles written into it.
export function standalone(svg) {
  const copy = svg.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((node, index) => {
    const style = getComputedStyle(node);
    PAINT.forEach((name) => copies[index].style?.setProperty(name, style.getPropertyValue(name)));
  });
  copy.querySelectorAll(".resize").forEach((button) => button.remove());
  const { width, height } = svg.getBoundingClientRect();
  Object.entries({ width, height }).forEach(([name, size]) => copy.setAttribute(name, size));
  copy.setAttribute("style", `background: ${colour("--background")}`);
  return new XMLSerializer().serializeToString(copy);
}

const MARGIN = 14;
const ruler = element("canvas").getContext("2d");

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

// Adds `text` to `page` in lines no wider than `width`, and returns the height at which it ends.
function write(page, text, { x, y, width, size = 12, weight = "normal", fill = colour("--text") }) {
  ruler.font = `${weight} ${size}px sans-serif`;
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    if (lines.length && ruler.measureText(`${lines.at(-1)} ${word}`).width <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  for (const line of lines) page.append(shape("text", { x, y: (y += 1.35 * size), "font-size": size, "font-weight": weight, fill }, line));
  return y + (lines.length ? 6 : 0);
}

// One SVG: figures in rows of twelve parts, each with its title, legend and note, then the caption.
export function sheet(title, panels, caption) {
  const figures = panels.map(({ svg }) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  const size = (figure, name) => parseFloat(figure.getAttribute(name));
  const width = Math.max(480, ...figures.map((figure, index) => (12 * size(figure, "width")) / panels[index].span));
  const page = shape("svg", { "font-family": "sans-serif" }, shape("rect", { width: "100%", height: "100%", fill: colour("--background") }));
  let top = write(page, title, { x: MARGIN, y: MARGIN / 2, width, size: 22, weight: "bold" });
  let [used, bottom] = [0, top];
  panels.forEach(({ title, note, legend, span }, index) => {
    if (used + span > 12) [used, top] = [0, bottom];
    const place = { x: MARGIN + (used * width) / 12, width: (span * width) / 12 };
    let y = write(page, title, { ...place, y: top, size: 16, weight: "bold" });
    for (const entry of legend) {
      const swatch = entry.querySelector(".swatch");
      y = write(page, `${swatch ? (swatch.matches(".dashed") ? "┅ " : "━ ") : ""}${entry.textContent}`, { ...place, y, fill: getComputedStyle(swatch ?? entry).color }) - 6;
    }
    page.append(shape("g", { transform: `translate(${place.x} ${y})` }, figures[index]));
    bottom = Math.max(bottom, write(page, note, { ...place, y: y + size(figures[index], "height") }));
    used += span;
  });
  const height = write(page, caption, { x: MARGIN, y: bottom, width, fill: colour("--muted") }) + MARGIN;
  Object.entries({ width: width + 2 * MARGIN, height }).forEach(([name, value]) => page.setAttribute(name, Math.ceil(value)));
  return new XMLSerializer().serializeToString(page);
}

export const svgFile = (text) => new Blob([text], { type: "image/svg+xml" });

export async function pngFile(text) {
  const image = element("img", { src: URL.createObjectURL(svgFile(text)) });
  await image.decode();
  const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
