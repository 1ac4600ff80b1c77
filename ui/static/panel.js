// Asks for a panel's rerun: while it waits for a job, or when it is out of date and on screen.

const QUIET_MS = 200; // lets a run of key presses end first
const panels = new Set();

export function create(root, send) {
  const frame = root.closest('[class*="st-key-frame-"]');
  const panel = { revision: 0, visible: false, check };
  let polling, refreshing, awaited;

  function check() {
    const latest = Math.max(...[...panels].map((each) => each.revision));
    const stale = latest > panel.revision;
    frame.toggleAttribute("data-outdated", stale);
    frame.toggleAttribute("data-refreshing", stale && panel.visible);
    const wanted = stale && panel.visible && latest;
    if (wanted === awaited) return; // only a new change restarts the wait, and polls do not
    awaited = wanted;
    clearTimeout(refreshing);
    if (wanted) refreshing = setTimeout(() => send({}), QUIET_MS);
  }

  const observer = new IntersectionObserver((entries) => {
    panel.visible = entries.at(-1).isIntersecting;
    check();
  }, { rootMargin: "0px 0px -50px 0px" }); // a sliver at the foot of the window is not worth a rerun
  observer.observe(frame);
  panels.add(panel);

  return {
    update({ revision, rerunIn }) {
      clearTimeout(polling);
      if (rerunIn !== null) polling = setTimeout(() => send({}), rerunIn * 1000);
      frame.toggleAttribute("data-waiting", rerunIn !== null);
      panel.revision = revision;
      panels.forEach((each) => each.check());
    },
    destroy() {
      [polling, refreshing].forEach(clearTimeout);
      observer.disconnect();
      panels.delete(panel);
    },
  };
}
