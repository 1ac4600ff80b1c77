"""Tables as CSV and LaTeX. Text stays text in both."""

import math
import re
from collections.abc import Sequence
from typing import Any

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


def frame_to_csv(frame: pd.DataFrame, decimal: str = ".") -> bytes:
    """Spreadsheets that write a decimal comma expect semicolons between the cells."""
    columns = [spelt(column, decimal) for _, column in frame.reset_index(drop=True).items()]
    return write_csv(columns, ";" if decimal == "," else ",")


def spelt(column: "pd.Series[Any]", decimal: str) -> "pd.Series[str]":
    """A column as the text that a spreadsheet reads back to the same values."""
    filled, kind = column.dropna(), column.dtype.kind
    if kind == "M":
        filled = filled.dt.round("ms").astype(str)  # with no time if all are at midnight
    elif kind == "m":
        filled = filled.dt.total_seconds().map(lambda seconds: _clock(seconds, decimal))
    elif kind == "f":
        filled = filled.astype(str).str.removesuffix(".0").str.replace(".", decimal)
    else:
        filled = filled.astype(object).map(lambda cell: _spell(cell, decimal))
    return filled.astype(str).reindex(column.index, fill_value="")


def write_csv(columns: "list[pd.Series[str]]", separator: str) -> bytes:
    names = [str(as_text(str(column.name))) for column in columns]
    # With any other line end, a carriage return inside a cell is left unquoted.
    text = pd.concat(columns, axis="columns").to_csv(
        sep=separator, header=names, index=False, lineterminator="\r\n"
    )
    return text.encode("utf-8-sig")  # Excel needs the mark to read accents


def _spell(cell: object, decimal: str) -> str:
    return str(cell).replace(".", decimal) if isinstance(cell, float) else str(as_text(cell))


def _clock(seconds: float, decimal: str) -> str:
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    text = f"{'-' * (seconds < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}"
    return text.removesuffix(".000").replace(".", decimal)


def to_csv(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Numbers in full; a column of measurements becomes two, the value and its standard error.

    Outside quotes, every comma is a separator and every point is decimal, so that the browser can
    change them to those of its locale.
    """
    has_error = [any(isinstance(row[i], Measured) for row in rows) for i in range(len(columns))]
    titles = [(name, f"{name} (standard error)") for name in columns]
    text = ""
    lines: list[Sequence[tuple[object, object]]] = [titles]
    for pairs in lines + [[_value_and_error(cell) for cell in row] for row in rows]:
        cells = [
            cell for pair, both in zip(pairs, has_error, strict=True) for cell in pair[: 1 + both]
        ]
        text += ",".join(map(_field, cells)) + "\r\n"
    return text


def _field(cell: object) -> str:
    text = "" if _is_missing(cell) else str(as_text(cell))
    needs_quotes = re.search(r'[,;."\r\n]', text) and not re.fullmatch(r"-?\d+\.\d+(e.\d+)?", text)
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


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
        return cell.value, cell.error
    return (cell.value if isinstance(cell, Rounded) else cell), ""


def _is_missing(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)
