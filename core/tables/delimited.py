"""CSV, TSV and pasted cells as a grid. chardet decodes; Arrow and `csv` undo the quoting."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import mode

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..limits import InputError
from .cells import Grid, is_value, utf8_codes
from .limits import check_extent
from .options import SEPARATORS, Options

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ONE_CELL = re.compile(r"[^\t;|,]*|[-+]?[\d \u00a0\u202f]+,\d+ *")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 60_000


def read_delimited(data: bytes, options: Options) -> Grid:
    text, encoding = _decode(data, options.get("encoding"))
    sample = text[:_SAMPLE_CHARACTERS]
    hint = re.match(r'"?sep=([\t;|,])', sample)  # a first line that Excel understands
    separator = options.get("separator") or (hint[1] if hint else _choose_separator(sample))
    if not text.strip(" \r\n" + "".join(SEPARATORS)):
        raise InputError("The file is empty.")
    width = mode([len(row) for row in reversed(_sample_rows(sample, separator))] or [1])

    content = _without_empty_end(text, separator).encode()
    lines = _count_lines(content)
    check_extent(lines, width)
    columns, ragged = _split(content, separator, width)
    if len(columns[0]) + len(ragged) < lines:
        _check_quotes(text, separator)
    if ragged:
        columns = _merge(columns, ragged)
    if '"' in text and f'{separator} "' in text:  # Arrow sees no quote after a space
        columns = [pc.replace_substring_regex(cells, '^ +"(.*)" *$', r"\1") for cells in columns]
    return Grid(
        [_trim(cells) for cells in columns],
        separator,
        encoding,
        width=width,
        other_widths={index: len(row) for index, row in ragged.items()},
    )


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError("This is neither a text table (CSV, TSV) nor an Excel workbook.")
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError):
        raise InputError(
            f"The file cannot be read with encoding {encoding!r}. Save it as “CSV UTF-8”."
        ) from None
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\0", "")), encoding


def _without_empty_end(text: str, separator: str) -> str:
    """Spreadsheets can write a million rows of bare separators below the data."""
    end = len(text.rstrip(f" \r\n\x1a{separator}"))
    empty_cells = re.split(r"[\r\n\x1a]", text[end:], maxsplit=1)[0]
    return text[: end + len(empty_cells)] + "\n"


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    filled = (row for row in _rows(sample, separator) if "".join(row).strip())
    return list(islice(filled, _SAMPLE_ROWS))


def _choose_separator(sample: str) -> str:
    """The separator that cuts most rows alike and leaves whole numbers between the cuts.

    General sniffers take the decimal commas of `1,5;2,5` for separators.
    """

    def merit(separator: str) -> tuple[bool, float]:
        rows = _sample_rows(sample, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return False, 0
        cells = [cell.strip() for row in rows for cell in row]
        in_values = sum(len(cell) for cell in cells if is_value(cell)) / len("".join(cells))
        return 2 * widths.total() >= len(rows), in_values + max(widths.values()) / len(rows) / 2

    lines = sample.strip().splitlines()[:_SAMPLE_ROWS]
    if lines and "," not in lines[0] and all(map(_ONE_CELL.fullmatch, lines)):
        return ";"  # one column, whose commas are decimal
    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][0] else ","


def _trim(cells: pa.Array) -> pa.Array:
    may_hold_spaces = utf8_codes(cells[1:]).view(np.int8).min(initial=127) <= ord(" ")
    is_clean = not may_hold_spaces and (name := cells[0].as_py()) == name.strip()
    return cells if is_clean else pc.utf8_trim_whitespace(cells)


def _count_lines(content: bytes) -> int:
    codes = np.frombuffer(content, np.uint8)
    feeds = codes == ord("\n")
    lone_returns = (
        np.count_nonzero((codes[:-1] == ord("\r")) & ~feeds[1:]) if b"\r" in content else 0
    )
    return int(np.count_nonzero(feeds) + lone_returns)


def _split(
    content: bytes, separator: str, width: int
) -> tuple[list[pa.Array], dict[int, list[str]]]:
    """The rows of `width` cells as columns, and the other rows by their index."""
    ragged: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    table = pa.csv.read_csv(
        pa.BufferReader(content),
        pa.csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
        pa.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    rows = {}
    for index, line in ragged.items():
        try:
            rows[index] = next(_rows(line, separator))
        except csv.Error:
            raise InputError(f"Row {index + 1} is too long, or its quote never closes.") from None
    return [column.combine_chunks() for column in table.columns], rows


def _check_quotes(text: str, separator: str) -> None:
    """A cell may span lines, but a quote left open would swallow the rows below it."""
    good_rows = 0
    try:
        for _ in _rows(text, separator, strict=True):
            good_rows += 1
    except csv.Error:
        raise InputError(f'Row {good_rows + 1} has a quote (") that is never closed.') from None


def _merge(columns: list[pa.Array], ragged: dict[int, list[str]]) -> list[pa.Array]:
    """Put ragged rows back in their places, and pad all rows to the widest."""
    regular, width = len(columns[0]), max(len(columns), *map(len, ragged.values()))
    check_extent(regular + len(ragged), width)
    is_ragged = np.zeros(regular + len(ragged), bool)
    is_ragged[list(ragged)] = True
    order = np.where(is_ragged, regular + is_ragged.cumsum(), (~is_ragged).cumsum()) - 1
    merged = []
    for position, cells in enumerate(columns + [pa.repeat("", regular)] * (width - len(columns))):
        others = [row[position] if position < len(row) else "" for row in ragged.values()]
        merged.append(pa.concat_arrays([cells, pa.array(others, pa.string())]).take(order))
    return merged
