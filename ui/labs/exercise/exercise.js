// The diagram that a student fills in. Python marks the answers; this shows the marks.

import { element } from "./dom.js";

const SIGNS = { right: "✓", follows: "(✓)", rough: "≈", wrong: "✗", unread: "?" };

export function create(root, send) {
  const [statement, progress] = ["statement", "progress"].map((className) => element("p", { className }));
  const [name, message] = [element("b"), element("p", { className: "message", role: "status" })];
  const hint = element("div", { className: "maths", hidden: true });
  const hintButton = element("button", { type: "button", ariaExpanded: "false", onclick: toggleHint }, "Hint");
  const showMe = element("a", { target: "_blank" }, "Show me");
  const bar = element("div", { className: "bar" }, element("div", {}, name, hintButton, showMe, progress), message, hint);
  const sheet = element("div");
  root.append(statement, bar, sheet);
  let props, boxes = [];
  let current = 0; // the box that has the hint
  let answered = null; // the box last typed in, whose mark is told until another has one

  function toggleHint() {
    hint.hidden = !hint.hidden;
    hintButton.ariaExpanded = String(!hint.hidden);
  }

  function showCurrent() {
    const { move, verdict } = props.questions[current];
    const told = verdict || answered === null ? current : answered;
    const { message: text = "", verdict: toldVerdict = "" } = props.questions[told];
    name.textContent = boxes[current].ariaLabel;
    message.textContent = text && `${SIGNS[toldVerdict]} ${told === current ? "" : `${boxes[told].ariaLabel}: `}${text}`;
    message.dataset.verdict = toldVerdict;
    hint.innerHTML = `<div class="general">${props.hints[move]}</div>`;
    showMe.href = `${props.stepper}&move=${move}`;
    boxes.forEach((box, index) => box.classList.toggle("current", index === current));
  }

  const indexOf = ({ target }) => Number(target.dataset.question);
  sheet.addEventListener("focusin", (event) => {
    current = indexOf(event);
    showCurrent();
  });
  sheet.oninput = ({ target }) => (target.isTyping = true);
  sheet.addEventListener("focusout", ({ target }) => (target.isTyping = false));
  sheet.onchange = (event) => {
    event.target.isTyping = false;
    answered = indexOf(event);
    send({ edits: { answers: boxes.map((box) => box.value.replaceAll(";", " ")).join(";") } });
  };
  // Enter and Tab follow the order of the algorithm, which is not that of the diagram.
  sheet.onkeydown = (event) => {
    const next = boxes[indexOf(event) + (event.shiftKey ? -1 : 1)];
    if (!["Enter", "Tab"].includes(event.key) || !next) return;
    event.preventDefault();
    next.focus();
  };

  return {
    update(given, { busy }) {
      const isNew = given.sheet !== props?.sheet;
      props = given;
      if (isNew) {
        sheet.innerHTML = props.sheet;
        boxes = props.questions.map((_, index) => sheet.querySelector(`[data-question="${index}"]`));
        boxes.forEach((box, index) => (box.tabIndex = index ? -1 : 0));
        current = Math.max(props.questions.findIndex(({ typed }) => !typed), 0);
        answered = null;
      } else if (busy) return;
      props.questions.forEach(({ typed, verdict = "" }, index) => {
        const box = boxes[index];
        if (!box.isTyping && box.value !== typed) box.value = typed;
        box.ariaInvalid = String(["wrong", "unread"].includes(verdict));
        Object.assign(box.parentNode.dataset, { verdict, sign: SIGNS[verdict] ?? "" });
      });
      sheet.querySelectorAll("[data-echo]").forEach((echo) => (echo.textContent = props.questions[echo.dataset.echo].typed));
      statement.textContent = props.statement;
      progress.textContent = props.progress;
      showCurrent();
    },
  };
}
