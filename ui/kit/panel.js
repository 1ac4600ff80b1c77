// Asks for a panel's rerun: when a task that it waits for has news, or when it is out of date and on screen.

import { isDragging, release } from "./drag.js";
import { ask } from "./services.js";

const panels = new Set();

export function create(root, send) {
  const frame = root.closest('[class*="st-key-frame-"]');
  if (!frame) return { update() {} }; // the page was left while this loaded
  const panel = { revision: 0, onScreen: false, check };
  let polling, refreshing, awaited;

  const rerun = () => send({ onScreen: panel.onScreen });

  // Both wait out a drag, since a rerun would draw the settings at rest over its picture.
  function poll(seconds) {
    clearTimeout(polling);
    frame.toggleAttribute("data-waiting", seconds !== null);
    const timer = (polling = seconds !== null && setTimeout(async () => {
      const news = !isDragging() && (await ask(panel.service, { onScreen: panel.onScreen }));
      if (timer !== polling) return;
      if (news === false || isDragging()) poll(seconds);
      else rerun(); // with no answer too: the server may have restarted
    }, seconds * 1000));
  }

  function refresh(seconds) {
    clearTimeout(refreshing);
    if (seconds !== null) refreshing = setTimeout(() => (isDragging() ? refresh(seconds) : rerun()), seconds * 1000);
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
    update({ poll: seconds, ...props }) {
      poll(seconds);
      Object.assign(panel, props);
      panels.forEach((each) => each.check());
      if (!isDragging()) dispatchEvent(new CustomEvent("panel-drawn", { detail: frame }));
    },
    destroy() {
      poll(null);
      refresh(null);
      observer.disconnect();
      panels.delete(panel);
      release();
    },
  };
}
