"""Tables as CSV and LaTeX. Text stays text in both."""

import csv
import io
import math
import re
from collections.abc import Sequence

import pandas as pd

from .numbers import Measured, Rounded

Cell = str | float | Measured | Rounded

_GREEK = dict(
    zip(
        "αβγδεηθλμνξρσφχΔΘΣ",
        "alpha beta gamma delta varepsilon eta theta lambda mu nu xi rho sigma varphi chi "  # noqa: SIM905
        "Delta Theta Sigma".split(),
        strict=True,
    )
)
_MATH = {letter: f"\\{name}" for letter, name in _GREEK.items()} | {
    **{digit: f"^{power}" for power, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"_{index}" for index, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: sign for sign in "<>|"},
    **{"±": r"\pm", "−": "-", "×": r"\times", "·": r"\cdot", "≤": r"\le", "≥": r"\ge"},
    **{"√": r"\surd", "∂": r"\partial", "∞": r"\infty", "→": r"\to", "≠": r"\ne", "‖": r"\|"},
    **{"′": "'", "≈": r"\approx", "✓": r"\surd", "✗": r"\times"},
}
_LATEX = {symbol: f"${command}$" for symbol, command in _MATH.items()} | {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"[": "{[}", "*": "{*}", "\n": " ", "\r": " "},  # after \\, a bare [ or * is an option
}
_ACCENTS = {"\u0304": r"\bar", "\u0302": r"\hat"}


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a text cell as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def frame_to_csv(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=lambda name: str(as_text(name)))
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].map(as_text).array)
    # With any other line end, a carriage return inside a cell is left unquoted.
    text = safe.to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")  # Excel needs the mark to read accents


def to_csv(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Numbers in full; a column of measurements becomes two, the value and its standard error."""
    has_error = [any(isinstance(row[i], Measured) for row in rows) for i in range(len(columns))]
    titles = [(name, f"{name} (standard error)") for name in columns]
    text = io.StringIO()
    lines: list[Sequence[tuple[object, object]]] = [titles]
    for pairs in lines + [[_value_and_error(cell) for cell in row] for row in rows]:
        cells = [
            cell for pair, both in zip(pairs, has_error, strict=True) for cell in pair[: 1 + both]
        ]
        csv.writer(text).writerow("" if _is_missing(cell) else as_text(cell) for cell in cells)
    return text.getvalue()


def to_latex(columns: Sequence[str], shown: Sequence[Sequence[str]]) -> str:
    """A `tabular` that needs no package."""
    head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in (columns, *shown))
    opening = r"\begin{tabular}{l" + "r" * (len(columns) - 1) + "}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def escape_latex(text: str) -> str:
    def convert(match: re.Match[str]) -> str:
        letter, accent, other = match.groups()
        if accent:
            return f"${_ACCENTS[accent]}{{{_MATH.get(letter, letter)}}}$"
        return _LATEX.get(other, other)

    return re.sub(r"([^\W_])([\u0304\u0302])|([^A-Za-z0-9 .])", convert, text)


def _value_and_error(cell: Cell) -> tuple[object, object]:
    if isinstance(cell, Measured):
        return cell
    return (cell.value if isinstance(cell, Rounded) else cell), ""


def _is_missing(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)
