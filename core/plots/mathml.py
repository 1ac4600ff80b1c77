"""Formulas in MathML, which browsers typeset themselves.

A `Term` carries both its markup and what a calculator would give for it. So a line can check that
its rounded numbers lead to its result, and show more digits when they do not.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from xml.etree import ElementTree

import numpy as np

from .latex import escape_latex

_BREAK = "\n"  # where a long formula may wrap: browsers never break inside <math>
_SUM, _PRODUCT, _ATOM = range(3)
_LATEX_LAYOUTS = {
    "msub": "{{{}}}_{{{}}}",
    "msup": "{{{}}}^{{{}}}",
    "msubsup": "{{{}}}_{{{}}}^{{{}}}",
    "mfrac": r"\frac{{{}}}{{{}}}",
}


def operator(sign: str) -> str:
    return f'<mo form="infix">{sign}</mo>'


EQUALS = _BREAK + operator("=")


def bracketed(markup: str) -> str:
    return f'<mo stretchy="false">(</mo>{markup}<mo stretchy="false">)</mo>'


def row(markup: str) -> str:
    return f"<mrow>{markup.replace(_BREAK, '')}</mrow>"


@dataclass(frozen=True)
class Term:
    """`binding` says how tightly it holds together, and so where it needs brackets."""

    markup: str
    value: float = math.nan
    binding: int = _ATOM

    def __post_init__(self) -> None:
        vars(self)["value"] = np.float64(self.value)  # overflows to ∞ instead of raising

    def within(self, binding: int) -> str:
        return bracketed(self.markup) if self.binding < binding else self.markup

    def __add__(self, other: "Term") -> "Term":
        markup = self.markup + _BREAK + operator("+") + other.within(_PRODUCT)
        return Term(markup, self.value + other.value, _SUM)

    def __sub__(self, other: "Term") -> "Term":
        markup = self.markup + _BREAK + operator("−") + other.within(_PRODUCT)
        return Term(markup, self.value - other.value, _SUM)

    def __mul__(self, other: "Term") -> "Term":
        markup = self.within(_PRODUCT) + _BREAK + operator("×") + other.within(_PRODUCT)
        return Term(markup, self.value * other.value, _PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        markup = self.within(_PRODUCT) + _BREAK + operator("/") + other.within(_ATOM)
        return Term(markup, self.value / other.value, _PRODUCT)

    def __neg__(self) -> "Term":
        return Term('<mo form="prefix">−</mo>' + self.within(_PRODUCT), -self.value, _SUM)

    def squared(self) -> "Term":
        return Term(f"<msup>{row(self.within(_ATOM))}<mn>2</mn></msup>", self.value**2)

    def over(self, other: "Term") -> "Term":
        markup = f"<mfrac>{row(self.markup)}{row(other.markup)}</mfrac>"
        return Term(markup, self.value / other.value)


Numeral = Callable[[float], Term]


def number(value: float, digits: int = 17) -> Term:
    text = format(value, f"z.{digits}g")
    mantissa, _, exponent = text.partition("e")
    markup, binding = f"<mn>{mantissa.replace('-', '−')}</mn>", _ATOM
    if exponent:
        power = str(int(exponent)).replace("-", "−")
        markup += f"{operator('×')}<msup><mn>10</mn><mn>{power}</mn></msup>"
    if exponent or text.startswith("-"):
        binding = _SUM
    return Term(markup, float(text), binding)


ONE = number(1)
HALF = ONE.over(number(2))


def symbol(letter: str, lower: object = "", upper: object = "") -> Term:
    if lower == upper == "":
        return Term(_token(letter))
    return Term(f"<msubsup>{_token(letter)}{_token(lower)}{_token(upper)}</msubsup>")


def _token(content: object) -> str:
    # Styles slant the letters. Left to itself, Firefox takes them from a mathematical font.
    is_name = any(map(str.isalpha, str(content)))
    return f'<mi mathvariant="normal">{content}</mi>' if is_name else f"<mn>{content}</mn>"


def applied(name: str, argument: Term, value: float = math.nan) -> Term:
    return Term(f"<mtext>{name}</mtext>{bracketed(argument.markup)}", value)


def exp(power: Term) -> Term:
    return Term(f"<msup>{_token('e')}{row(power.markup)}</msup>", np.exp(power.value))


def log(argument: Term) -> Term:
    return applied("ln", argument, np.log(argument.value))


def derivative(top: Term, bottom: Term) -> Term:
    return Term(f"<mtext>∂</mtext>{top.markup}<mtext>/∂</mtext>{bottom.markup}")


def renewed(term: Term) -> Term:
    return Term(f"<mtext>new&nbsp;</mtext>{term.markup}")


def summed(index: str, term: Term) -> Term:
    sign = f'<msub><mo largeop="false" movablelimits="false">∑</mo>{_token(index)}</msub>'
    return Term(sign + term.within(_PRODUCT), binding=_PRODUCT)


def total(terms: Iterable[Term]) -> Term:
    return reduce(Term.__add__, terms)


def product(terms: Iterable[Term]) -> Term:
    return reduce(Term.__mul__, terms)


def equation(*sides: Term, style: str = "formula") -> str:
    pieces = EQUALS.join(side.markup for side in sides).split(_BREAK)
    return f'<p class="{style}"><math>' + "</math><wbr><math>".join(pieces) + "</math></p>"


def worked(
    left: Iterable[Term], result: float, digits: int, *ways: Callable[[Numeral], Term]
) -> str:
    """A line "left = numbers = result" that a calculator confirms to the last digit, within one.

    It takes the first of `ways` that can be so confirmed, with the fewest digits that do it.
    """
    shown = number(result, digits)
    last_digit = 10.0 ** (math.floor(math.log10(abs(result))) + 1 - digits) if result else 1e-300
    for way in ways:
        for precision in range(digits, 18):
            numbers = way(lambda value: number(value, precision))  # noqa: B023
            if abs(numbers.value - shown.value) <= last_digit:
                return equation(*left, numbers, shown, style="worked")
    # The result is all rounding error, or beyond a calculator's range.
    return equation(*left, ways[-1](lambda value: number(value, digits)), shown, style="worked")


def to_latex(line: str) -> str:
    """An `equation`, for LaTeX with amsmath."""

    def convert(node: ElementTree.Element) -> str:
        parts, text = [convert(child) for child in node], node.text or ""
        if node.tag in _LATEX_LAYOUTS:
            return _LATEX_LAYOUTS[node.tag].format(*parts)
        if not text:
            return "".join(parts)
        if text.isascii() and node.tag != "mtext":
            return text
        words = f"\\text{{{escape_latex(text)}}}"
        return f"\\mathbin{{{words}}}" if node.get("form") == "infix" else words

    return f"${convert(ElementTree.fromstring(line.replace('<wbr>', '').replace('&nbsp;', ' ')))}$"
