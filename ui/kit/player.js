// Plays frames that Python computed. The page hears only where the visitor stopped.
// A click on anything marked data-seek="7" goes to that frame.

import { overlay } from "./board.js";
import { button, element, setLabel } from "./dom.js";
import { parse } from "./json.js";
import { ask } from "./services.js";

const REPORT_AFTER_MS = 120;
const MOST_PER_REQUEST = 120;
const players = [];

class Player {
  frames = [];
  overlaid = [];
  position = 0;
  reruns = 0;
  playing = false;

  constructor(root, send) {
    Object.assign(this, { root, send, listening: new AbortController() });
    players.push(this);
    const { signal } = this.listening;
    addEventListener("keydown", this.onKey, { signal });
    addEventListener("click", this.onSeek, { signal });
    addEventListener("dragged", () => this.stepAside(), { signal });
    addEventListener("panel-drawn", ({ detail }) => detail.contains(root) && this.comeBack(), { signal });
  }

  build({ label, strides }) {
    const named = strides.length > 1;
    const step = (direction, level) => {
      const text = named ? (direction < 0 ? `‹ ${strides[level]}` : `${strides[level]} ›`) : direction < 0 ? "‹" : "›";
      const name = `${direction < 0 ? "Previous" : "Next"} ${strides[level]}`;
      return button(text, name, () => this.step(direction, level));
    };
    const levels = strides.map((_, level) => level);
    this.toggle = button("Play", "Play", () => this.play(!this.playing));
    this.toggle.className = "primary";
    this.range = element("input", { type: "range", min: 0, ariaLabel: label });
    this.range.oninput = () => this.stopAt(Number(this.range.value));
    this.caption = element("span", { className: "caption" });
    const buttons = element("span", { className: "buttons" }, this.toggle, button("Reset", "Reset", () => this.stopAt(0)),
      ...levels.toReversed().map((level) => step(-1, level)), ...levels.map((level) => step(1, level)));
    this.root.replaceChildren(buttons, this.range, this.caption);
  }

