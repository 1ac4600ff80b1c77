"""A file as a grid of cells, and the kind of thing that each one spells.

A cell's shape is its text with every digit turned into 9, but for a leading zero: −0.25 becomes
−0.99. A million numbers have a few dozen shapes, so patterns are matched on the shapes alone.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Array
from ..limits import InputError
from .limits import check_extent
from .spellings import END, KINDS, SPACES, WORD

_UNTIDY = rf"(?s)[\s{SPACES}].*|.*[\s{SPACES}]|.*[\x{{300}}-\x{{36f}}].*"


@dataclass(frozen=True, eq=False)
class Cells:
    text: pa.Array
    shapes: pa.Array
    codes: Array  # each cell's place in `shapes`
    kinds: Array

    @staticmethod
    def of(text: pa.Array, tidy: bool = True) -> "Cells":
        starts, content = utf8(text)
        is_digit = content - ord("0") < 10
        is_leading = np.concatenate([[True], ~is_digit])
        is_leading[starts] = True
        becomes_nine = is_digit & ~(is_leading[:-1] & (content == ord("0")))
        buffers = map(pa.py_buffer, (starts, content + (ord("9") - content) * becomes_nine))
        encoded = pa.StringArray.from_buffers(len(text), *buffers).dictionary_encode()
        shapes, codes = encoded.dictionary, encoded.indices.to_numpy()
        if tidy and _match(shapes, _UNTIDY).any():  # stray spaces, or accents apart from letters
            trimmed = pc.utf8_trim(text, f"\t\n\r\f{SPACES}")
            return Cells.of(pc.utf8_normalize(trimmed, "NFC"), tidy=False)
        kinds = np.select([_match(shapes, pattern) for pattern in KINDS.values()], [*KINDS], WORD)
        return Cells(text, shapes, codes, kinds.astype(np.int8).take(codes))

    def take(self, indices: Array) -> "Cells":
        codes = self.codes.take(indices)
        occurs = np.bincount(codes, minlength=len(self.shapes)) > 0
        shapes, codes = self.shapes.filter(occurs), (occurs.cumsum() - 1).take(codes)
        return Cells(self.text.take(indices), shapes, codes, self.kinds.take(indices))

    def match(self, pattern: str) -> Array:
        fits = _match(self.shapes, pattern)
        return fits.take(self.codes) if np.diff(fits).any() else fits[:1].repeat(len(self.codes))


class Grid:
    """The filled rows of a file or a sheet, from all its cells with END after each row."""

    separator = encoding = sheet = ""  # a text file has the first two, a workbook the last
    sheets: tuple[str, ...] = ()
    starts_quoted = False  # whether each line opens with a quote, as R writes them

    def __init__(self, text: pa.Array) -> None:
        self.cells = Cells.of(text)
        ends = np.flatnonzero(self.cells.match(END))  # they count as empty, and pad short rows
        starts = np.concatenate([[0], ends[:-1] + 1])
        if not self.cells.kinds.any():
            raise InputError("The file is empty.")
        filled = np.flatnonzero(np.maximum.reduceat(self.cells.kinds, starts))
        self.numbers = filled + 1  # of the rows, as a spreadsheet shows them
        self.starts, self.lengths = starts[filled], (ends - starts)[filled]
        check_extent(len(filled), width := int(self.lengths.max()))
        self.kinds = np.array([self.cells.kinds.take(self._places(i)) for i in range(width)]).T

    def _places(self, column: int) -> Array:
        return np.asarray(self.starts + np.minimum(column, self.lengths))

    def column(self, column: int, rows: Array | slice = slice(None)) -> Cells:
        return self.cells.take(self._places(column)[rows])

    def row(self, row: int) -> list[str]:
        return list(self.cells.text.slice(self.starts[row], self.lengths[row]).to_pylist())


def _match(shapes: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(shapes, f"(?i)^(?:{pattern})$"))


def utf8(text: pa.Array) -> tuple[Array, Array]:
    """Where each cell starts, and all the cells' bytes end to end, with no copy."""
    _, offsets, content = text.buffers()
    starts = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    return starts, np.frombuffer(content, np.uint8)[: starts[-1]]
