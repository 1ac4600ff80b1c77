"""What each move says: the formula, then the same formula with this network's numbers."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from ...backprop.blame import Blame, Route
from ...backprop.step import Step
from .. import mathml as m
from ..diagram import Place, weight_name
from ..mathml import HALF, ONE, Numeral, Term, equation, symbol
from ..numbers import significant
from ..views import Markup
from . import moves
from .moves import Move

_MOST_ROUTES = 4
E, K, RATE = symbol("E"), symbol("k"), symbol("ε")
S, Y, DELTA = (symbol(letter, "i", "L") for letter in "syδ")
W, BELOW = symbol("w", "ij", "L"), symbol("y", "j", "L−1")
OUT, TARGET = symbol("y", "i", "q"), symbol("c", "i")

Explained = tuple[str, list[str], list[str]]  # a sentence, the formulas, the worked lines


def explanation(step: Step, move: Move, digits: int, train_thresholds: bool = True) -> Markup:
    sentence, general, worked = Formulas(step, digits, train_thresholds).explain(move)
    maths = (
        f'<div class="maths move{" many" * (len(worked) > 4)}" tabindex="0" role="group" '
        f'aria-label="Formulas"><div class="general">{"".join(general)}</div>'
    )
    return Markup("formula", sentence, f"{maths}{''.join(worked)}</div>", span=8)


def of_cell(letter: str, layer: int, cell: int) -> Term:
    """The symbol for a cell fed by `weights[layer]`."""
    return symbol(letter, cell + 1, layer + 1)


def of_weight(place: Place) -> Term:
    layer, cell, source = place
    return symbol("w", f"{cell + 1}{',' * (max(cell, source) > 8)}{source + 1}", layer + 1)


def slope_of(s: Term) -> Term:
    return m.applied("φ′", s)


def _activation(name: str, s: Term, k: Term, all_powers: Callable[[], Term]) -> Term:
    if name == "logistic":
        return ONE / (ONE + m.exp(-(k * s)))
    if name == "softmax":
        return m.exp(s) / all_powers()
    if name == "tanh":
        return m.applied("tanh", s, np.tanh(s.value))
    if name == "relu":
        return m.applied("max", Term(f"<mn>0</mn><mo>,</mo>{s.markup}"), max(s.value, 0))
    return s


def _slope(name: str, y: Term, k: Term) -> Term:
    if name == "logistic":
        return k * y * (ONE - y)
    if name == "relu":
        return m.applied("sign", y, np.sign(y.value))
    return ONE - y.squared() if name == "tanh" else ONE


class Formulas:
    def __init__(self, step: Step, digits: int, train_thresholds: bool = True) -> None:
        self.step, self.digits, self.train_thresholds = step, digits, train_thresholds
        self.names, self.k = step.mlp.activation_names, step.mlp.steepness

    @np.errstate(all="ignore")
    def explain(self, move: Move) -> Explained:
        if move.phase == moves.INPUT:
            return self._input()
        if move.phase == moves.ERROR:
            return self._error()
        if move.phase == moves.NEW_ERROR:
            return self._new_error()
        explain = {
            moves.FORWARD: self._forward,
            moves.OUTPUT_DELTA: self._output_delta,
            moves.HIDDEN_DELTA: self._hidden_delta,
            moves.GRADIENTS: self._gradients,
            moves.UPDATE: self._update,
        }[move.phase]
        sentence, formulas, lines = explain(move.layer, move.cell)
        return f"Layer {move.layer + 1}, cell {move.cell + 1}: {sentence}", formulas, lines

    def _line(self, left: Term, result: float, *ways: Callable[[Numeral], Term]) -> str:
        return m.worked([left], result, self.digits, *ways)

    def _signals(self, layer: int) -> list[float]:
        return [*self.step.states[layer], 1.0]

    def _input(self) -> Explained:
        def listed(letter: str, values: Sequence[float], upper: object) -> str:
            return "".join(
                equation(symbol(letter, j, upper), m.number(value, self.digits), style="given")
                for j, value in enumerate(values, start=1)
            )

        given = [listed("y", self._signals(0), 0), listed("c", self.step.target.tolist(), "")]
        return (
            "Layer 0 takes the example. Its last cell is always 1, and carries the thresholds.",
            [equation(symbol("y", "j", 0), symbol("x", "j"))],
            [f"<div>{line}</div>" for line in given],
        )

    def _forward(self, layer: int, cell: int) -> Explained:
        name, sums = self.names[layer], self.step.sums[layer]
        pairs = list(zip(self.step.mlp.weights[layer][cell], self._signals(layer), strict=True))
        general = _activation(name, S, K, lambda: m.summed("m", m.exp(symbol("s", "m", "L"))))

        # Taking the largest sum from all leaves softmax unchanged, and within a calculator's range.
        shift = sums.max() if name == "softmax" and abs(sums.max()) > 200 else 0

        def output(n: Numeral) -> Term:
            def powers() -> Term:
                return m.total(m.exp(n(s - shift)) for s in sums)

            return _activation(name, n(sums[cell] - shift), n(self.k), powers)

        return (
            "add up its weighted inputs, then apply φ.",
            [equation(S, m.summed("j", W * BELOW)), equation(Y, m.applied("φ", S), general)],
            [
                self._line(
                    of_cell("s", layer, cell),
                    sums[cell],
                    lambda n: m.total(n(w) * n(y) for w, y in pairs),
                ),
                self._line(of_cell("y", layer, cell), self.step.states[layer + 1][cell], output),
            ],
        )

    def _error(self, left: Term = E) -> Explained:
        step, is_softmax = self.step, self.names[-1] == "softmax"
        cells = list(zip(step.states[-1], step.target, step.sums[-1], strict=True))

        def squares(n: Numeral) -> Term:
            return HALF * m.total((n(y) - n(c)).squared() for y, c, _ in cells)

        def logarithms(n: Numeral) -> Term:
            terms = [n(c) * m.log(n(y)) for y, c, _ in cells if c]
            if not is_softmax:
                terms += [(ONE - n(c)) * m.log(ONE - n(y)) for y, c, _ in cells if c < 1]
            return -m.total(terms)

        def from_sums(n: Numeral) -> Term:
            """The same number, for when an output has rounded to 0 or 1."""
            if is_softmax:
                shifted = step.sums[-1] - step.sums[-1].max()
                weighted = (n(c) * n(s) for c, s in zip(step.target, shifted, strict=True))
                return m.log(m.total(m.exp(n(s)) for s in shifted)) - m.total(weighted)
            return m.total(
                m.log(ONE + m.exp(-(n(self.k) * n(abs(s)))))
                + (n(float(s > 0)) - n(c)) * n(self.k) * n(s)
                for _, c, s in cells
            )

        if step.loss == "squared":
            general, ways = HALF * m.summed("i", (OUT - TARGET).squared()), [squares]
        else:
            term = TARGET * m.log(OUT)
            term = term if is_softmax else term + (ONE - TARGET) * m.log(ONE - OUT)
            general, ways = -m.summed("i", term), [logarithms, from_sums]
        sentence = f"Compare the output layer, q = {len(self.names)}, with the target c."
        return sentence, [equation(E, general)], [self._line(left, step.error, *ways)]

    def _new_error(self) -> Explained:
        before, again = self.step.error, moves.repeated(self.step)
        if again is None:
            return "With the new weights, the same example overflows.", [], []
        _, general, lines = Formulas(again, self.digits)._error(m.renewed(E))
        trend = "falls" if again.error < before else "rises" if again.error > before else "stays"
        change = self._line(
            m.renewed(E) - E, again.error - before, lambda n: n(again.error) - n(before)
        )
        sentence = f"The same example goes through the new weights: the error {trend}."
        return sentence, general, [*lines, change]

    def _with_slope(
        self, layer: int, cell: int, formula: str, delta: Callable[[Numeral, Term], Term]
    ) -> tuple[list[str], list[str]]:
        name, slope = self.names[layer], self.step.slopes[layer][cell]
        y, left = self.step.states[layer + 1][cell], slope_of(of_cell("s", layer, cell))
        lines = [
            equation(left, ONE, style="worked")
            if name == "linear"
            else self._line(left, slope, lambda n: _slope(name, n(y), n(self.k))),
            self._delta_line(layer, cell, lambda n: delta(n, n(slope))),
        ]
        return [equation(slope_of(S), _slope(name, Y, K)), formula], lines

    def _delta_line(self, layer: int, cell: int, way: Callable[[Numeral], Term]) -> str:
        return self._line(of_cell("δ", layer, cell), self.step.deltas[layer][cell], way)

    def _output_delta(self, layer: int, cell: int) -> Explained:
        step, delta = self.step, symbol("δ", "i", "q")
        y, c = step.states[-1][cell], step.target[cell]
        sentence = "δ = ∂E/∂s says how the error answers a change in its sum."
        if step.loss == "squared" and self.names[-1] != "softmax":
            formula = equation(delta, (OUT - TARGET) * slope_of(symbol("s", "i", "q")))
            parts = self._with_slope(layer, cell, formula, lambda n, slope: (n(y) - n(c)) * slope)
            return sentence, *parts

        def written(y: Term, c: Term, k: Term, others: Term) -> Term:
            if step.loss == "squared":
                return y * (y - c - others)
            return y - c if self.names[-1] == "softmax" else k * (y - c)

        def numbers(n: Numeral) -> Term:
            pairs = zip(step.states[-1], step.target, strict=True)
            return written(n(y), n(c), n(self.k), m.total((n(a) - n(b)) * n(a) for a, b in pairs))

        other = symbol("y", "m", "q")
        general = written(OUT, TARGET, K, m.summed("m", (other - symbol("c", "m")) * other))
        return sentence, [equation(delta, general)], [self._delta_line(layer, cell, numbers)]

    def _hidden_delta(self, layer: int, cell: int) -> Explained:
        onward = self.step.mlp.weights[layer + 1][:, cell]
        pairs = list(zip(self.step.deltas[layer + 1], onward, strict=True))
        back = m.summed("m", symbol("δ", "m", "L+1") * symbol("w", "mi", "L+1"))
        return "it takes the δ of the cells it feeds, through the same weights.", *self._with_slope(
            layer,
            cell,
            equation(DELTA, slope_of(S) * back),
            lambda n, slope: slope * m.total(n(delta) * n(w) for delta, w in pairs),
        )

    def _gradients(self, layer: int, cell: int) -> Explained:
        def line(source: int, y: float) -> str:
            return self._line(
                m.derivative(E, of_weight((layer, cell, source))),
                self.step.gradients[layer][cell, source],
                lambda n: n(self.step.deltas[layer][cell]) * n(y),
            )

        return (
            "each weight's gradient is the cell's δ times that weight's input.",
            [equation(m.derivative(E, W), DELTA * BELOW)],
            [line(source, y) for source, y in enumerate(self._signals(layer))],
        )

    def _update(self, layer: int, cell: int) -> Explained:
        step = self.step

        def line(source: int) -> str:
            w, gradient, updated = (
                layers[layer][cell, source]
                for layers in (step.mlp.weights, step.gradients, step.updated.weights)
            )
            left = m.renewed(of_weight((layer, cell, source)))
            return self._line(left, updated, lambda n: n(w) - n(step.rate) * n(gradient))

        held = "" if self.train_thresholds else " The threshold is held."
        return (
            f"each weight moves against its gradient.{held}",
            [equation(m.renewed(W), W - RATE * m.derivative(E, W))],
            [line(source) for source in range(step.mlp.shape[layer] + self.train_thresholds)],
        )


def blame_question(name: str, answer_at: int) -> Markup:
    """What stands for a weight's blame until the δ are known, at the frame `answer_at`."""
    markup = (
        "<p>The error shows only at the outputs. Sharing it among all the weights is the "
        "<b>credit assignment problem</b>, which the δ solve. "
        f'<button type="button" data-seek="{answer_at}">Skip to the answer</button></p>'
    )
    return Markup("blame", f"How much is the weight of {name} to blame?", markup)


