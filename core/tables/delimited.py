"""CSV, TSV, columns between spaces and pasted cells, as a grid."""

import io
import re
from collections import Counter
from itertools import compress, filterfalse, islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ..limits import InputError
from .cells import Cells, Grid
from .limits import check_extent
from .options import Options
from .spellings import COMMENT, END, NUMBER, WORD

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_QUOTED, _NO_CELLS = r'"((?:[^"]++|"")*+)"', re.compile(f" *|{COMMENT}")
_UNCUT, _TWO_NUMBERS = re.compile(r"\S*[,;|]\S*"), re.compile(r"\d\.? +[-+.]?\d")


def read_delimited(data: bytes, options: Options) -> Grid:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    if not (encoding := options.get("encoding") or found["encoding"]):
        raise InputError("This is neither a text table (CSV, TSV) nor an Excel workbook.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"The file's encoding is not {encoding!r}. Save it as UTF-8.") from None
    if re.search(r"\n@(?i:attribute)\s", head := text[:100_000]):
        raise InputError("This is an ARFF file, which is not read. Save it from Weka as CSV.")
    lines = list(islice(filterfalse(_NO_CELLS.fullmatch, head.split("\n")), 120))
    hint = re.match(r'"?sep=([\t;|,])', text)  # a first line that Excel understands
    separator = options.get("separator") or (hint[1] if hint else _separator("\n".join(lines)))
    grid = Grid(_split(text, separator))
    grid.separator, grid.encoding = separator, encoding
    grid.starts_quoted = all(line.startswith('"') for line in lines)
    return grid


def _split(text: str, separator: str) -> pa.Array:
    """Arrow wants rows of equal length, so it gets a line for each cell and for each row's END."""
    # Spreadsheets can write a million rows of bare separators below the data.
    content = f"{text}\n".encode().replace(b"\0", b"").replace(b"\x1a", b"").replace(b"\x1e", b"")
    content = content[: content.index(b"\n", len(content.rstrip(b"\n\t ,;|"))) + 1]
    spaced, end = separator == " ", f"\n{END}\n".encode()
    cuts, codes = b" \t" if spaced else separator.encode(), np.frombuffer(content, np.uint8)
    rows, marks = (int(np.count_nonzero(codes == code)) for code in (ord("\n"), cuts[-1]))
    check_extent(rows, marks // rows)
    lines = content.replace(b"\n", end).translate(bytes.maketrans(cuts, b"\n" * len(cuts)))
    if has_quotes := b'"' in content:  # which Arrow does not see behind a space
        lines = re.sub(rb'\n +(?="[^"])', b"\n", lines)
    read = csv.ReadOptions(use_threads=False, block_size=len(lines) + 1, column_names=["cell"])
    parse = csv.ParseOptions(delimiter="\x1a", newlines_in_values=True, ignore_empty_lines=spaced)
    convert = csv.ConvertOptions(check_utf8=False, column_types={"cell": pa.string()})
    cells = csv.read_csv(pa.BufferReader(lines), read, parse, convert)["cell"].chunk(0)
    if not has_quotes:
        return cells
    if pc.equal(cells, END).true_count < rows:  # a cell may span rows, if its quote is closed
        for cell in re.finditer(rf'(?m)^(?:{_QUOTED}(.*)|")'.encode(), lines):
            if cell[1] is None or (end in cell[1] and cell[2].strip()):
                row = lines.count(end, 0, cell.start()) + 1
                raise InputError(f'Row {row} has a quote (") that is never closed.')
    cells = pc.replace_substring(cells, "\n", separator)  # within quotes, undo the cuts
    return pc.replace_substring(cells, f"{separator}{END}{separator}", "\n")


def _separator(sample: str) -> str:
    """The separator that cuts most lines alike and leaves whole values between the cuts.

    General sniffers take the decimal commas of `1,5;2,5` for separators.
    """
    text = re.sub(rf"(?<![^\s,;|]){_QUOTED}", lambda cell: re.sub(r"[\s,;|]", "", cell[1]), sample)
    lines = text.split("\n")
    cuts = {m: [[cell.strip() for cell in line.split(m)[:40]] for line in lines] for m in "\t;|,"}
    spaced = [re.split(r"[ \t]+", line.strip())[:40] for line in lines]
    cells = list({cell for rows in (spaced, *cuts.values()) for row in rows for cell in row})
    kinds = Cells.of(pa.array(cells)).kinds
    values, words = set(compress(cells, kinds >= NUMBER)), set(compress(cells, kinds == WORD))

    def merit(mark: str) -> float:
        rows = [row for row in cuts[mark] if len(row) > 1]
        in_values = sum(len(cell) for row in rows for cell in row if cell in values)
        return in_values / (1 + len(text)) + _alike(rows) / len(lines) / 2

    # In a single column, commas are decimal and spaces mark thousands.
    top = max((i + 1 for i, row in enumerate(cuts[";"]) if row[1:] or row[0] in words), default=0)
    is_column = _alike(spaced[top:]) < len(lines) - top or len(spaced[top - 1]) == 1
    if is_column and 2 * top <= len(lines) and "," not in "".join(lines[: top or 1]):
        return ";"

    marked = cuts[best := max(cuts, key=merit) if any(map(merit, cuts)) else ","]
    if 2 * sum(is_cut := [len(row) > 1 for row in marked]) > len(lines):
        spaced = list(compress(spaced, is_cut))
    spaced = [row for row in spaced if values & {*row}] or spaced * (_alike(spaced) == len(lines))
    spaced = [row for row in spaced if not any(map(_UNCUT.fullmatch, words & {*row}))]
    if not is_cut[0] or values & {*marked[0]} or _TWO_NUMBERS.search(lines[0]):  # no names agree
        marked = [row for row in marked if not any(map(_TWO_NUMBERS.search, words & {*row}))]
    return " " if _alike(spaced) > _alike(marked) else best


def _alike(rows: list[list[str]]) -> int:
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
