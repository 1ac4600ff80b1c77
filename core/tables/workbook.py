"""One sheet of an Excel workbook as a grid, measured before it is unpacked."""

import copy
import datetime
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import pyarrow as pa
import python_calamine as calamine
import xlrd

from ..limits import InputError, check_choice
from .cells import Grid
from .limits import MAX_CELLS, MAX_UNPACKED_MEGABYTES, check_extent
from .options import AmbiguousTableError, Options

XLSX_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_UNPACKED_BYTES = MAX_UNPACKED_MEGABYTES * 2**20
_TOO_LARGE = f"The workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB, which is the limit."
_DAMAGED = "The workbook is damaged, or protected by a password. Save it again, or as CSV."
_FILLED_CELL = re.compile(
    rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,7})(\d{1,10})[^<>]*+(?<!/)>"""
)
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,10})""")
_SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")
_LONG_TEXT = _UNPACKED_BYTES // MAX_CELLS  # shorter ones cannot add up to the limit

Rows = Iterable[Sequence[object]]


def read_xlsx(data: bytes, options: Options) -> Grid:
    try:
        _measure(zipfile.ZipFile(io.BytesIO(data)))
        with calamine.load_workbook(io.BytesIO(data)) as book:

            def rows(name: str) -> Rows:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.end is None:
                    return []
                check_extent(sheet.end[0] + 1, sheet.width)
                return sheet.iter_rows()

            visible = calamine.SheetVisibleEnum.Visible
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            return _choose_sheet(names, rows, options)
    # zipfile reports encryption and unknown packing methods as RuntimeError.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, calamine.CalamineError):
        raise InputError(_DAMAGED) from None


def read_xls(data: bytes, options: Options) -> Grid:
    """By xlrd: calamine would lay out every sheet in full before it could be measured."""

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(name: str) -> Rows:
        sheet = book.sheet_by_name(name)
        book.unload_sheet(name)
        check_extent(sheet.nrows, sheet.ncols)
        return () if sheet.visibility else ([*map(value, row)] for row in sheet.get_rows())

    try:
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), on_demand=True, ragged_rows=True
        )
        return _choose_sheet(book.sheet_names(), rows, options)
    except InputError:
        raise
    except Exception:  # xlrd has no one error for a damaged file
        raise InputError(_DAMAGED) from None


def _measure(archive: zipfile.ZipFile) -> None:
    """calamine fills the whole rectangle around a sheet's cells, and copies text at each use."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("This archive is not an .xlsx workbook. Save the table as .xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
        raise InputError(_TOO_LARGE)
    lengths: list[int] = []
    uses: Counter[bytes] = Counter()
    members = sorted(archive.infolist(), key=lambda member: not _holds_shared_text(member))
    for member in members:
        if _holds_shared_text(member):
            texts = _SHARED_TEXT_START.split(b"".join(_unpack(archive, member)), MAX_CELLS)
            lengths = [len(text) for text in texts[1:]]
            continue
        has_long_text = max(lengths, default=0) > _LONG_TEXT
        last_row = last_column = 0
        for piece in _unpack(archive, member):
            if cells := _FILLED_CELL.findall(piece):
                letters, digits = map(set, zip(*cells, strict=True))
                last_row = max(last_row, *map(int, digits))
                last_column = max(last_column, *map(_column_number, letters))
                check_extent(last_row, last_column)
            if has_long_text:
                uses.update(_SHARED_TEXT_USE.findall(piece))
    used = ((int(index), count) for index, count in uses.items())
    if sum(lengths[i] * count for i, count in used if i < len(lengths)) > _UNPACKED_BYTES:
        raise InputError(_TOO_LARGE)


def _holds_shared_text(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith("sharedstrings.xml")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content, in pieces that end with a row."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(_DAMAGED)
    probe = copy.copy(member)
    probe.file_size += 1  # so that a member larger than it declares is seen to be
    size, rest = 0, b""
    with archive.open(probe) as stream:
        while block := stream.read(2**20):
            size += len(block)
            rows, end, after = block.rpartition(b"row>")
            if end or len(rest) > 2**22:
                yield rest + rows + end
                rest = b""
            rest += after
    if size > member.file_size:
        raise InputError(_DAMAGED)
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def _choose_sheet(names: list[str], rows: Callable[[str], Rows], options: Options) -> Grid:
    if "sheet" in options:
        check_choice("sheet", options["sheet"], names)
    elif len(names) > 1:
        names = [name for name in names if any(map(any, rows(name)))]
        if len(names) > 1:
            choices = {f"Sheet {name}": Options(sheet=name) for name in names}
            raise AmbiguousTableError(f"The workbook has {len(names)} sheets with data.", choices)
    if not names:
        raise InputError("The workbook is empty.")
    name = options.get("sheet", names[0])
    return Grid(_columns(rows(name)), sheet=name, sheets=tuple(names))


def _columns(rows: Rows) -> list[pa.Array]:
    """Convert a block of rows at a time, since Python's strings are several times Arrow's size."""
    blocks: list[list[pa.Array]] = []
    remaining, size = iter(rows), 0
    while block := list(islice(remaining, 500)):
        blocks.append([])
        for cells in zip_longest(*block, [""], fillvalue=""):
            blocks[-1].append(pa.array([_as_text(cell) for cell in cells[:-1]], pa.string()))
            size += blocks[-1][-1].nbytes
            if size > _UNPACKED_BYTES:
                raise InputError(_TOO_LARGE)
    return [
        pa.concat_arrays([b[i] if i < len(b) else pa.repeat("", len(b[0])) for b in blocks])
        for i in range(max(map(len, blocks), default=0))
    ]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 ≠ 1,234
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return unicodedata.normalize("NFC", str(cell).strip())
