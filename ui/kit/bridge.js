// Connects Streamlit to the widgets. A widget module exports create(root, send), which returns
// { update(props), destroy() }. One event is in flight at a time; later ones merge while they wait.

const LOST_AFTER_MS = 4000;
const bridges = new WeakMap();

const styled = new Promise((resolve) => {
  const link = document.createElement("link");
  Object.assign(link, { rel: "stylesheet", href: new URL("style.css", import.meta.url) });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

// Streamlit reruns one fragment for all the events of a tick, so each event gets a tick of its own.
let turn = Promise.resolve();
function inTurn(action) {
  turn = turn.then(action).catch(reportError).then(() => new Promise((next) => setTimeout(next)));
}

class Bridge {
  constructor(parent, module) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = `live ${module}`;
    this.root.toggleAttribute("data-busy", true);
    this.widget = Promise.all([import(`./${module}.js`), styled]).then(([{ create }]) =>
      create(this.root, (event) => this.send(event)),
    );
  }

  send(event) {
    const edits = event.edits && { edits: { ...this.waiting?.edits, ...event.edits } };
    this.waiting = { ...this.waiting, ...event, ...edits };
    if (!this.inFlight) this.flush();
  }

  flush() {
    clearTimeout(this.timer);
    this.inFlight = this.waiting && { ...this.waiting, id: Math.random().toString(36).slice(2) };
    this.waiting = null;
    this.root.toggleAttribute("data-busy", Boolean(this.inFlight));
    if (!this.inFlight) return;
    const event = this.inFlight;
    inTurn(() => this.component.setStateValue("event", event));
    this.timer = setTimeout(() => this.resend(), LOST_AFTER_MS);
  }

  resend() {
    const [lost, later] = [this.inFlight, this.waiting];
    this.waiting = null;
    [lost, later].filter(Boolean).forEach((event) => this.send(event));
    this.flush();
  }

  async render(component) {
    this.component = component;
    const widget = await this.widget;
    const { props, handled } = component.data;
    if (!this.inFlight || this.inFlight.id === handled) this.flush();
    widget.update(props, { busy: Boolean(this.inFlight) });
  }
}

export function render(component) {
  const parent = component.parentElement;
  if (!bridges.has(parent)) bridges.set(parent, new Bridge(parent, component.data.module));
  bridges.get(parent).render(component);
}

export function remove({ parentElement }) {
  const bridge = bridges.get(parentElement);
  if (!bridge) return;
  bridges.delete(parentElement);
  clearTimeout(bridge.timer);
  bridge.root.remove();
  bridge.widget.then((widget) => widget.destroy?.());
}