  // ← and → take the shortest stride; with Shift the next one; Page Up and Down the longest.
  onKey = (event) => {
    if (["Enter", " "].includes(event.key) && !event.target.matches?.("button")) return this.onSeek(event);
    const inUse = event.target.closest?.("input, textarea, [role=tab], [role=menuitem], [role=slider], .scroller");
    const ours = this.root.contains(event.target) || (players[0] === this && !inUse);
    if (!this.props || !ours || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const longest = this.props.strides.length - 1;
    const direction = { ArrowLeft: -1, ArrowRight: 1, ...(longest && { PageUp: -1, PageDown: 1 }) }[event.key];
    if (!direction) return;
    event.preventDefault();
    this.step(direction, event.key.startsWith("Page") ? longest : Math.min(Number(event.shiftKey), longest));
  };

  onSeek = (event) => {
    const target = event.target.closest?.("[data-seek]");
    if (!target || players[0] !== this || !this.props) return;
    event.preventDefault();
    this.stopAt(Number(target.dataset.seek));
  };

  step(direction, level) {
    const { levels, total } = this.props;
    let index = this.position + direction;
    while (index > 0 && index < total && levels[index % levels.length] < level) index += direction;
    this.stopAt(index);
  }

  stopAt(index) {
    this.position = Math.max(0, Math.min(index, this.props.total - 1));
    this.play(false);
  }

  play(playing, { report = true } = {}) {
    cancelAnimationFrame(this.request);
    clearTimeout(this.reporting);
    this.playing = playing;
    this.toggle.textContent = this.toggle.ariaLabel = this.toggle.title = playing ? "Pause" : "Play";
    this.root.toggleAttribute("data-playing", playing);
    this.root.toggleAttribute("data-reporting", report && !playing);
    if (playing) {
      if (report && this.position >= this.props.total - 1) this.position = 0;
      this.clock = null;
      this.request = requestAnimationFrame(this.tick);
    } else if (report) {
      this.reporting = setTimeout(() => {
        this.root.removeAttribute("data-reporting");
        this.send({ position: (this.reported = this.position) });
      }, REPORT_AFTER_MS);
    }
    this.show();
  }

  // The clock sets the pace: a slow browser skips frames rather than slowing the run.
  tick = (now) => {
    const period = 1000 / this.props.fps;
    if (this.clock === null || now - this.clock > Math.max(1000, 2 * period)) this.clock = now;
    let due = Math.floor((now - this.clock) / period);
    this.clock += due * period;
    while (due-- > 0 && this.frames[this.position + 1]) this.position += 1;
    if (this.position >= this.props.total - 1) return this.play(false);
    this.show();
    this.request = requestAnimationFrame(this.tick);
  };

  // The frames still to fetch: those ahead first. With a lead, none until half of it is left.
  missing() {
    const { ready, lead } = this.props;
    const here = Math.min(this.position, ready - 1);
    const around = (reach) => {
      const ahead = Array.from({ length: Math.min(reach, ready - here) }, (_, step) => here + step);
      const behind = Array.from({ length: Math.min(lead ? reach / 2 : reach, here) }, (_, step) => here - 1 - step);
      return [...ahead, ...behind].filter((index) => index >= 0 && !this.frames[index]);
    };
    return lead && !around(lead / 2).length ? [] : around(lead ?? ready).slice(0, MOST_PER_REQUEST);
  }

  async fetch() {
    const wanted = this.fetching || this.unanswered ? [] : this.missing();
    if (!wanted.length) return;
    const { frames, props: { service, run, look } } = this;
    this.fetching = this.root.toggleAttribute("data-fetching", true);
    const { reruns } = this;
    const batch = await ask(service, { run, look, frames: wanted });
    this.fetching = this.root.toggleAttribute("data-fetching", false);
    this.unanswered = !batch?.length && reruns === this.reruns; // until the next rerun
    batch?.forEach(([index, label, views]) => (frames[index] ??= { label, views }));
    if (players.includes(this)) this.show();
  }

  show() {
    if (this.isAside) return;
    this.fetch();
    const frame = this.frames[this.position];
    this.range.max = Math.max(this.props.total - 1, 0);
    this.range.value = this.position;
    this.root.toggleAttribute("data-loading", !frame);
    if (!frame || frame === this.shown) return; // the old picture stays until the new one is here
    this.shown = frame;
    this.cover(parse(frame.views));
    setLabel(this.caption, (this.range.ariaValueText = frame.label));
    this.root.dataset.position = this.position;
    this.root.dispatchEvent(new Event("frame-shown", { bubbles: true }));
  }

  cover(views) {
    this.overlaid.filter((key) => !(key in views)).forEach((key) => overlay(key, null));
    this.overlaid = Object.keys(views);
    Object.entries(views).forEach(([key, view]) => overlay(key, view));
  }

  // During a drag, the board shows the drag's own pictures.
  stepAside() {
    if (this.isAside || !this.props) return;
    this.isAside = true;
    this.play(false, { report: false });
    this.cover({});
    this.shown = null;
  }

  // Each rerun may bring frames that were not ready, even with the same props.
  askAgain() {
    this.reruns += 1;
    this.unanswered = false;
  }

  comeBack() {
    if (!this.props) return;
    this.isAside = false;
    this.askAgain();
    this.show();
  }

  update(props, { busy }) {
    const old = this.props;
    this.props = props;
    this.askAgain();
    if (`${old?.label} ${old?.strides}` !== `${props.label} ${props.strides}`) this.build(props);
    const isNewRun = old?.run !== props.run;
    if (isNewRun || old.look !== props.look) this.frames = [];
    props.frames.forEach(([index, label, views]) => (this.frames[index] ??= { label, views }));
    // The visitor's own move wins over the page's, until the page has heard of it.
    const isMoving = busy || this.root.hasAttribute("data-reporting");
    const playsOn = this.playing && !isNewRun && [old.position, this.reported].includes(props.position);
    if (!isMoving && !playsOn) {
      this.position = props.position;
      const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.play(isNewRun && props.autoplay && !still, { report: false });
    }
    this.show();
  }

  destroy() {
    cancelAnimationFrame(this.request);
    clearTimeout(this.reporting);
    this.listening.abort();
    players.splice(players.indexOf(this), 1);
    this.cover({});
  }
}

export const create = (root, send) => new Player(root, send);
