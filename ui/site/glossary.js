// Marks the glossary's terms wherever they stand, and defines one on hover, tap or focus.

import { element } from "./dom.js";
import { isDragging } from "./drag.js";

const UNMARKED = "svg, math, .katex, code, pre, a, button, summary, select, textarea, h1, dfn, td, .definitions, [role=option]";
const BLOCK = '.card, .controls, [data-testid="stElementContainer"]';
const QUIET_MS = 250;

export function create() {
  const listening = new AbortController();
  const tip = element("div", { id: "definition", role: "tooltip", popover: "manual" });
  // React owns many of the text nodes. Each stays in place, cut short, with the rest put after it.
  const rests = new WeakMap();
  let entries, pattern, timer, shownFor;

  function markFirstTerms(node) {
    const block = node.parentElement.closest(BLOCK);
    if (!block || node.parentElement.closest(UNMARKED)) return;
    const parts = [];
    let from = 0;
    const marked = new Set([...block.querySelectorAll("dfn")].map((each) => each.dataset.term));
    for (const match of node.data.matchAll(pattern)) {
      const { term, only } = entries.get(match[1].toLowerCase());
      if (marked.has(term) || !location.href.match(only)) continue;
      marked.add(term);
      const word = element("dfn", { tabIndex: 0 }, match[0]);
      word.dataset.term = term;
      parts.push(new Text(node.data.slice(from, match.index)), word);
      from = match.index + match[0].length;
    }
    if (!parts.length) return;
    const [head, ...rest] = [...parts, new Text(node.data.slice(from))];
    node.data = head.data;
    node.after(...rest);
    rests.set(node, [...rest, ...(rests.get(node) ?? [])]);
  }

  function markAll() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) if (walker.currentNode.data.search(pattern) >= 0) nodes.push(walker.currentNode);
    nodes.forEach(markFirstTerms);
    observer.takeRecords();
    if (!shownFor?.isConnected) define(null);
  }

  function dropRest(node) {
    for (const part of rests.get(node) ?? []) {
      dropRest(part);
      part.remove();
    }
    rests.delete(node);
  }

  function markSoon() {
    timer = isDragging() ? setTimeout(markSoon, QUIET_MS) : null;
    if (!timer) markAll();
  }

  const observer = new MutationObserver((records) => {
    for (const { type, target, removedNodes } of records) {
      if (type === "characterData") dropRest(target);
      else removedNodes.forEach(dropRest);
    }
    // Not put off by later changes, or a page that plays would never be marked.
    timer ??= setTimeout(markSoon, QUIET_MS);
  });

  function define(word) {
    if (word === shownFor) return;
    shownFor?.removeAttribute("aria-describedby");
    shownFor = word;
    if (!word) return tip.togglePopover(false);
    const { term, french, means } = entries.get(word.dataset.term.toLowerCase());
    tip.replaceChildren(element("b", {}, term), " ", element("i", { lang: "fr" }, french), element("p", {}, means));
    tip.togglePopover(true);
    word.setAttribute("aria-describedby", tip.id);
    const { left, top, bottom } = word.getBoundingClientRect();
    const fitsBelow = bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${fitsBelow ? bottom + 4 : top - tip.offsetHeight - 4}px`;
  }

  const on = (type, listener) => addEventListener(type, listener, { capture: true, signal: listening.signal });
  const wordOf = ({ target }) => target.closest?.("dfn[data-term]") ?? null;
  on("pointerover", (event) => event.pointerType === "mouse" && define(wordOf(event)));
  on("focusin", (event) => define(wordOf(event)));
  on("click", (event) => {
    define(wordOf(event));
    // In the label of a slider or a box, a tap on the word must not bring up the keyboard.
    if (shownFor?.closest(".field:not(.Toggle, .Several) > label")) event.preventDefault();
  });
  on("keydown", ({ key }) => key === "Escape" && define(null));
  on("scroll", () => shownFor === document.activeElement || define(null));

  return {
    update({ terms }) {
      if (entries) return;
      entries = new Map(terms.flatMap((entry) => [entry.term, ...entry.also].map((word) => [word.toLowerCase(), entry])));
      const words = [...entries.keys()].sort((a, b) => b.length - a.length).join("|");
      pattern = new RegExp(`(?<![\\p{L}\\d_-])(${words})s?(?![\\p{L}\\d_])`, "giu");
      document.body.append(tip);
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      markAll();
    },
    destroy() {
      clearTimeout(timer);
      observer.disconnect();
      listening.abort();
      tip.remove();
    },
  };
}
