"""An exercise as a diagram with a box for each number, on screen and on paper alike."""

from collections.abc import Iterable
from pathlib import Path

from ...backprop import Exercise, Step
from ...backprop.marking import Question
from ..diagram import weight_name
from ..mathml import ONE, equation, number
from ..numbers import significant
from ..stepper import moves
from ..stepper.formulas import RATE, Formulas, K, of_weight

STYLE = Path(__file__).with_name("worksheet.css").read_text(encoding="utf-8")

_CONSTANT_AT = 0.95  # of a layer's height
_ACTIVATIONS = {
    "logistic": "φ is the sigmoid 1 / (1 + exp(−s))",
    "tanh": "φ is tanh",
    "relu": "φ is ReLU, max(0, s)",
    "linear": "φ is linear: y = s",
}


def statement(exercise: Exercise) -> str:
    step = exercise.step
    return (
        f"Take one step of backpropagation at the rate ε = {step.rate:g}. In every cell "
        f"{_ACTIVATIONS[step.mlp.activation]}. A threshold is a weight on a constant input 1. "
        "E is half the sum of the (y\xa0−\xa0c)², and δ = ∂E/∂s. Keep four decimals."
    )


def name_of(question: Question, shape: tuple[int, ...]) -> str:
    kind, layer, cell, source = question
    if kind in ("gradient", "weight"):
        what = "New weight" if kind == "weight" else "∂E/∂w"
        return f"{what} of {weight_name((layer, cell, source), shape)}"
    return "The error E" if kind == "E" else f"{kind} of layer {layer + 1}, cell {cell + 1}"


def move_of(question: Question, shape: tuple[int, ...]) -> int:
    """The index of the stepper's move that works it out."""
    kind, layer, cell, _ = question
    phase = {
        "E": moves.ERROR,
        "δ": moves.OUTPUT_DELTA if layer == len(shape) - 2 else moves.HIDDEN_DELTA,
        "gradient": moves.GRADIENTS,
        "weight": moves.UPDATE,
    }.get(kind, moves.FORWARD)
    made = [move[:3] for move in moves.moves_of(shape)]
    return made.index((phase, -1, -1) if kind == "E" else (phase, layer, cell))


def hints(step: Step) -> list[str]:
    """For each move, its formulas without their numbers."""
    formulas = Formulas(step, digits=3)
    general = ("".join(formulas.explain(move)[1]) for move in moves.moves_of(step.mlp.shape))
    k, rate = equation(K, ONE), equation(RATE, number(step.rate, 3))
    return [hint + k * (K.markup in hint) + rate * (RATE.markup in hint) for hint in general]


def worksheet(exercise: Exercise) -> str:
    """Each box is an input whose `data-question` is its index in `exercise.questions`."""
    step, shape = exercise.step, exercise.step.mlp.shape
    indexes = {question: index for index, question in enumerate(exercise.questions)}

    def box(question: Question, label: str) -> str:
        return (
            f'<label><i>{label}</i><input data-question="{indexes[question]}" maxlength="20" '
            f'autocomplete="off" aria-label="{name_of(question, shape)}"></label>'
        )

    def source(layer: int, j: int) -> str:
        if layer == 0:
            x = significant(step.states[0][j])
            return f'<div class="node"><i>x<sub>{j + 1}</sub></i>{x}</div>'
        echo = f'<span data-echo="{indexes[Question("y", layer - 1, j)]}"></span>'
        return f'<div class="node"><i>y<sub>{j + 1}</sub></i>{echo}</div>'

    def weight(layer: int, i: int, j: int) -> str:
        value = significant(step.mlp.weights[layer][i, j])
        gradient, new = Question("gradient", layer, i, j), Question("weight", layer, i, j)
        return (
            f'<div class="weight"><p><math>{of_weight((layer, i, j)).markup}</math> = '
            f"<b>{value}</b></p>{box(gradient, '∂E/∂w')}{box(new, 'new w')}</div>"
        )

    def cell(layer: int, i: int) -> str:
        boxes = "".join(box(Question(kind, layer, i), kind) for kind in ("s", "y", "δ"))
        if layer == len(shape) - 2:
            boxes += f"<p>Target <i>c</i> = <b>{significant(step.target[i])}</b></p>"
        return f'<div class="unit">{boxes}</div>'

    layers = ""
    for layer, w in enumerate(step.mlp.weights):
        cells, sources = w.shape
        slots = [(i, j) for i in range(cells) for j in range(sources)]
        signs = ["negative" if w[slot] < 0 else "positive" for slot in slots]
        middles = [(index + 0.5) / len(slots) for index in range(len(slots))]
        heights = [*((j + 0.5) / shape[layer] for j in range(shape[layer])), _CONSTANT_AT]
        fan_out = zip([heights[j] for _, j in slots], middles, signs, strict=True)
        fan_in = zip(middles, [(i + 0.5) / cells for i, _ in slots], signs, strict=True)
        layers += (
            f'<div class="layer" role="group" aria-label="Layer {layer + 1}" '
            f'style="min-height:{6.6 * shape[layer]:.1f}em">'
            f'<div class="constant" style="top:{_CONSTANT_AT:.0%}">1</div>'
            f"{_column(source(layer, j) for j in range(shape[layer]))}{_edges(fan_out)}"
            f"{_column(weight(layer, *slot) for slot in slots)}{_edges(fan_in)}"
            f"{_column(cell(layer, i) for i in range(cells))}</div>"
        )
    error = f'<div class="unit error">{box(Question("E"), "E")}</div>'
    return f'<div class="worksheet">{layers}{error}</div>'


def _column(items: Iterable[str]) -> str:
    return f'<div class="column">{"".join(items)}</div>'


def _edges(edges: Iterable[tuple[float, float, str]]) -> str:
    """Lines across a gap, between heights given as shares of the layer's."""
    lines = "".join(
        f'<line x2="100%" y1="{start:.1%}" y2="{end:.1%}" class="{sign}"/>'
        for start, end, sign in edges
    )
    return f'<div class="gap"><svg aria-hidden="true">{lines}</svg></div>'
