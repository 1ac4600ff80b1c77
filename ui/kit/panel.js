// Asks for a panel's rerun: while it waits for a task, or when it is out of date and on screen.

import { isDragging, release } from "./drag.js";

const panels = new Set();

export function create(root, send) {
  const frame = root.closest('[class*="st-key-frame-"]');
  if (!frame) return { update() {} }; // the page was left while this loaded
  const panel = { revision: 0, onScreen: false, check };
  let polling, refreshing, awaited;

  // A rerun would draw the settings at rest over a drag's picture.
  function rerunIn(seconds, again) {
    return setTimeout(() => (isDragging() ? again() : send({ onScreen: panel.onScreen })), seconds * 1000);
  }

  function poll(seconds) {
    clearTimeout(polling);
    frame.toggleAttribute("data-waiting", seconds !== null);
    if (seconds !== null) polling = rerunIn(seconds, () => poll(seconds));
  }

  function refresh(seconds) {
    clearTimeout(refreshing);
    if (seconds !== null) refreshing = rerunIn(seconds, () => refresh(seconds));
  }

  function check() {
    const latest = [...panels].reduce((a, b) => (b.revision > a.revision ? b : a));
    const stale = latest.revision > panel.revision;
    frame.toggleAttribute("data-outdated", stale);
    frame.toggleAttribute("data-refreshing", stale && panel.onScreen);
    if (stale) poll(null);
    const wanted = stale && panel.onScreen && latest.revision;
    if (wanted === awaited) return; // only a new change restarts the wait, and polls do not
    awaited = wanted;
    refresh(wanted ? latest.pause : null);
  }

  const observer = new IntersectionObserver((entries) => {
    panel.onScreen = entries.at(-1).isIntersecting;
    if (panels.has(panel)) check();
  }, { rootMargin: "0px 0px -50px 0px" }); // a sliver at the foot of the window is not worth a rerun
  observer.observe(frame);
  panels.add(panel);

  return {
    update({ rerunIn: seconds, revision, pause }) {
      poll(seconds);
      Object.assign(panel, { revision, pause });
      panels.forEach((each) => each.check());
      if (!isDragging()) dispatchEvent(new CustomEvent("panel-drawn", { detail: frame }));
    },
    destroy() {
      [polling, refreshing].forEach(clearTimeout);
      observer.disconnect();
      panels.delete(panel);
      release();
    },
  };
}
