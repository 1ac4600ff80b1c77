// Connects Streamlit to the widgets. A widget module exports create(root, send), which returns
// { update(props), destroy() }. One event is in flight at a time; later ones merge while they wait.
// An event marked `dragging` causes no rerun: see drag.js.

import { dragTo, release } from "./drag.js";
import { useSession } from "./services.js";
import { alone } from "./turns.js";

const LOST_AFTER_MS = 4000;
const bridges = new Map();

const styled = new Promise((resolve) => {
  const link = document.createElement("link");
  Object.assign(link, { rel: "stylesheet", href: new URL("style.css", import.meta.url) });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

class Bridge {
  constructor(parent, module) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = `live ${module}`;
    this.root.toggleAttribute("data-busy", true);
    this.loading = Promise.all([import(`./${module}.js`), styled]).then(([{ create }]) => {
      if (!this.removed) this.widget = create(this.root, (event) => this.send(event));
    });
  }

  send(event) {
    if (event.dragging) return dragTo(event.edits, showDragged);
    if (event.edits) release();
    const edits = event.edits && { edits: { ...this.waiting?.edits, ...event.edits } };
    this.waiting = { ...this.waiting, ...event, ...edits };
    if (!this.inFlight) this.flush();
  }

  flush() {
    this.inFlight = this.waiting && { ...this.waiting, id: Math.random().toString(36).slice(2) };
    this.waiting = null;
    this.root.toggleAttribute("data-busy", Boolean(this.inFlight));
    this.transmit();
  }

  // An event that seems lost is sent again under the same id, so that Python handles it once.
  transmit() {
    clearTimeout(this.timer);
    if (!this.inFlight) return;
    const event = { ...this.inFlight, sentAt: performance.now() };
    alone(() => this.removed || this.component.setStateValue("event", event));
    this.timer = setTimeout(() => this.transmit(), LOST_AFTER_MS);
  }

  async render(component) {
    const isNewSession = this.component && this.component.data.token !== component.data.token;
    this.component = component;
    useSession(component.data.token);
    await this.loading;
    if (this.removed) return;
    if (!this.inFlight || this.inFlight.id === component.data.handled) this.flush();
    else if (isNewSession) this.transmit();
    this.show(component.data.props);
  }

  show(props, dragged = false) {
    this.dragged = dragged;
    this.widget?.update(props, { busy: Boolean(this.inFlight), dragged });
  }

  remove() {
    this.removed = true;
    clearTimeout(this.timer);
    this.widget?.destroy?.();
    this.root.remove();
  }
}

function showDragged({ drawn, refusal }) {
  dispatchEvent(new Event("dragged"));
  for (const bridge of bridges.values()) {
    const { name, module, props } = bridge.component.data;
    if (name in drawn) bridge.show(drawn[name], true);
    else if (refusal && module === "board" && bridge.dragged) bridge.show({ ...props, views: [], status: refusal }, true);
  }
}

// Streamlit sends nothing to a widget whose props are as they were before the drag.
addEventListener("panel-drawn", ({ detail: frame }) => {
  for (const bridge of bridges.values()) {
    if (bridge.dragged && frame.contains(bridge.root)) bridge.show(bridge.component.data.props);
  }
});

export function render(component) {
  const parent = component.parentElement;
  if (!bridges.has(parent)) bridges.set(parent, new Bridge(parent, component.data.module));
  bridges.get(parent).render(component);
}

export function remove({ parentElement }) {
  bridges.get(parentElement)?.remove();
  bridges.delete(parentElement);
}
