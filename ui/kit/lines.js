// Moves the lines of a chart that Plotly has drawn, by rewriting their paths. Plotly's quickest
// call takes most of a display frame for three small charts, and this takes almost nothing.

const same = (a, b) => a.length === b.length && a.every((value, index) => value === b[index]);

function isOneLine({ mode, fill, line, x, y }) {
  const isPlain = ["lines", "lines+text"].includes(mode) && [undefined, "tozeroy"].includes(fill) && [undefined, "hv"].includes(line.shape);
  return isPlain && x.length > 1 && x.every(Number.isFinite) && y.every(Number.isFinite);
}

// Says whether it could. Plotly's hover and zoom know of the change only after its next drawing.
export function moveLines(plot, data) {
  const { xaxis, yaxis } = plot._fullLayout; // tests/recurrent/test_ensemble_pages.py guards these
  const groups = plot.querySelectorAll(".scatterlayer .trace");
  const moved = [...data.entries()].filter(([i, { x, y }]) => !same(x, plot.data[i].x) || !same(y, plot.data[i].y));
  const isDrawn = (i) => groups[i].querySelectorAll(".js-line").length === 1;
  const isLinear = xaxis.type === "linear" && yaxis.type === "linear";
  if (!isLinear || groups.length !== data.length || !moved.every(([i, trace]) => isOneLine(trace) && isDrawn(i))) return false;
  for (const [i, { x, y, line }] of moved) {
    const [across, up] = [Array.from(x, (at) => xaxis.l2p(at)), Array.from(y, (at) => yaxis.l2p(at))];
    const path = across.map((at, n) => (n && line.shape ? `H${at}V${up[n]}` : `${n ? "L" : "M"}${at},${up[n]}`)).join("");
    groups[i].querySelector(".js-line").setAttribute("d", path);
    groups[i].querySelector(".js-fill")?.setAttribute("d", `${path}V${yaxis.l2p(0)}H${across[0]}Z`);
    for (const label of groups[i].querySelectorAll(".textpoint text")) {
      label.setAttribute("x", across[label.__data__.i]);
      label.setAttribute("y", up[label.__data__.i]);
    }
    Object.assign(plot.data[i], { x, y });
  }
  return true;
}
