"""Marking a step worked by hand, as a teacher would.

Each answer is compared with the true number, and with the one that the student's own earlier
numbers lead to, so that a slip counts once. A wrong answer is compared with the classic mistakes.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal, InvalidOperation
from typing import Literal, NamedTuple

import numpy as np

from ..activations import ACTIVATIONS
from .step import Step

Kind = Literal["s", "y", "E", "δ", "gradient", "weight"]
Verdict = Literal["right", "follows", "rough", "wrong", "unread"]
Mistakes = dict[str, float]  # what each one leads to, by the sentence that names it

SIGN = "The sign is wrong."
OUTPUT_SIGN = "The sign is wrong: δ starts from y − c, not c − y."
UPDATE_SIGN = "The sign is wrong: a weight moves against its gradient, w − ε ∂E/∂w."
NO_SLOPE = "The factor φ′(s) is missing."
NO_THRESHOLD = "The threshold is forgotten: it is a weight like the others, on a constant input 1."
TOO_SOON = "This uses weights that are already updated. Every δ comes before any weight changes."
NOT_MOVED = "The weight has not moved. Its change may be small: keep four decimals."
CLASSIC = (SIGN, OUTPUT_SIGN, UPDATE_SIGN, NO_SLOPE, NO_THRESHOLD, TOO_SOON, NOT_MOVED)

_LARGEST = 10**6


class Question(NamedTuple):
    """One number of a step. Its place is counted from 0, as in `mlp.weights`."""

    kind: Kind
    layer: int = 0
    cell: int = 0
    source: int = 0


class Mark(NamedTuple):
    verdict: Verdict
    message: str


def questions_of(shape: tuple[int, ...]) -> list[Question]:
    """In the order of the algorithm."""
    layers = range(len(shape) - 1)
    forward = [(n, i) for n in layers for i in range(shape[n + 1])]
    backward = [(n, i) for n in reversed(layers) for i in range(shape[n + 1])]
    weights = [(n, i, j) for n, i in backward for j in range(shape[n] + 1)]
    return [
        *(each for cell in forward for each in (Question("s", *cell), Question("y", *cell))),
        Question("E"),
        *(Question("δ", *cell) for cell in backward),
        *(Question("gradient", *place) for place in weights),
        *(Question("weight", *place) for place in weights),
    ]


def answer_to(question: Question, step: Step) -> float:
    kind, layer, cell, source = question
    if kind == "E":
        return step.error
    if kind in ("gradient", "weight"):
        return float(
            (step.updated.weights if kind == "weight" else step.gradients)[layer][cell, source]
        )
    return float({"s": step.sums, "y": step.states[1:], "δ": step.deltas}[kind][layer][cell])


def tolerance(question: Question, value: float, decimals: int) -> float:
    """Room for a last digit rounded or cut off, and for factors that were rounded on the way."""
    last_digit = 1e-3 if decimals <= 3 else 2e-4
    if question.kind == "s":  # each term may have been rounded
        return 1.5 * last_digit
    return last_digit + 0.005 * abs(value) * (question.kind in ("E", "δ"))


def mark(step: Step, answers: Mapping[Question, str | float]) -> dict[Question, Mark]:
    """A mark for each answer that is not blank. `step` has squared error and no softmax."""
    working, marks, is_faultless = Working(step), {}, True
    for question in questions_of(step.mlp.shape):
        own, mistakes = working.outcomes(question)
        working.numbers[question] = own
        if not (text := str(answers.get(question, "")).strip()):
            continue
        typed = _read(text)
        if typed is None:
            marks[question] = Mark("unread", "Type one number, such as −0.125.")
            continue
        true = answer_to(question, step)
        marks[question] = _judge(question, typed, true, own, mistakes, is_faultless)
        is_faultless &= marks[question].verdict == "right"
        working.numbers[question] = float(typed)
    return marks


def _read(text: str) -> Decimal | None:
    try:
        number = Decimal(text.replace(",", ".").replace("−", "-"))
    except InvalidOperation:
        return None
    return number if number.is_finite() and number.copy_abs() < _LARGEST else None


def _judge(
    question: Question,
    typed: Decimal,
    true: float,
    own: float,
    mistakes: Mistakes,
    is_faultless: bool,
) -> Mark:
    value, decimals = float(typed), -int(typed.as_tuple().exponent)

    def agrees(expected: float) -> bool:
        return abs(value - expected) < tolerance(question, expected, decimals)

    # Without a slip the two differ by rounding alone, and a calculator's memory lies between them.
    if agrees(true) or (is_faultless and agrees(sorted([true, value, own])[1])):
        return Mark("right", "Right.")
    follows = Mark("follows", "This follows from your own earlier numbers, so it counts as right.")
    if agrees(own):
        return follows
    for message, outcome in mistakes.items():
        if agrees(outcome):
            return Mark("wrong", message)
    for expected, earned in ((true, Mark("right", "Right.")), (own, follows)):
        if 0 < decimals < 3 and abs(value - expected) <= 0.5 * 10**-decimals:
            is_precise = len(typed.as_tuple().digits) >= 3
            return earned if is_precise else Mark("rough", "Too few digits: keep four decimals.")
    return Mark("wrong", "Not this number. Work it again, or ask for a hint.")


class Working:
    """What each formula gives from `numbers`, which hold the answers to the earlier questions."""

    def __init__(self, step: Step) -> None:
        self.step, self.numbers = step, dict[Question, float]()
        self.weights: list[list[list[float]]] = [layer.tolist() for layer in step.mlp.weights]
        self.phi = ACTIVATIONS[step.mlp.activation]

    def outcomes(self, question: Question) -> tuple[float, Mistakes]:
        """The number that the formula gives, and what each mistake would give instead."""
        work: dict[Kind, Callable[..., tuple[float, Mistakes]]] = {
            "s": self._sum,
            "y": self._output,
            "E": self._error,
            "δ": self._delta,
            "gradient": self._gradient,
            "weight": self._weight,
        }
        value, mistakes = work[question.kind](*question[1:])
        return value, mistakes | {SIGN: -value}

    def _layer(self, kind: Kind, layer: int) -> list[float]:
        return [self.numbers[Question(kind, layer, i)] for i in range(len(self.weights[layer]))]

    def _signals(self, layer: int, kind: Kind = "y") -> list[float]:
        return [*(self._layer(kind, layer - 1) if layer else self.step.states[0].tolist()), 1]

    def _sum(self, layer: int, cell: int, _: int) -> tuple[float, Mistakes]:
        w = self.weights[layer][cell]
        s = _dot(w, self._signals(layer))
        return s, {
            NO_THRESHOLD: s - w[-1],
            "The sign of the threshold is wrong: here it is added.": s - 2 * w[-1],
            "A cell takes the outputs y of the layer below, not its sums s.": _dot(
                w, self._signals(layer, "s")
            ),
        }

    def _output(self, layer: int, cell: int, _: int) -> tuple[float, Mistakes]:
        s = self.numbers[Question("s", layer, cell)]
        y, mirrored = self.phi.function(np.array([s, -s])).tolist()
        return y, {"This is s: apply φ to it.": s, "The sign of s is wrong inside φ.": mirrored}

    def _error(self, *_: int) -> tuple[float, Mistakes]:
        gaps = (self._layer("y", len(self.weights) - 1) - self.step.target).tolist()
        error = _dot(gaps, gaps) / 2
        return error, {
            "The factor ½ is missing.": 2 * error,
            "Each difference y − c is squared.": sum(map(abs, gaps)) / 2,
        }

    def _delta(self, layer: int, cell: int, _: int) -> tuple[float, Mistakes]:
        s, y = self.numbers[Question("s", layer, cell)], self.numbers[Question("y", layer, cell)]
        slope, slope_from_s = self.phi.slope(np.array([y, s])).tolist()
        if layer == len(self.weights) - 1:
            back = y - float(self.step.target[cell])
            mistakes = {OUTPUT_SIGN: -slope * back}
        else:
            above, onward = self._layer("δ", layer + 1), [w[cell] for w in self.weights[layer + 1]]
            back = _dot(above, onward)
            mistakes = {TOO_SOON: slope * (back - self.step.rate * y * _dot(above, above))}
        return slope * back, mistakes | {
            NO_SLOPE: back,
            "The formula for φ′ takes the output y, not the sum s.": slope_from_s * back,
        }

    def _gradient(self, layer: int, cell: int, source: int) -> tuple[float, Mistakes]:
        delta, signals = self.numbers[Question("δ", layer, cell)], self._signals(layer)
        own_output = self.numbers[Question("y", layer, cell)]
        mistakes = {NO_THRESHOLD: 0.0} if source == len(signals) - 1 else {}
        mistakes["δ is multiplied by the weight's input, not by its cell's output."] = (
            delta * own_output
        )
        return delta * signals[source], mistakes

    def _weight(self, layer: int, cell: int, source: int) -> tuple[float, Mistakes]:
        row, gradient = (
            self.weights[layer][cell],
            self.numbers[Question("gradient", layer, cell, source)],
        )
        w, change = row[source], self.step.rate * gradient
        return w - change, {
            NO_THRESHOLD if source == len(row) - 1 else NOT_MOVED: w,
            UPDATE_SIGN: w + change,
            "The rate ε is missing.": w - gradient,
        }


def _dot(a: list[float], b: list[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))
