// Follows Streamlit's light or dark theme, and gives charts the colours of theme.css.

const page = document.documentElement;
const colours = new Map();

export function colour(name) {
  if (!colours.has(name)) colours.set(name, getComputedStyle(page).getPropertyValue(name).trim());
  return colours.get(name);
}

// A copy of a figure's settings with each "var(--name)" replaced: Plotly cannot read them.
export function withColours(value) {
  if (typeof value === "string") return colour(/^var\((--[\w-]+)\)$/.exec(value)?.[1] ?? "") || value;
  if (Array.isArray(value)) return value.map(withColours);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withColours(item)]));
}

export function create(root) {
  return {
    update({ presenting, choosing }) {
      const [red] = getComputedStyle(root).color.match(/\d+/g);
      const look = { theme: red > 128 ? "dark" : "light", presenting: String(presenting), choosing: String(choosing) };
      if (Object.entries(look).every(([key, value]) => page.dataset[key] === value)) return;
      Object.assign(page.dataset, look);
      colours.clear();
      dispatchEvent(new Event("look-changed"));
    },
  };
}
