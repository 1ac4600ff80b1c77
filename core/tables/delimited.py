"""CSV, TSV and pasted cells as a grid. chardet decodes; Arrow and `csv` undo the quoting."""

import csv
import io
import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from statistics import multimode

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..limits import InputError
from .cells import Grid, is_value, utf8_codes
from .limits import check_extent
from .options import SEPARATORS, Options

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ONE_CELL = re.compile(r"[^\t;|,]*|[-+]?[\d \u00a0\u202f]+,\d+ *")
_BLOCK_BYTES = 4 * 2**20
_OPEN_QUOTE = 'Row {} has a quote (") that is never closed.'
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 60_000


def read_delimited(data: bytes, options: Options) -> Grid:
    text, encoding = _decode(data, options.get("encoding"))
    sample = text[:_SAMPLE_CHARACTERS]
    hint = re.match(r'"?sep=([\t;|,])', sample)  # a first line that Excel understands
    separator = options.get("separator") or (hint[1] if hint else _choose_separator(sample))
    if not text.strip(" \r\n" + "".join(SEPARATORS)):
        raise InputError("The file is empty.")
    width = max(multimode(map(len, _sample_rows(sample, separator))), default=1)

    content = _without_empty_end(text, separator).encode()
    del text
    lines = _count_lines(content)
    check_extent(lines, width)
    has_spaced_quotes = b'"' in content and f'{separator} "'.encode() in content
    columns, ragged = _split(
        _rewritten(content, separator) if has_spaced_quotes else content, separator, width
    )
    if len(columns[0]) + len(ragged) < lines:
        _check_quotes(content, separator)
    if ragged:
        columns = _merge(columns, ragged, separator)
    return Grid(
        [_trim(cells) for cells in columns],
        separator,
        encoding,
        width=width,
        other_widths={row.number - 1: row.actual_columns for row in ragged},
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


def _rows(content: bytes, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    rows_read = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            rows_read += 1
            yield row
    except csv.Error:
        raise InputError(_OPEN_QUOTE.format(rows_read + 1)) from None


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    filled = (row for row in _rows(sample.encode(), separator) if "".join(row).strip())
    return list(islice(filled, _SAMPLE_ROWS))


def _choose_separator(sample: str) -> str:
    """The separator that cuts most rows alike and leaves whole numbers between the cuts.

    General sniffers take the decimal commas of `1,5;2,5` for separators.
    """

    def merit(separator: str) -> tuple[bool, float]:
        rows = _sample_rows(sample, separator) if separator in sample else []
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return False, 0
        cells = [cell.strip() for row in rows for cell in row]
        in_values = sum(len(cell) for cell in cells if is_value(cell)) / len("".join(cells))
        return 2 * widths.total() >= len(rows), in_values + max(widths.values()) / len(rows) / 2

    lines = re.split(r"[\r\n]+", sample.strip(), maxsplit=_SAMPLE_ROWS)[:_SAMPLE_ROWS]
    if "," not in lines[0] and all(map(_ONE_CELL.fullmatch, lines)):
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


def _rewritten(content: bytes, separator: str) -> bytes:
    """Without the spaces after separators, behind which Arrow does not see a quote."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(_rows(content, separator))
    return text.getvalue().encode()


def _split(
    content: bytes, separator: str, width: int
) -> tuple[list[pa.Array], list[pa.csv.InvalidRow]]:
    """The rows of `width` cells as columns, and the other rows."""
    ragged = []

    def set_aside(row: pa.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    try:
        columns = pa.csv.read_csv(
            pa.BufferReader(content),
            pa.csv.ReadOptions(use_threads=False, block_size=_BLOCK_BYTES, column_names=names),
            pa.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        _check_quotes(content, separator)
        raise InputError(f"A row is longer than {_BLOCK_BYTES >> 20} MB, the limit.") from None
    for position in range(width):  # in place, so that one column at most is held twice
        chunks = columns[position]
        columns[position] = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    return columns, ragged


def _check_quotes(content: bytes, separator: str) -> None:
    """A cell may span lines, but a quote left open would swallow the rows below it."""
    if b'"' in content:
        deque(_rows(content, separator, strict=True), maxlen=0)


def _merge(
    columns: list[pa.Array], ragged: list[pa.csv.InvalidRow], separator: str
) -> list[pa.Array]:
    """Put ragged rows back in their places, and pad all rows to the widest."""
    regular, width = len(columns[0]), max(len(columns), *(row.actual_columns for row in ragged))
    check_extent(regular + len(ragged), width)
    padded = "".join(f"{row.text}{separator * (width - row.actual_columns)}\n" for row in ragged)
    others, unclosed = _split(padded.encode(), separator, width)
    if unclosed:
        raise InputError(_OPEN_QUOTE.format(ragged[unclosed[0].number - 1].number))
    is_ragged = np.zeros(regular + len(ragged), bool)
    is_ragged[[row.number - 1 for row in ragged]] = True
    order = np.where(is_ragged, regular + is_ragged.cumsum(), (~is_ragged).cumsum()) - 1
    columns = columns + [pa.repeat("", regular)] * (width - len(columns))
    return [pa.concat_arrays(parts).take(order) for parts in zip(columns, others, strict=True)]