@np.errstate(all="ignore")
def blame_chain(blame: Blame, number: int, digits: int) -> Markup:
    """The chain rule along the strongest routes to the error, and a finite-difference check."""
    step, place = blame.step, (blame.layer, blame.cell, blame.source)
    gradient, last = m.derivative(E, of_weight(place)), len(step.sums) - 1
    routes, count = blame.routes(_MOST_ROUTES), math.prod(step.mlp.shape[blame.layer + 2 :])
    lines = [
        m.worked(
            [gradient] * (count == 1) + [_chain(blame, route)],
            route.product,
            digits,
            partial(_joined, m.product, route.factors),
        )
        for route in routes
    ]
    heading = "The chain of factors, from the weight's input to the error"
    if count > 1:
        parts = [route.product for route in routes]
        heading += f", along each of its {count:,} routes"
        if count > len(routes):
            parts.append(blame.gradient - sum(parts))
            heading += f" (the {len(routes)} strongest, then the rest as one term)"
        lines.append(m.worked([gradient], blame.gradient, digits, partial(_joined, m.total, parts)))
    for cell in sorted({route.cells[-1] for route in routes}):
        lines.append(Formulas(step, digits).explain(Move(moves.OUTPUT_DELTA, last, cell))[2][-1])

    markup = (
        f'<div class="maths blame"><div><small>{heading}</small>{"".join(lines)}</div>'
        f"<div>{_check(blame, digits)}</div></div>"
    )
    title = (
        f"Blame at step {number + 1} for {weight_name(place, step.mlp.shape)}: "
        f"{significant(100 * blame.share, 3)} % of the squared gradient"
    )
    return Markup("blame", title, markup)


