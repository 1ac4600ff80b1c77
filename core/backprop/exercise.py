"""Backpropagation by hand: for each student, a step with easy numbers and nothing degenerate."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..activations import ACTIVATIONS
from ..limits import InputError, Range, check_choice
from ..results import Result
from . import marking
from .marking import Mark, Question
from .mlp import MLP
from .step import Step, backprop_step

STUDENT = Range(0, 999_999_999, whole=True)
SHAPES = ((2, 2, 1), (3, 2, 1), (2, 3, 1), (2, 2, 2), (3, 3, 2), (2, 2, 2, 1))

# Student numbers that differ by less than this never get the same weights.
_DISTINCT = 1009
_RATES = {"logistic": (0.5, 2), "tanh": (0.2, 0.5), "relu": (0.1,), "linear": (0.1,)}


class _Numbers(NamedTuple):
    weights: Sequence[float]
    inputs: Sequence[float]
    targets: Sequence[float]


def _signed(low: int, high: int, per_unit: int) -> list[float]:
    return [sign * size / per_unit for size in range(low, high + 1) for sign in (1, -1)]


DIFFICULTIES = {
    "easy": _Numbers(_signed(1, 3, 2), (0.5, 1, 2), (0, 1)),
    "medium": _Numbers(_signed(3, 19, 10), _signed(1, 4, 2), (0, 1)),
    "hard": _Numbers(_signed(31, 199, 100), _signed(3, 15, 10), (0.1, 0.2, 0.3, 0.7, 0.8, 0.9)),
}


@dataclass(frozen=True, repr=False)
class Exercise(Result):
    """`step` holds the network, the example, the rate and the whole solution."""

    student: int
    difficulty: str
    step: Step

    @property
    def questions(self) -> list[Question]:
        return marking.questions_of(self.step.mlp.shape)

    def answer(self, question: Question) -> float:
        return marking.answer_to(question, self.step)

    def mark(self, answers: Mapping[Question, str | float]) -> dict[Question, Mark]:
        """A verdict and a message for each answer. Text keeps its trailing zeros, and may use a
        decimal comma."""
        return marking.mark(self.step, answers)

    def to_frame(self) -> pd.DataFrame:
        """The given weights, as in `MLP.to_frame`. `step.to_frame()` has the solution."""
        return self.step.mlp.to_frame()

    def _headline(self) -> str:
        step = self.step
        given = f"x = {step.states[0].tolist()}, target {step.target.tolist()}, rate {step.rate:g}"
        return f"student {self.student}, {step.mlp.activation} cells, {given}"


def make_exercise(
    student: int,
    shape: Sequence[int] = (2, 2, 1),
    activation: str = "logistic",
    difficulty: str = "easy",
) -> Exercise:
    """The same arguments always give the same exercise."""
    student = STUDENT.check_int("student", student)
    check_choice("activation", activation, ACTIVATIONS)
    check_choice("difficulty", difficulty, DIFFICULTIES)
    if not np.iterable(shape) or tuple(shape) not in SHAPES:
        raise InputError(f"shape must be one of {', '.join(map(str, SHAPES))}.")
    shape = SHAPES[SHAPES.index(tuple(shape))]
    steps = (_draw(student, attempt, shape, activation, difficulty) for attempt in count())
    return Exercise(student, difficulty, next(filter(_is_instructive, steps)))


def _draw(
    student: int, attempt: int, shape: Sequence[int], activation: str, difficulty: str
) -> Step:
    """The numbers are the digits of a hash, which no release of a library can change."""
    numbers = DIFFICULTIES[difficulty]
    digest = int.from_bytes(hashlib.sha512(f"{student} {attempt}".encode()).digest())
    networks = len(numbers.weights) ** sum(m * (n + 1) for n, m in pairwise(shape))
    rest, index = divmod(digest, networks // _DISTINCT)
    digits = rest * networks + index * _DISTINCT + student % _DISTINCT

    def take(choices: Sequence[float], size: int) -> list[float]:
        nonlocal digits
        taken = []
        for _ in range(size):
            digits, digit = divmod(digits, len(choices))
            taken.append(choices[digit])
        return taken

    weights = [np.reshape(take(numbers.weights, m * (n + 1)), (m, -1)) for n, m in pairwise(shape)]
    x, target = take(numbers.inputs, shape[0]), take(numbers.targets, shape[-1])
    return backprop_step(MLP(weights, activation), x, target, take(_RATES[activation], 1)[0])


def _is_instructive(step: Step) -> bool:
    """No cell is saturated or idle, the error falls, and each classic mistake shows."""
    sums, deltas = (abs(np.concatenate(layers)) for layers in (step.sums, step.deltas))
    if sums.min() < 0.1 or sums.max() > 5 or deltas.min() < 0.005 or deltas.max() > 5:
        return False
    if np.concatenate(step.slopes).min() < 0.1:
        return False
    if any(len(set(y.round(6))) < len(y) for y in step.states):  # twins would hide a mix-up
        return False
    working = marking.Working(step)
    for question in marking.questions_of(step.mlp.shape):
        value, mistakes = working.outcomes(question)
        working.numbers[question] = value
        if question.layer < len(step.sums) - 2:  # so far back, it changes δ too little to be seen
            mistakes.pop(marking.TOO_SOON, None)
        gaps = [abs(mistakes[name] - value) for name in marking.CLASSIC if name in mistakes]
        # A gap of 0 is a mistake that cannot be made here, such as leaving out φ′ = 1.
        if any(0 < gap < 2 * marking.tolerance(question, value, 4) for gap in gaps):
            return False
    return step.updated.error(step.states[0], step.target) < step.error
