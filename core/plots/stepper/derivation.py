"""Why the rule is true: the chain rule, line by line, beside a sketch of any network."""

from functools import cache

from .. import mathml as m
from ..mathml import HALF, derivative, equation, symbol
from ..views import Markup
from .formulas import BELOW, DELTA, OUT, RATE, TARGET, E, S, W, Y, slope_of

_S_OUT, _DELTA_OUT = (symbol(letter, "i", "q") for letter in "sδ")
_S_NEXT, _DELTA_NEXT = (symbol(letter, "m", "L+1") for letter in "sδ")
_GAP, _ONWARD = OUT - TARGET, symbol("w", "mi", "L+1")


def _lines() -> list[tuple[str, str, str]]:
    """For each line: the parts of the sketch that it lights, its reason and its equation."""
    slope, back = slope_of(S), m.summed("m", _DELTA_NEXT * _ONWARD)
    return [
        (
            "weight outputs error",
            "The error is measured at the outputs. How much of it is due to one weight, far "
            "from them? This is the credit assignment problem.",
            equation(E, HALF * m.summed("i", _GAP.squared())),
        ),
        (
            "weight sum",
            "The weight acts on E only through the sum of the cell that it feeds.",
            equation(derivative(E, W), derivative(E, S) * derivative(S, W)),
        ),
        (
            "below weight sum",
            "Call the first factor δ. In that sum the weight multiplies its input, which is "
            "therefore the second factor. It remains to find δ.",
            equation(derivative(E, W), DELTA * BELOW),
        ),
        (
            "sum state",
            "The sum acts only through the cell's output y = φ(s). This is why φ needs a slope.",
            equation(DELTA, derivative(E, S), derivative(E, Y) * slope),
        ),
        (
            "outputs error",
            "In the last layer, L = q, that output stands in E itself: differentiate its square.",
            equation(_DELTA_OUT, _GAP * slope_of(_S_OUT)),
        ),
        (
            "state onward next",
            "In a hidden layer, L < q, it acts through every sum of the next layer. "
            "Their effects add up.",
            equation(
                derivative(E, Y), m.summed("m", derivative(E, _S_NEXT) * derivative(_S_NEXT, Y))
            ),
        ),
        (
            "onward next",
            "Both factors are known: the next cell's δ, and the weight that leads to it.",
            equation(derivative(E, Y), back),
        ),
        (
            "sum state onward next beyond outputs",
            "So each layer's δ follow from the next layer's. That is the recursion: it starts at "
            "the outputs and runs backwards.",
            equation(DELTA, slope * back),
        ),
        (
            "below weight sum",
            "Once every δ is known, each weight takes a small step against its gradient.",
            equation(m.renewed(W), W - RATE * DELTA * BELOW),
        ),
    ]


def _label(x: int, y: int, letter: str, index: str = "") -> str:
    lowered = f'<tspan dy="4" font-size="11">{index}</tspan>' if index else ""
    return f'<text x="{x}" y="{y}" font-style="italic">{letter}{lowered}</text>'


def _cell(x: int, y: int, letter: str = "", index: str = "") -> str:
    return f'<circle cx="{x}" cy="{y}" r="16"/>{_label(x, y, letter, index)}'


def _sketch() -> dict[str, str]:
    """Its parts by name, edges first."""
    rows, outputs = (45, 100, 155), (72, 128)
    onward = "".join(f"M172 100L262 {y}" for y in rows)
    beyond = "".join(f"M262 {y}L338 {end}" for y in rows for end in outputs)
    return {
        "others": '<path d="M26 100H120M26 155L120 100"/>' + _cell(26, 100) + _cell(26, 155),
        "weight": '<path d="M26 45L120 100"/>' + _label(78, 60, "w", "ij"),
        "onward": f'<path d="{onward}"/>' + _label(210, 62, "w", "mi"),
        "beyond": f'<path d="{beyond}" stroke-dasharray="2 5"/>',
        "error": '<path d="M338 72L398 100M338 128L398 100"/>' + _cell(398, 100, "E"),
        "below": _cell(26, 45, "y", "j"),
        "state": '<path d="M120 100H172"/>' + _label(146, 80, "φ") + _cell(172, 100, "y", "i"),
        "sum": _cell(120, 100, "s", "i") + _label(120, 130, "δ", "i"),
        "next": "".join(_cell(262, y, "δ", "m") for y in rows),
        "outputs": "".join(_cell(338, y, "y") for y in outputs),
    }


@cache
def derivation() -> Markup:
    titles = {26: "L − 1", 146: "Layer L, cell i", 262: "L + 1", 338: "q"}
    sketch = "".join(f'<text x="{x}" y="12">{title}</text>' for x, title in titles.items())
    sketch += "".join(f'<g class="{name}">{part}</g>' for name, part in _sketch().items())
    lines, lit = "", []
    for number, (parts, reason, formula) in enumerate(_lines()):
        radio = f'<input type="radio" name="line" value="{number}"{" checked" * (number == 0)}>'
        lines += f"<label>{radio}<span>{reason.replace('<', '&lt;')}</span>{formula}</label>"
        lit += [f'.derivation:has([value="{number}"]:checked) .{part}' for part in parts.split()]
    markup = (
        f"<style>{','.join(lit)}{{color:var(--accent);--lit:var(--text);stroke-width:3}}</style>"
        '<div class="derivation"><svg viewBox="0 0 420 178" role="img" aria-label="One weight, '
        f'the cell that it feeds, and the layers from there to the error">{sketch}</svg>'
        f'<div class="maths" role="radiogroup" aria-label="Lines">{lines}</div></div>'
    )
    return Markup("derivation", "Choose a line to light its part of the network", markup)
