// Plays frames that Python computed. The server hears only where the visitor stopped.

import { overlay } from "./board.js";
import { button, element, setLabel } from "./dom.js";
import { parse } from "./json.js";

const REPORT_AFTER_MS = 120;
const players = [];

class Player {
  frames = [];
  overlaid = [];
  position = 0;
  playing = false;

  constructor(root, send) {
    Object.assign(this, { root, send });
    players.push(this);
    addEventListener("keydown", this.onKey);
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
    const inUse = event.target.closest?.("input, select, textarea, [role=tab], [role=menuitem], .scroller");
    const ours = this.root.contains(event.target) || (players[0] === this && !inUse);
    if (!this.props || !ours || event.altKey || event.ctrlKey || event.metaKey) return;
    const longest = this.props.strides.length - 1;
    const direction = { ArrowLeft: -1, ArrowRight: 1, ...(longest && { PageUp: -1, PageDown: 1 }) }[event.key];
    if (!direction) return;
    event.preventDefault();
    this.step(direction, event.key.startsWith("Page") ? longest : Math.min(Number(event.shiftKey), longest));
  };

  step(direction, level) {
    let index = this.position + direction;
    while (this.frames[index] && this.frames[index].level < level) index += direction;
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
        this.send({ run: this.props.run, position: this.position });
        this.root.removeAttribute("data-reporting");
      }, REPORT_AFTER_MS);
    }
    this.show();
  }

  // The clock sets the pace: a slow browser skips frames rather than slowing the run.
  tick = (now) => {
    const period = 1000 / this.props.fps;
    if (this.clock === null || now - this.clock > Math.max(1000, 2 * period)) this.clock = now;
    const due = Math.floor((now - this.clock) / period);
    this.clock += due * period;
    this.position = Math.max(this.position, Math.min(this.position + due, this.frames.length - 1));
    if (this.position >= this.props.total - 1) return this.play(false);
    this.show();
    this.request = requestAnimationFrame(this.tick);
  };

  // With a lead, ask only when half of it is left, or when the longest stride has nowhere to land.
  fetch() {
    const { run, ready, lead, strides } = this.props;
    const has = this.frames.length;
    if (this.fetching || has >= ready) return;
    const ahead = lead === null ? [] : this.frames.slice(this.position + 1);
    if (ahead.length > lead / 2 && ahead.some(({ level }) => level === strides.length - 1)) return;
    this.fetching = true;
    this.send({ run, has, wants: Math.max(has, this.position) });
  }

  show() {
    this.fetch();
    const frame = this.frames[Math.min(this.position, this.frames.length - 1)];
    this.range.max = Math.max(this.props.total - 1, 0);
    this.range.value = this.position;
    this.root.toggleAttribute("data-loading", this.position >= this.frames.length);
    if (!frame || frame === this.shown) return;
    // Under a new look, or as a run is continued, keep the old picture rather than flash an earlier frame.
    const isRefilling = this.restyling || this.frames.length <= this.continuedFrom;
    if (isRefilling && this.position >= this.frames.length) return;
    this.shown = frame;
    const views = parse(frame.views);
    this.overlaid.filter((key) => !(key in views)).forEach((key) => overlay(key, null));
    this.overlaid = Object.keys(views);
    Object.entries(views).forEach(([key, view]) => overlay(key, view));
    setLabel(this.caption, (this.range.ariaValueText = frame.label));
    this.root.dataset.position = this.frames.indexOf(frame);
    this.root.dispatchEvent(new Event("frame-shown", { bubbles: true }));
  }

  update(props) {
    const old = this.props;
    this.props = props;
    if (`${old?.label} ${old?.strides}` !== `${props.label} ${props.strides}`) this.build(props);
    const isNewRun = old?.run !== props.run;
    if (isNewRun || old.look !== props.look) this.frames = [];
    if (props.first <= this.frames.length) {
      props.frames.forEach(([label, level, views], index) => {
        this.frames[props.first + index] ??= { label, level, views };
      });
    }
    const restyled = !isNewRun && (this.restyling || old.look !== props.look);
    this.restyling = restyled && this.frames.length < props.ready;
    this.fetching = false;
    if (isNewRun) {
      this.position = props.position;
      this.continuedFrom = old && props.autoplay ? props.position : 0;
      const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.play(props.autoplay && !still, { report: false });
    }
    this.show();
  }

  destroy() {
    cancelAnimationFrame(this.request);
    clearTimeout(this.reporting);
    removeEventListener("keydown", this.onKey);
    players.splice(players.indexOf(this), 1);
    this.overlaid.forEach((key) => overlay(key, null));
  }
}

export const create = (root, send) => new Player(root, send);
