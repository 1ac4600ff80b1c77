// A view's download buttons. Python words the caption, names the file, and writes the tables.

import { button, save } from "./dom.js";
import { pngFile, sheet, svgFile } from "./images.js";
import { ask } from "./services.js";

function offer(format, label, request, make) {
  return button(format, `Download ${label} ${format}`, async () => {
    const moment = document.querySelector(".player .caption")?.textContent ?? "";
    const answer = await ask("export", { ...request(), moment });
    if (!answer) return alert("The server could not be reached. Try again in a moment.");
    save(answer.name, await make(answer));
  });
}

export function tableButtons(card) {
  return Object.entries({ CSV: "csv", LaTeX: "tex" }).map(([format, extension]) =>
    offer(format, "as", () => ({ ...card.shown, name: `${card.view.key}.${extension}` }), ({ text }) => new Blob([text])),
  );
}

export function figureButtons(key, cards, title = "") {
  return Object.entries({ PNG: pngFile, SVG: svgFile }).map(([format, file]) =>
    offer(format, title ? `the whole of ${title} as` : "as", () => ({ name: `${key}.${format.toLowerCase()}` }), async ({ origin }) => {
      const panels = [];
      for (const card of cards()) {
        const legend = card.view.kind === "Chart" ? [] : [...card.node.querySelectorAll(".legend > span")];
        const span = title ? card.view.span : 12;
        panels.push({ svg: await card.content.svg(), title: card.title.textContent, note: card.note.textContent, legend, span });
      }
      return file(sheet(title, panels, origin));
    }),
  );
}
