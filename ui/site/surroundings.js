// Mends two habits of Streamlit's frame around the pages.

const themeKey = (path) => `stActiveTheme-${path}-v2`;

export function create() {
  const listening = new AbortController();
  const { signal } = listening;
  const loadedAt = new URL(performance.getEntriesByType("navigation")[0].name);
  let paths = [];

  // It remembers a chosen theme only for the address at which the tab was opened.
  function shareTheme() {
    try {
      const chosen = localStorage.getItem(themeKey(loadedAt.pathname));
      if (chosen) paths.forEach((path) => localStorage.setItem(themeKey(new URL(`./${path}`, loadedAt).pathname), chosen));
    } catch {} // a frame on another site may have no storage
  }
  addEventListener("look-changed", shareTheme, { signal });

  // On a phone, it leaves the menu of pages open over the page that was chosen.
  addEventListener("click", ({ target }) => {
    const menu = target.closest?.('[data-testid="stSidebar"] a')?.closest('[data-testid="stSidebar"]');
    setTimeout(() => menu?.dataset.collapsed === "false" && menu.querySelector('[data-testid="stSidebarCollapseButton"] button').click());
  }, { signal });

  return { update: (props) => (paths = props.paths), destroy: () => listening.abort() };
}
