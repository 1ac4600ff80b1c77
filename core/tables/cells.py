"""A file as a grid of text, and what the text of one cell looks like."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from ..arrays import Array

# "None", "NC" or "-" can name a category, so they stand for a missing value only among numbers.
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "<na>")
MISSING_NUMBER = (
    *MISSING,
    *("none", "missing", "manquant", "n.a.", "nd", "n.d.", "n/d", "nc", "n.c.", "s.o.", "s/o"),
    *("-", "--", "–", "—", "?", ".", "..", "...", "…"),
    *("#div/0!", "#value!", "#valeur!", "#ref!", "#num!", "#nombre!", "#name?", "#nom?", "#null!"),
)
SPACES = " \u00a0\u202f\u2009"
UNIT = rf"[{SPACES}]*(?:[%€$£]|°[CF]?)|[{SPACES}][A-Za-zµ][A-Za-z/²³]{{0,3}}"
_VALUE = re.compile(
    rf"[-+−–$€£({SPACES}]*[.,]?\d[-+\d.,:/'’){SPACES}]*([eET][-+\d:.]+Z?)?({UNIT})?"
)


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, of equal length. Index i is row i + 1 in a spreadsheet."""

    columns: list[pa.Array]
    separator: str = ""  # none in a workbook
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    width: int = 0  # how many cells most rows of a text file have
    other_widths: dict[int, int] = field(default_factory=dict)  # by index, for the other rows

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]


@dataclass(frozen=True)
class Note:
    """Something the reader did or noticed. A `warning` is one that could change a result."""

    text: str
    warning: bool = False


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any spelling."""
    return len(cell) < 64 and bool(_VALUE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_value(cell) and cell.lower() not in MISSING_NUMBER


def flags(mask: pa.Array) -> Array:
    return np.asarray(mask.to_numpy(zero_copy_only=False))


def utf8_codes(cells: pa.Array) -> Array:
    """All the cells' bytes end to end, with no copy: the quickest way to rule a character out."""
    _, offsets, content = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)
    return np.frombuffer(content, np.uint8)[
        bounds[cells.offset] : bounds[cells.offset + len(cells)]
    ]


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def name_rows(numbers: list[int]) -> str:
    """'row 4', 'rows 4, 9', or the first few and a count of the rest."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
