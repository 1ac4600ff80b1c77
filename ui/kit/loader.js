const first = performance.getEntriesByType("navigation")[0].name;
const bridge = import(new URL("ASSETS/bridge.js", first).href);
export default (component) => {
  bridge.then((it) => it.render(component));
  return () => bridge.then((it) => it.remove(component));
};