def _joined(join: Callable[[Iterable[Term]], Term], values: Sequence[float], n: Numeral) -> Term:
    return join(map(n, values))


def _chain(blame: Blame, route: Route) -> Term:
    factors = [symbol("y", blame.source + 1, blame.layer)]
    for offset, cell in enumerate(route.cells[:-1]):
        layer, onward = blame.layer + offset, route.cells[offset + 1]
        factors += [slope_of(of_cell("s", layer, cell)), of_weight((layer + 1, onward, cell))]
    return m.product([*factors, of_cell("δ", len(blame.step.sums) - 1, route.cells[-1])])


def _check(blame: Blame, digits: int) -> str:
    # The nudge must be small beside the sum that it moves, and large beside the weight's rounding.
    step = blame.step
    signal = abs(np.append(step.states[blame.layer], 1)[blame.source]) * step.mlp.steepness
    h = 10.0 ** round(math.log10(max(1e-4 / max(signal, 1), 1e-9 * abs(blame.weight))))
    above, below = blame.errors_at([blame.weight + h, blame.weight - h])
    estimate, w, nudge = (above - below) / (2 * h), symbol("w"), symbol("h")
    if not math.isfinite(estimate):
        return ""
    two = m.number(2)
    general = (m.applied("E", w + nudge) - m.applied("E", w - nudge)) / (two * nudge)
    worked = m.worked(
        [general], estimate, digits, lambda n: (n(above) - n(below)) / (two * m.number(h, 1))
    )
    gap = abs(estimate - blame.gradient)
    heading = f"A finite difference, which uses no δ, is {significant(gap, 1)} away"
    if gap > 0.01 * abs(blame.gradient):
        is_rounding = gap * h < 1e-14 * max(step.error, 1)
        heading += ": too small a slope to measure so" if is_rounding else ": E bends within ± h"
    return f"<small>{heading}</small>{worked}"
