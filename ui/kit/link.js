// Keeps the browser's history in step with a page's settings.

// Streamlit adds a history entry whenever the link is rewritten. Only following a link should.
const push = history.pushState.bind(history);
let retry;

// Safari refuses more than a hundred writes in ten seconds. The newest one is tried again.
function rewrite(...entry) {
  try {
    history.replaceState(...entry);
  } catch {
    retry = setTimeout(rewrite, 1000, ...entry);
  }
}

addEventListener("popstate", () => clearTimeout(retry));
history.pushState = (state, unused, url) => {
  const isRewrite = new URL(url, location).pathname === location.pathname && window.event?.type !== "click";
  clearTimeout(retry);
  (isRewrite ? rewrite : push)(state, unused, url);
};

export function create(root, send) {
  let shown;
  return {
    update({ isIncomplete, openings }, { busy }) {
      // Written any sooner, restored settings would land in the address of the page just left.
      if (isIncomplete && !busy) send({});
      if (shown !== undefined && shown !== openings) root.closest('[data-testid="stMain"]')?.scrollTo(0, 0);
      shown = openings;
    },
  };
}
