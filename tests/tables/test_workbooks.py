"""Excel files, those built to exhaust memory included."""

import datetime
import io
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from pandas.testing import assert_frame_equal

import core

ROWS = [
    ["Relevé de mars"],
    [],
    [None, "Jour", "Durée", "Code", "Saisi"],
    [None, datetime.datetime(2024, 1, 2), 1.234, "007", "1,5"],
    [None, datetime.datetime(2024, 3, 4), None, "120", "2"],
    [None, datetime.datetime(2024, 5, 6), 2.345, "121", "3,25"],
]
EXPECTED = pd.DataFrame(
    {
        "Jour": pd.to_datetime(["2024-01-02", "2024-03-04", "2024-05-06"]).as_unit("us"),
        "Durée": [1.234, np.nan, 2.345],
        "Code": ["007", "120", "121"],
        "Saisi": [1.5, 2, 3.25],
    }
)
SHEET = "xl/worksheets/sheet1.xml"


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xls(**sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    styles = {True: xlwt.easyxf(num_format_str="dd/mm/yyyy"), False: xlwt.Style.default_style}
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell, styles[isinstance(cell, datetime.date)])
    book.save(file)
    return file.getvalue()


def with_rows(rows_xml, **members):
    """A workbook whose sheet holds this XML."""
    original, file = zipfile.ZipFile(io.BytesIO(xlsx(a=[[1]]))), io.BytesIO()
    content = {name: original.read(name) for name in original.namelist()}
    content[SHEET] = f"<worksheet><sheetData>{rows_xml}</sheetData></worksheet>"
    content |= {f"xl/{name}.xml": text for name, text in members.items()}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in content.items():
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls])
def test_a_sheet_reads_like_a_text_file(save):
    content = save(empty=[], mesures=ROWS)
    table = core.inspect_table(content)
    assert (table.sheet, list(table.frame.index)) == ("mesures", [4, 5, 6])
    assert_frame_equal(core.read_table(io.BytesIO(content), decimal=","), EXPECTED)


@pytest.mark.parametrize("save", [xlsx, xls])
def test_several_sheets_are_a_question(save):
    content = save(notes=[["Read me"]], mesures=ROWS)
    with pytest.raises(core.AmbiguousTableError, match=r"sheet='notes'.*sheet='mesures'"):
        core.read_table(content)
    assert_frame_equal(core.read_table(content, sheet="mesures"), EXPECTED)
    with pytest.raises(core.InputError, match="sheet must be one of notes, mesures"):
        core.read_table(content, sheet="other")


@pytest.mark.parametrize("save", [xlsx, xls])
def test_a_stray_word_has_the_sheets_row_number(save):
    with pytest.raises(core.InputError, match="“oops” in row 6"):
        core.read_table(save(a=[[], [], ["x", "y"], [1, 2], [3, 4], [5, "oops"], [7, 8]]))


@pytest.mark.parametrize("save", [xlsx, xls])
def test_damaged_and_empty_workbooks(save):
    with pytest.raises(core.InputError, match="damaged"):
        core.read_table(save(a=ROWS)[:1500])
    with pytest.raises(core.InputError, match="empty"):
        core.read_table(save(a=[]))


def formatted(kind, columns, merge=None):
    """A workbook from B2 on, with a number format and serial numbers for each column's name."""
    file = io.BytesIO()
    book = openpyxl.Workbook() if kind == "xlsx" else xlwt.Workbook()
    sheet = book.active if kind == "xlsx" else book.add_sheet("a")
    for j, (name, (style, values)) in enumerate(columns.items(), 1):
        for i, value in enumerate([name, *values], 1):
            if kind == "xlsx":
                sheet.cell(i + 1, j + 1, value).number_format = style
            elif value is not None:
                sheet.write(i, j, value, xlwt.easyxf(num_format_str=style))
    if merge and kind == "xlsx":
        sheet.merge_cells(start_row=merge[0], end_row=merge[1], start_column=2, end_column=2)
    elif merge:
        sheet.merge(merge[0] - 1, merge[1] - 1, 1, 1)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_times_durations_and_merged_cells(kind):
    columns = {
        "group": ("General", ["a", None, "b"]),
        "month": ("yyyy-mm", [43831, 43862, 43891]),
        "clock": ("h:mm AM/PM", [0, 0.25, 0.75]),
        "lasted": ("[h]:mm:ss", [0.5, 1.5, 100.125]),
    }
    frame = core.read_table(formatted(kind, columns, merge=(3, 4)))
    assert list(frame["group"]) == ["a", "a", "b"]
    assert list(frame["month"]) == list(pd.date_range("2020-01", periods=3, freq="MS"))
    assert list(frame["clock"] / pd.Timedelta(hours=1)) == [0, 6, 18]
    assert list(frame["lasted"] / pd.Timedelta(hours=1)) == [12, 36, 2403]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize("bad", [20240105, -5, 1e300])
def test_one_bad_date_is_reported_with_its_row(kind, bad):
    columns = {"n": ("0", [1, 2, 3, 5]), "day": ("dd/mm/yyyy", [45000, bad, 45002, 45003])}
    content = formatted(kind, columns)
    assert "in row 4, which is not a date" in core.inspect_table(content).notes[0].text
    assert core.read_table(content, stray="missing")["day"].count() == 3


@pytest.mark.parametrize("corner", ["XFD1048576", "Z1048576", "ALL9000", "XFD2"])
def test_a_huge_sparse_range_is_refused_before_it_is_laid_out(corner, monkeypatch):
    monkeypatch.delattr("python_calamine.load_workbook")
    cells = f'<row><c r="A1"><v>1</v></c></row><row><c s="0" r="{corner}"><v>2</v></c></row>'
    with pytest.raises(core.InputError, match="limit"):
        core.read_table(with_rows(cells))


def test_formatting_far_from_the_data_is_harmless():
    cells = '<row><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576" s="0"/></row>'
    assert core.read_table(with_rows(cells)).to_numpy().tolist() == [[1]]


@pytest.mark.slow
def test_a_workbook_that_unpacks_to_something_huge(monkeypatch):
    monkeypatch.delattr("python_calamine.load_workbook")
    bomb = with_rows(" " * 251 * 2**20)
    with pytest.raises(core.InputError, match="unpacks to more than 250 MB"):
        core.read_table(bomb)

    true_size = zipfile.ZipFile(io.BytesIO(bomb)).getinfo(SHEET).file_size
    understated = bomb.replace(struct.pack("<I", true_size), struct.pack("<I", 1000))
    with pytest.raises(core.InputError, match="damaged"):
        core.read_table(understated)

    uses = '<row><c t="s"><v>0</v></c></row>' * 10_000
    repeated = with_rows(uses, sharedStrings=f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
    with pytest.raises(core.InputError, match="unpacks to more than 250 MB"):
        core.read_table(repeated)
