// Asks for a panel's rerun: while it waits for a job, or when it is out of date and on screen.

const panels = new Set();

export function create(root, send) {
  const frame = root.closest('[class*="st-key-frame-"]');
  const panel = { revision: 0, visible: false, check };
  let polling, refreshing, awaited;

  function stopPolling() {
    clearTimeout(polling);
    frame.removeAttribute("data-waiting");
  }

  function check() {
    const latest = [...panels].reduce((a, b) => (b.revision > a.revision ? b : a));
    const stale = latest.revision > panel.revision;
    frame.toggleAttribute("data-outdated", stale);
    frame.toggleAttribute("data-refreshing", stale && panel.visible);
    if (stale && !panel.insists) stopPolling();
    const wanted = stale && panel.visible && latest.revision;
    if (wanted === awaited) return; // only a new change restarts the wait, and polls do not
    awaited = wanted;
    clearTimeout(refreshing);
    if (wanted) refreshing = setTimeout(() => send({}), latest.pause * 1000);
  }

  const observer = new IntersectionObserver((entries) => {
    panel.visible = entries.at(-1).isIntersecting;
    check();
  }, { rootMargin: "0px 0px -50px 0px" }); // a sliver at the foot of the window is not worth a rerun
  observer.observe(frame);
  panels.add(panel);

  return {
    update({ rerunIn, ...state }) {
      stopPolling();
      if (rerunIn !== null) {
        polling = setTimeout(() => send({}), rerunIn * 1000);
        frame.setAttribute("data-waiting", "");
      }
      Object.assign(panel, state);
      panels.forEach((each) => each.check());
    },
    destroy() {
      [polling, refreshing].forEach(clearTimeout);
      observer.disconnect();
      panels.delete(panel);
    },
  };
}
