"""Where the table lies in a grid: below titles and comments, above notes, between empty columns.

The commonest rows show what a row of data looks like, and every row is compared with them. Rows
are the grid's filled rows here; only messages and options use the spreadsheet's numbers.
"""

import re
from itertools import compress, pairwise

import numpy as np

from ..arrays import Array
from ..limits import InputError, name_rows, quoted
from .cells import Grid
from .options import AmbiguousTableError, Note, Options
from .spellings import COMMENT, GAP, MEASURE, NUMBER, TIME, WORD

_NEAR = 1000  # the most rows that are searched for names, details or notes
_LETTER = r"[^\d\s.,/:+-]"
_REMARK = re.compile(r"(?i)[#*`©]|(sources?|notes?|champ|lecture)\s*:")
_UNIT = re.compile(r"|-|[(\[].*[)\]]|[%€$°].?|.{1,3}/.{1,3}|[kcmµ]?([gmsLVAWJN]|Hz|Pa)[²³]?|h|min")


class Layout:
    """`header` is the row of names or −1, and `rows` are the data."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options, self.is_spaced = grid, options, grid.separator == " "
        self.left_out, self.notes = dict[int, str](), list[Note]()
        self._survey()
        if "first_row" in options:
            self.first_data = self._row("first_row")
        self.header = self._row("header_row") if "header_row" in options else self._find_header()
        start = self.first_data if "first_row" in options else self._find_start()
        end = self._row("last_row") + 1 if "last_row" in options else self._find_end(start)
        if start <= self.header:
            raise InputError("The first row of data must be below the row of names.")
        self.rows = np.flatnonzero(np.arange(len(grid.numbers)) != self.header)
        self.leave_out(self.rows < (start if self.header < 0 else self.header), "above the table")
        self.leave_out(self.rows < start, "units or details")
        self.leave_out(self.rows >= end, "below the table")
        self.leave_out(self.is_comment[self.rows], "a comment")

    def leave_out(self, mask: Array, reason: str) -> None:
        rows, self.rows = self.rows[mask], self.rows[~mask]
        if not self.rows.size:
            raise InputError("The table has names but no rows of data.")
        if numbers := self.grid.numbers[rows].tolist():
            self.left_out |= dict.fromkeys(numbers, reason)
            text = quoted(" ".join(filter(None, self.grid.row(rows[0]))))
            is_title = reason == "above the table" and not self.is_full[rows].any()
            self.notes += [Note(f"Left out {name_rows(numbers)} ({reason}): {text}.", not is_title)]

    def _row(self, option: str) -> int:
        number: int = self.options[option]  # type: ignore[literal-required]
        if number not in self.grid.numbers and (option, number) != ("header_row", 0):
            raise InputError(f"{option} must be a row with cells, and row {number} is empty.")
        return int((self.grid.numbers <= number).sum()) - 1

    def _survey(self) -> None:
        grid, kinds, first = self.grid, self.grid.kinds, self.grid.column(0)
        is_comment = first.match(COMMENT)
        is_body = (kinds >= NUMBER).any(axis=1) & ~is_comment
        is_body = is_body if is_body.any() else ~is_comment
        self.width = int(np.bincount(grid.lengths[is_body], minlength=1).argmax())
        is_body &= grid.lengths == self.width
        counts = np.array([np.bincount(column[is_body], minlength=TIME + 1) for column in kinds.T])
        self.used: Array = np.asarray(counts[:, GAP:].any(axis=1))
        self.of_values = counts[:, NUMBER:].max(axis=1) >= np.maximum(counts[:, WORD], 1)
        cells = kinds[:, self.of_values]
        usual = (NUMBER + counts[self.of_values, NUMBER:].argmax(axis=1)).astype(np.int8)
        fits = (cells == usual) | ((cells == NUMBER) & (usual == MEASURE))
        self.values, self.words = fits.sum(axis=1), (~fits & (cells > GAP)).sum(axis=1)
        self.filled = np.count_nonzero(kinds[:, self.used], axis=1)
        self.is_wide = 2 * self.filled > self.filled[is_body].max(initial=0)
        is_marked = first.match("#.*") & (first.kinds == WORD)  # unlike #1 in a column of labels
        self.is_comment = is_comment | (is_marked & (self.of_values[0] | ~self.is_wide))
        self.is_full = self.is_wide & ~self.is_comment
        self.is_detail = first.match(".+:") & (first.kinds == WORD)  # "Samples:;12"
        self.is_data = (self.values > 0) & (self.words == 0) & ~self.is_detail & ~self.is_comment
        self.is_data &= (grid.lengths == self.width) | (not self.is_spaced)
        self.follows_gap = (steps := np.diff(grid.numbers, prepend=-9)) > steps.min()
        self.first_data = int(min(np.flatnonzero(self.is_data & self.is_wide)[:1], default=-1))

    def names(self, row: int) -> list[str]:
        """A row's cells, without the # before the names that NumPy writes, or NIST's “Data:”."""
        first, *rest = self.grid.row(row)
        if self.is_spaced and re.fullmatch(r"#+|%|\w+:", first):
            return rest
        return [re.sub(r"^#+\s*(?!of )(?=\S)", "", first), *rest]

    def in_values(self, row: int) -> list[str]:
        return list(compress(self.grid.row(row), self.of_values))

    def _are_units(self, row: int) -> bool:
        return any(cells := self.in_values(row)) and all(map(_UNIT.fullmatch, cells))

    def _find_header(self) -> int:
        if (first := self.first_data) < 0:  # a table of words, or of many gaps
            return int(self.is_full.argmax())
        scores = {row: self._as_names(row) for row in range(first)[:_NEAR]}
        scores = {row: score for row, score in scores.items() if score[1]}
        if not any(self.is_wide[row] for row in scores):
            is_series = self._is_series(first) and not self._is_series(first + 1)
            if is_series and "first_row" not in self.options:
                return first
            is_mixed = self.is_full[above := first - 1] and self.values[above] and self.words[above]
            if is_mixed and first and not self.follows_gap[first]:
                number = int(self.grid.numbers[above])
                choices = {f"Row {number} holds the names": Options(header_row=number)}
                choices[f"Row {number} is data"] = Options(header_row=0, first_row=number)
                choices[f"Row {number} is a title"] = Options(header_row=0)
                raise AmbiguousTableError(f"Row {number} mixes words and numbers.", choices)
            scores = {r: s for r, s in scores.items() if s[1] > 1 or self.grid.row(r)[:-1] == [""]}
        best = max(scores, key=lambda row: (scores[row], row), default=-1)
        # Below a full row of names come units, or data with words; above two, often "Site;Lyon".
        may_be_pairs = self.is_spaced or self.used.sum() == self.of_values.sum() == 2
        while best - 1 in scores and scores[best - 1] >= scores[best]:
            if self.follows_gap[best] or (may_be_pairs and not self._are_units(best)):
                break
            best -= 1
        return best

    def _as_names(self, row: int) -> tuple[bool, int, int]:
        """How well a row would serve: no aside, with many different words above the values."""
        names, is_comment = self.names(row), self.is_comment[row]
        is_short = len(names) == self.width - 1 > self.values[row]  # as R writes them
        words = {n for n in compress(names, self.of_values | is_short) if re.search(_LETTER, n)}
        fits = is_short or self.words[row] > self.values[row]
        if self.is_spaced or is_comment:  # prose can be cut into as many words as there are columns
            fits &= self.width - (not is_comment) <= len(names) <= self.width
            fits &= (self.values[row : self.first_data] == 0).sum() <= (1 if is_comment else 3)
        is_aside = is_comment or (self.is_detail[row] and not self.is_spaced)
        return not is_aside, len(words) if fits else 0, self.filled[row]

    def _is_series(self, row: int) -> bool:
        """Rising years can be names, and so can the 0, 1, 2 that pandas gives to columns."""
        cells = self.in_values(row) if row < len(self.values) else []
        are_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
        counts = len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]
        return counts or (len(cells) > 1 and are_years and all(a < b for a, b in pairwise(cells)))

    def _is_aside(self, row: int) -> bool:
        """Whether a row has words where values belong, and nothing else of a row of data."""
        has_text = (self.grid.kinds[row, self.used > self.of_values] > GAP).any()
        is_bare = self.used.sum() > 1 and (not has_text or self._are_units(row))
        return bool(is_bare and self.words[row] and not self.values[row])

    def _find_start(self) -> int:
        if self.header >= 0:
            between = range(self.header + 1, self.first_data)[:_NEAR]
            return 1 + max(filter(self._is_aside, between), default=self.header)
        start = max(self.first_data, 0)
        while start and self.is_data[start - 1] and not self.follows_gap[start]:  # rows with gaps
            start -= 1
        return start

    def _find_end(self, start: int) -> int:
        """The first of the notes below the last row of data."""
        count, last = len(self.values), np.flatnonzero(self.is_data).max(initial=start)
        for row in () if self.options.get("keep_footer") else range(last + 1, count)[-_NEAR:]:
            label, *others = filter(None, self.grid.row(row))
            is_alone = not others and self.used.sum() > 1
            is_odd = is_alone or self.grid.lengths[row] != self.width
            is_note = (is_alone or self.words[row]) and self.follows_gap[row]
            is_note |= is_odd and (self.is_spaced or self._is_aside(row))
            is_note |= is_odd and bool(_REMARK.match(label))
            if is_note and (self.grid.kinds[row] >= WORD).any():
                return row
        return count
