// A Plotly figure that redraws in place. Its legend is HTML, which wraps and costs less to draw.

import { element, setLabel } from "./dom.js";
import { isDragging } from "./drag.js";
import { moveLines } from "./lines.js";
import { colour, withColours } from "./theme.js";

const plotlyLoaded = new Promise((resolve, reject) => {
  const src = new URL("plotly.js", import.meta.url);
  document.head.append(element("script", { src, onload: resolve, onerror: reject }));
});

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: "reset", typesetMath: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
const USUAL_FONT_SIZE = 15;

// Charts off screen are drawn one at a time, once those on screen have been still for a moment.
const postponed = new Set();
let catchingUp;

function catchUpIn(milliseconds) {
  clearTimeout(catchingUp);
  catchingUp = setTimeout(() => {
    const [chart] = postponed;
    chart?.drawNow();
    if (postponed.size) catchUpIn(0);
  }, milliseconds);
}

const arrivals = new IntersectionObserver(() => postponed.forEach((chart) => chart.draw()));

// Charts whose lines a drag has moved. After it, Plotly draws them again.
const unknownToPlotly = new Set();
addEventListener("panel-drawn", () => unknownToPlotly.forEach((chart) => chart.draw()));

function template(scale, family) {
  const axis = {
    gridcolor: colour("--grid"),
    linecolor: colour("--muted"),
    zerolinecolor: colour("--grid"),
    exponentformat: "power",
    automargin: false,
    title: { standoff: 6, font: { size: 13 * scale } },
  };
  return {
    layout: {
      font: { family, size: 12 * scale, color: colour("--text") },
      paper_bgcolor: colour("--background"),
      plot_bgcolor: colour("--background"),
      colorway: [1, 2, 3, 4, 5, 6, 7].map((number) => colour(`--series-${number}`)),
      xaxis: axis,
      yaxis: axis,
    },
  };
}

function patched(view, patch) {
  if (!patch) return view;
  const data = view.data.map((base, index) => {
    const trace = { ...base, ...patch.traces[index] };
    const count = patch.upto[index];
    if (count === undefined) return trace;
    return { ...trace, x: trace.x.slice(0, count), y: trace.y.slice(0, count) };
  });
  return { ...view, data, layout: { ...view.layout, ...patch.layout } };
}

// All of a chart but the places of its points, or null if it is not a plain scatter chart.
function shapeOf({ data, layout }) {
  const isStill = Object.entries(layout).every(([name, axis]) => !/^[xy]axis/.test(name) || axis.range);
  if (!isStill || data.some(({ type }) => type !== "scatter")) return null;
  return JSON.stringify([layout, data.map(({ x, y, name, ...style }) => style)]);
}

const isNamed = (trace) => Boolean(trace.name) && trace.showlegend !== false;

function legendEntry(trace) {
  const tint = [trace.line?.color, trace.marker?.color, trace.fillcolor].find((c) => typeof c === "string");
  const shape = trace.fill || trace.type === "bar" ? "area" : trace.mode === "markers" ? "dot" : "stroke";
  const dashed = trace.line?.dash && trace.line.dash !== "solid" ? "dashed" : "";
  const name = trace.name.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return [name, `swatch ${shape} ${dashed}`, tint ?? "var(--muted)"];
}

export const zoom = { resets: 0 };

