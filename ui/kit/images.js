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
  const { width, height } = svg.getBoundingClientRect();
  Object.entries({ width, height }).forEach(([name, size]) => copy.setAttribute(name, size));
  copy.setAttribute("style", `background: ${colour("--background")}`);
  return new XMLSerializer().serializeToString(copy);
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
