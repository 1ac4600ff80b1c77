"""One sheet of an Excel workbook as a grid, measured before it is unpacked."""

import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

import pyarrow as pa
import python_calamine as calamine
import xlrd

from ..limits import InputError, check_choice
from .cells import Grid
from .limits import MAX_CELLS, MAX_UNPACKED_MEGABYTES, check_extent, check_unpacked
from .options import AmbiguousTableError, Options
from .spellings import END

XLSX_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_DAMAGED = "The workbook is damaged, or protected by a password. Save it again, or as CSV."
_FILLED = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Za-z]{1,7})(\d{1,10})[^<>]*+(?<!/)>""")
_TEXTS = re.compile(r"(?i)sharedstrings\.xml$")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,10})""")
_SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")
_LONG_TEXT = MAX_UNPACKED_MEGABYTES * 2**20 // MAX_CELLS  # shorter ones cannot add up to the limit
_LAST_DAY = 2_957_000  # in the year 9995
_SHOWS_DAY = re.compile(r"(?i)[dy](?![^\[]*\])")

Rows = Iterable[list[object]]


def read_xlsx(data: bytes, options: Options) -> Grid:
    def rows(name: str) -> Rows:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        if not sheet.start or not sheet.end:
            return []
        check_extent(sheet.end[0] + 1, sheet.width)
        merges = [(a[0], b[0], a[1] - sheet.start[1]) for a, b in sheet.merged_cell_ranges]
        return _unmerged(sheet.iter_rows(), merges)  # type: ignore[arg-type]

    try:
        _measure(zipfile.ZipFile(io.BytesIO(data)))
        with calamine.load_workbook(io.BytesIO(data)) as book:
            visible = calamine.SheetVisibleEnum.Visible
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            return _choose_sheet(names, rows, options)
    except OverflowError:
        raise InputError("A cell formatted as a duration holds millions of years.") from None
    # zipfile reports encryption and unknown packing methods as RuntimeError.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, calamine.CalamineError):
        raise InputError(_DAMAGED) from None


def read_xls(data: bytes, options: Options) -> Grid:
    """By xlrd: calamine would lay out every sheet in full before it could be measured."""

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and abs(cell.value) < _LAST_DAY:
            style = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
            if not _SHOWS_DAY.search(style):
                return datetime.timedelta(seconds=round(cell.value * 86_400, 3))
            if cell.value >= 0:
                return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(name: str) -> Rows:
        sheet = book.sheet_by_name(name)
        book.unload_sheet(name)
        cells = ([*map(value, row)] for row in sheet.get_rows())
        merges = [(top, end - 1, left) for top, end, left, _ in sheet.merged_cells]
        return () if sheet.visibility else _unmerged(cells, merges)

    try:
        how = dict.fromkeys(("formatting_info", "on_demand", "ragged_rows"), True)
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **how)
        return _choose_sheet(book.sheet_names(), rows, options)
    except InputError:
        raise
    except Exception:  # xlrd has no one error for a damaged file
        raise InputError(_DAMAGED) from None


def _unmerged(rows: Rows, merges: list[tuple[int, int, int]]) -> Rows:
    """A merged cell (first row, last row, first column) gives its value to each of its rows."""
    waiting, running = sorted(merges, reverse=True), dict[int, tuple[int, object]]()
    for index, row in enumerate(rows):
        while waiting and waiting[-1][0] <= index:
            _, last, column = waiting.pop()
            running[column] = last, row[column] if 0 <= column < len(row) else ""
        for column, (last, value) in running.items():
            if index <= last and 0 <= column < len(row):
                row[column] = value
        yield row


def _measure(archive: zipfile.ZipFile) -> None:
    """calamine fills the whole rectangle around a sheet's cells, and copies text at each use."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("This archive is not an .xlsx workbook. Save the table as .xlsx or CSV.")
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    lengths, uses = list[int](), Counter[int]()
    for member in sorted(archive.infolist(), key=lambda member: not _TEXTS.search(member.filename)):
        size = member.file_size = member.file_size + 1  # to see a member larger than it declares
        is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not is_plain or len(xml := archive.open(member).read(size)) == size:
            raise InputError(_DAMAGED)
        if _TEXTS.search(member.filename):
            lengths = [len(text) for text in _SHARED_TEXT_START.split(xml, MAX_CELLS)[1:]]
        cells, rows, columns = _FILLED.finditer(xml), 0, 0
        while block := [cell.groups() for cell in islice(cells, 10_000)]:
            letters, digits = map(set, zip(*block, strict=True))
            rows, columns = max(rows, *map(int, digits)), max(columns, *map(_number, letters))
            check_extent(rows, columns)
        if max(lengths, default=0) > _LONG_TEXT:
            uses.update(int(use[1]) for use in _SHARED_TEXT_USE.finditer(xml))
    check_unpacked(sum(lengths[i] * count for i, count in uses.items() if i < len(lengths)))


def _number(letters: bytes) -> int:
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
    blocks, remaining, size = [pa.array([], pa.string())], iter(rows(name)), 0
    while block := list(islice(remaining, 100)):  # Python's strings are far larger than Arrow's
        blocks.append(pa.array([text for row in block for text in (*map(_as_text, row), END)]))
        size = check_unpacked(size + blocks[-1].nbytes)
    grid = Grid(pa.concat_arrays(blocks))
    grid.sheet, grid.sheets = name, tuple(names)
    return grid


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 ≠ 1,234
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours:02}{str(rest)[1:]}"
    return str(cell).replace(END, "").removesuffix(" 00:00:00")  # a date needs no midnight
