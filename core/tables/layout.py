"""Where the table lies in a grid: below any title, above any totals, between empty columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from ..arrays import Array
from ..limits import InputError
from .cells import Grid, Note, is_value, is_word, name_rows, quoted
from .limits import MAX_ROWS, TOO_MANY_ROWS
from .options import AmbiguousTableError, Options

_HEAD_ROWS, _FOOT_ROWS = 100, 20
_SUMMARY = re.compile(
    r"((grand |sous-|sub)?tota(l|ux|ls)\b.*|somme|sum|moyenne|mean|average|médiane|median"
    r"|écart[- ]type|std|min(imum)?|max(imum)?)\W*",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[#*`©]|(sources?|notes?|champ|lecture)\s*:", re.IGNORECASE)
_UNIT = re.compile(r"|-|[(\[].*[)\]]|[%€$°].?|.{1,3}/.{1,3}|[kcmµ]?([gmsLVAWJN]|Hz|Pa)[²³]?|h|min")


@dataclass(frozen=True)
class Layout:
    columns: dict[str, int]  # each name, with its position in the grid
    rows: Array  # the indices of the rows of data
    header_row: int
    left_out: dict[int, str]  # row numbers, with the reason
    notes: list[Note]


def find_layout(grid: Grid, options: Options) -> Layout:
    filled = np.array([pc.binary_length(cells).to_numpy() > 0 for cells in grid.columns])
    rows = np.flatnonzero(filled.any(axis=0))
    if not rows.size:
        raise InputError("The file is empty.")
    head = _Head(grid, rows[:_HEAD_ROWS])
    header = int(options["header_row"]) - 1 if "header_row" in options else head.find_header()
    if header >= 0 and header not in rows:
        raise InputError(f"header_row must be a row with names, and row {header + 1} is empty.")
    names = grid.row(header) if header >= 0 else [""] * len(grid.columns)

    start = header + 1 if header >= 0 or "header_row" in options else head.first_data
    left_out = {int(index): "above the table" for index in rows[rows < start] if index != header}
    rows = rows[rows >= start]
    if header >= 0 and rows.size and head.holds_units(int(rows[0])):
        left_out[int(rows[0])], rows = "units", rows[1:]
    if not options.get("keep_footer"):
        footer = _find_footer(grid, rows, head)
        left_out, rows = left_out | footer, rows[: len(rows) - len(footer)]
    if not rows.size:
        raise InputError("The table has names but no rows of data.")
    if rows.size > MAX_ROWS:
        raise InputError(TOO_MANY_ROWS)

    is_data = np.zeros(filled.shape[1], bool)
    is_data[rows] = True
    filled &= is_data
    has_values = np.asarray(filled.any(axis=1))
    notes = _describe(grid, left_out, head) + _check_widths(grid, header, filled)
    if header < 0:
        notes.append(Note("No row of names was found, so the columns are numbered."))
    if empty := [name for name, used in zip(names, has_values, strict=True) if name and not used]:
        notes.append(Note(f"Left out, having no values: {', '.join(map(quoted, empty))}.", True))
    positions = np.flatnonzero(has_values).tolist()
    columns = dict(zip(_distinct([names[i] for i in positions], notes), positions, strict=True))
    return Layout(columns, rows, header + 1, {i + 1: why for i, why in left_out.items()}, notes)


class _Head:
    """The first filled rows. Their lower half shows which columns hold numbers or dates."""

    def __init__(self, grid: Grid, indices: Array) -> None:
        columns = [cells.take(indices).to_pylist() for cells in grid.columns]
        self.rows: dict[int, tuple[str, ...]] = dict(
            zip(indices.tolist(), zip(*columns, strict=True), strict=True)
        )
        body = [cells[len(cells) // 2 :] for cells in columns]
        self.used = [i for i, cells in enumerate(body) if any(cells)]
        counts = {i: (sum(map(is_value, body[i])), sum(map(is_word, body[i]))) for i in self.used}
        self.of_values = [i for i, (values, words) in counts.items() if values >= max(words, 1)]
        self.first_data = next(filter(self._is_data, self.rows), -1)

    def _filled(self, index: int) -> int:
        return sum(bool(self.rows[index][i]) for i in self.used)

    def _count(self, index: int) -> tuple[int, int]:
        """How many values and how many words a row has in the columns of values."""
        cells = [self.rows[index][i] for i in self.of_values]
        return sum(map(is_value, cells)), sum(map(is_word, cells))

    def _is_data(self, index: int) -> bool:
        values, words = self._count(index)
        label = self.rows[index][self.used[0]]
        is_detail = label.endswith(":") or label.startswith("#")  # "Samples:;12"
        return values > 0 and not words and not is_detail and self.is_wide(index)

    def is_wide(self, index: int) -> bool:
        return index in self.rows and 2 * self._filled(index) > len(self.used)

    def holds_units(self, index: int) -> bool:
        if index not in self.rows or not any(self.rows[index][i] for i in self.of_values):
            return False
        if self._count(index)[1] == len(self.of_values) > 1:
            return True
        return all(map(_UNIT.fullmatch, self.rows[index]))

    def find_header(self) -> int:
        """The index of the row of names, or −1."""
        if self.first_data < 0:  # a table of words, or of many gaps
            return max(self.rows, key=lambda index: (self.is_wide(index), -index))
        above = [index for index in self.rows if index < self.first_data]
        worded = [index for index in above if self._count(index)[1] > self._count(index)[0]]
        if not any(map(self.is_wide, worded)):
            if self._holds_years(self.first_data):
                return self.first_data
            for index in filter(self.is_wide, above):
                if min(self._count(index)) > 0:
                    raise AmbiguousTableError(
                        f"Row {index + 1} mixes words and numbers: it could be names or data.",
                        {
                            f"Row {index + 1} holds the names": Options(header_row=index + 1),
                            "The table has no names": Options(header_row=0),
                        },
                    )
            worded = [index for index in worded if self._count(index)[1] > 1]
        if not worded:
            gappy = [
                index for index in above if self._count(index)[0] and not self._count(index)[1]
            ]
            while self.first_data - 1 in gappy:
                self.first_data -= 1
            return -1
        best = max(worded, key=lambda i: (self._count(i)[1], self._filled(i), i))
        # Directly below a full row of names, these are its units, or data with a stray word.
        is_doubtful = len(self.of_values) == 1 or all(map(_UNIT.fullmatch, self.rows[best]))
        is_below_names = best - 1 in worded and self._filled(best - 1) >= self._filled(best)
        if is_doubtful and is_below_names:
            return best - 1
        return best

    def _holds_years(self, index: int) -> bool:
        def are_years(row: tuple[str, ...]) -> bool:
            cells = [row[i] for i in self.of_values]
            are_whole = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
            return len(cells) > 1 and are_whole and all(a < b for a, b in pairwise(cells))

        return [i for i, row in self.rows.items() if are_years(row)] == [index]


def _find_footer(grid: Grid, rows: Array, head: _Head) -> dict[int, str]:
    """The last rows, as long as they are totals or remarks."""
    footer = {}
    for previous, index in reversed(list(pairwise(rows[-_FOOT_ROWS:].tolist()))):
        (position, label), *others = ((i, cell) for i, cell in enumerate(grid.row(index)) if cell)
        is_unique = pc.sum(pc.equal(grid.columns[position], label)).as_py() == 1
        stands_apart = position in head.of_values or index > previous + 1
        is_alone = not others and len(head.used) > 1 and is_word(label)
        if _SUMMARY.fullmatch(label) and is_unique and not any(is_word(c) for _, c in others):
            footer[index] = "a total or summary"
        elif (is_alone and stands_apart) or (_REMARK.match(label) and is_unique and not others):
            footer[index] = "a remark below the table"
        else:
            break
    return dict(sorted(footer.items()))


def _describe(grid: Grid, left_out: dict[int, str], head: _Head) -> list[Note]:
    notes = []
    for reason in dict.fromkeys(left_out.values()):
        indices = [index for index, why in left_out.items() if why == reason]
        first = quoted(" ".join(filter(None, grid.row(indices[0]))))
        is_title = reason == "above the table" and not any(map(head.is_wide, indices))
        where = name_rows([index + 1 for index in indices])
        notes.append(Note(f"Left out {where} ({reason}): {first}.", not is_title))
    return notes


def _check_widths(grid: Grid, header: int, filled: Array) -> list[Note]:
    """Cells beyond the header mean that a row has slipped; a short row only lacks its end."""
    if not grid.other_widths:
        return []
    width = grid.other_widths.get(header, grid.width)
    if (too_long := np.flatnonzero(filled[width:].any(axis=0))).size:
        raise InputError(
            f"The table has {width} columns, but there are more cells in "
            f"{name_rows((too_long + 1).tolist())}. A name may be missing, or a cell that holds "
            f"{grid.separator!r} may lack its quotes."
        )
    widths = np.full(filled.shape[1], grid.width)
    widths[list(grid.other_widths)] = list(grid.other_widths.values())
    needed = np.flatnonzero(filled.any(axis=1))[-1] + 1
    short = (np.flatnonzero((widths < needed) & filled.any(axis=0)) + 1).tolist()
    text = f"Too few cells in {name_rows(short)}: the last columns count as missing there."
    return [Note(text, True)] if short else []


def _distinct(names: list[str], notes: list[Note]) -> list[str]:
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names, 1)]
    taken, seen = set(names), Counter[str]()
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while (renamed := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            names[position] = renamed
            notes.append(Note(f"A repeated name became {quoted(renamed)}."))
    return names
