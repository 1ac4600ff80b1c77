"""Files that LibreOffice really writes are read, and it opens the downloads in columns."""

import datetime
import io
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

import core
from core.plots.exports import frame_to_csv
from core.plots.own_table import as_it_came
from core.tables.reader import read_grid

pytestmark = [
    pytest.mark.outside,
    pytest.mark.skipif(not shutil.which("soffice"), reason="Install libreoffice-calc."),
]

LOCALES = {"en-US": (",", "."), "fr-FR": (";", ",")}
PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop></item></oor:items>"""
DAYS = pd.to_datetime(["2024-01-15", "2024-02-03", "2024-08-25", "2024-12-09"])
# Each column's values, and a number format that the locale spells in its own way.
COLUMNS = {
    "Région": (["Nord", "Nord", "Île; Sud", "Est"], "General"),
    "Code": (["007", "012", "100", "035"], "@"),
    "Jour": (DAYS, "mm-dd-yy"),
    "Mois": (DAYS.to_period("M").to_timestamp(), "mmm\\-yy"),
    "Heure": (pd.to_timedelta(["8h5min", "12h30min", "15h", "23h59min"]), "h:mm AM/PM"),
    "Durée": (pd.to_timedelta(["36h10min", "45s", "2h", "100h"]), "[h]:mm:ss"),
    "Coût": ([1234.5, -25000.75, 980, 1234567.25], '#,##0.00\\ "€"'),
    "Part": ([0.125, 0.5, 0.075, 0.3], "0.0%"),
    "Dose": ([1.5, 0.001234, None, 4], "General"),
}
EXPECTED = pd.DataFrame({name: values for name, (values, _) in COLUMNS.items()})


@pytest.fixture(scope="module", params=LOCALES)
def office(request, tmp_path_factory):
    """The locale's separator and decimal mark, and a function that opens and saves a file."""
    folder = tmp_path_factory.mktemp("office")
    (folder / "user").mkdir()
    (folder / "user" / "registrymodifications.xcu").write_text(PROFILE.format(request.param))
    separator, decimal = LOCALES[request.param]
    text_filter = f"Text - txt - csv (StarCalc):{ord(separator)},34,76"

    def convert(content, opened_as, saved_as):
        (source := folder / f"table.{opened_as}").write_bytes(content)
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--headless"]
        command += [f"--infilter={text_filter}"] if opened_as == "csv" else []
        command += [
            "--convert-to",
            f"csv:{text_filter},1,,0,false,true,true" if saved_as == "csv" else saved_as,
        ]
        subprocess.run([*command, "--outdir", folder / "out", source], check=True, timeout=120)
        return (folder / "out" / f"table.{saved_as}").read_bytes()

    return separator, decimal, convert


def workbook():
    """With a title, a merged cell, and a last row of formulas."""
    sheet, file = openpyxl.Workbook().active, io.BytesIO()
    for row in (["Relevé"], [], list(COLUMNS)):
        sheet.append(row)
    for column, (values, style) in enumerate(COLUMNS.values(), 1):
        for row, value in enumerate(values, 4):
            sheet.cell(row, column, value).number_format = style
    sheet["A8"], sheet["G8"], sheet["H8"] = "Ensemble", "=SUM(G4:G7)", "=SUM(H4:H7)"
    sheet["G8"].number_format, sheet["H8"].number_format = COLUMNS["Coût"][1], "0.0%"
    sheet.merge_cells("A4:A5")
    sheet.parent.save(file)
    return file.getvalue()


def opened(convert, content):
    sheet = openpyxl.load_workbook(io.BytesIO(convert(content, "csv", "xlsx"))).active
    return {name: list(cells) for name, *cells in sheet.iter_cols(values_only=True)}


@pytest.mark.parametrize("kind", ["csv", "xlsx", "xls"])
def test_what_it_saves_is_read(office, kind):
    separator, decimal, convert = office
    table = core.inspect_table(convert(workbook(), "xlsx", kind))
    expected = EXPECTED.copy()
    if kind == "csv":
        assert (table.separator, table.decimal) == (separator, decimal)
        expected.loc[1, "Région"] = None  # text keeps no trace of a merged cell
    pd.testing.assert_frame_equal(table.frame.reset_index(drop=True), expected, check_dtype=False)
    assert list(table.left_out) == [1, 8]


def test_it_opens_a_download_in_columns_of_the_right_types(office):
    _, decimal, convert = office
    frame = EXPECTED[["Région", "Jour", "Coût", "Dose"]].assign(Note="=1+1")
    columns = opened(convert, frame_to_csv(frame, decimal))
    assert list(columns) == list(frame) and columns["Jour"][0] == datetime.datetime(2024, 1, 15)
    assert [columns[name] for name in ("Région", "Coût", "Dose")] == [
        COLUMNS[name][0] for name in ("Région", "Coût", "Dose")
    ]
    assert columns["Note"][0] == "'=1+1"


def test_it_opens_its_own_file_with_predictions_added(office):
    convert = office[2]
    table = core.inspect_table(content := convert(workbook(), "xlsx", "csv"))
    added = pd.DataFrame({"prediction": [0.5, -1234.25, 1e-7, 3]}, table.frame.index)
    before = opened(convert, content.split(b"\n", 2)[2])
    after = opened(convert, as_it_came(table, read_grid(content, {}), added))
    assert after.pop("prediction") == list(added["prediction"])
    assert after == {name: cells[:4] for name, cells in before.items()}