export class Chart {
  constructor(body, pick) {
    this.legend = element("div", { className: "legend" });
    this.plot = element("div", { className: "plot", role: "img" });
    body.append(this.legend, this.plot);
    this.plot.addEventListener("pointerdown", (down) => {
      if (!this.view.pickable) return;
      addEventListener("pointerup", (up) => this.picked(down, up, pick), { once: true });
    });
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      if (matchMedia("print").matches) return;
      if (contentRect.width && Math.abs(contentRect.width - this.width) > 1) this.draw();
    });
    this.observer.observe(this.plot);
    arrivals.observe(this.plot);
  }

  picked(down, up, pick) {
    const area = this.plot.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 5) return;
    const shares = [(up.clientX - area.left) / area.width, (area.bottom - up.clientY) / area.height];
    if (shares.some((share) => share < 0 || share > 1)) return;
    const [x, y] = [this.plot.layout.xaxis, this.plot.layout.yaxis].map(({ range, type }, index) => {
      const place = range[0] + shares[index] * (range[1] - range[0]);
      return type === "log" ? 10 ** place : place;
    });
    pick({ x, y });
  }

  show(view, patch) {
    this.view = patched(view, patch);
    this.plot.ariaLabel = this.view.title || this.view.key;
    this.plot.style.height = `${this.view.height / USUAL_FONT_SIZE}rem`;
    this.plot.classList.toggle("pickable", this.view.pickable);
    this.showLegend(this.view.data.filter(isNamed).map(legendEntry));
    plotlyLoaded.then(() => this.isGone || this.draw());
  }

  showLegend(entries) {
    if (this.entries === String(entries)) return;
    this.entries = String(entries);
    const items = entries.map(([name, className, tint]) => {
      const text = element("span");
      setLabel(text, name);
      return element("span", {}, element("i", { className, style: `color: ${tint}` }), text);
    });
    this.legend.replaceChildren(...items);
  }

  figure() {
    const { fontFamily } = getComputedStyle(this.plot);
    const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_FONT_SIZE;
    const margins = Object.entries({ l: 50, r: 10, t: 8, b: 40, ...this.view.layout.margin });
    const layout = {
      template: template(scale, fontFamily),
      uirevision: `zoom ${zoom.resets}`,
      showlegend: false,
      // On a touch screen a drag must scroll the page.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      ...withColours(this.view.layout),
      margin: Object.fromEntries(margins.map(([side, size]) => [side, size * scale])),
      width: this.width,
      height: this.height,
    };
    return { data: withColours(this.view.data), layout, config: CONFIG };
  }

  draw() {
    // Measuring lays the page out again, and a drag does not move the charts.
    if (!isDragging() || !this.isOnScreen) {
      const { top, bottom } = this.plot.getBoundingClientRect();
      this.isOnScreen = top < innerHeight && bottom > 0;
    }
    if (this.isOnScreen) {
      this.drawNow();
    } else {
      postponed.add(this);
      this.plot.setAttribute("data-postponed", "");
    }
    if (postponed.size) catchUpIn(300);
  }

  drawNow() {
    postponed.delete(this);
    this.plot.removeAttribute("data-postponed");
    const shape = shapeOf(this.view);
    const onlyMoves = isDragging() && shape && shape === this.shape;
    if (onlyMoves && moveLines(this.plot, this.view.data)) {
      unknownToPlotly.add(this);
    } else if (onlyMoves) {
      // Moving the points alone takes half the time.
      const data = this.view.data.map(({ x, y }) => ({ x, y }));
      this.drawing = Plotly.animate(this.plot, { data }, AT_ONCE).catch(() => {}); // if overtaken
    } else {
      unknownToPlotly.delete(this);
      [this.width, this.height] = [this.plot.clientWidth, this.plot.clientHeight];
      if (!window.Plotly || !this.width) return;
      this.drawing = Plotly.react(this.plot, this.figure());
      this.shape = shape;
      // On paper the drawing is scaled to its place, since printing leaves no time to draw again.
      this.plot.style.setProperty("--proportions", this.width / this.height);
      this.plot.querySelectorAll(".main-svg").forEach((svg) => svg.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`));
    }
    this.plot.dispatchEvent(new Event("redrawn", { bubbles: true }));
  }

  async svg() {
    const { data, layout } = this.figure();
    for (const [name, axis] of Object.entries(this.plot.layout)) {
      if (/^[xy]axis/.test(name)) layout[name] = axis; // with the visitor's zoom
    }
    const named = data.map((trace) => ({ ...trace, showlegend: isNamed(trace) }));
    const legend = { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" };
    Object.assign(layout, { showlegend: true, legend });
    const size = { width: Math.max(layout.width, 640), height: layout.height + 120 };
    const figure = { data: named, layout, config: CONFIG };
    return Plotly.toImage(figure, { format: "svg", imageDataOnly: true, ...size });
  }

  destroy() {
    this.observer.disconnect();
    arrivals.unobserve(this.plot);
    postponed.delete(this);
    unknownToPlotly.delete(this);
    this.isGone = true;
    this.drawing?.finally(() => Plotly.purge(this.plot)); // Plotly throws if purged while drawing
  }
}
