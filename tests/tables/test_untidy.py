"""One small file of each kind that is easily misread, and relatives of each."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from pandas.testing import assert_frame_equal

import core

FILES = Path(__file__).with_name("files")
NAN = np.nan
SITES = {"Site": [*"ABCDE"], "Surface": [12.5, 20, 31.5, 40, 46]}
SITES["Dépense"] = [100, 150, 210, 260, 280]
MONTHS = pd.date_range("2020-01", periods=24, freq="MS")


def inspect(source, **options):
    return core.inspect_table(source.encode() if isinstance(source, str) else source, **options)


def assert_holds(table, expected):
    frame = table.frame.reset_index(drop=True)
    assert_frame_equal(frame, pd.DataFrame(expected), check_dtype=False)


def answers(source):
    """The table that each answer to the file's question leads to."""
    with pytest.raises(core.AmbiguousTableError) as question:
        inspect(source)
    tables = {}
    for answer, options in question.value.choices.items():
        try:
            tables[answer] = inspect(source, **options)
        except core.AmbiguousTableError:
            continue
    return tables


@pytest.mark.parametrize(
    ("name", "expected", "left_out"),
    [
        ("spaces_two_columns.txt", {"age": [10, 11, 12, 13], "height": [138, 144, 149, 156]}, []),
        ("spaces_under_prose.dat", {"y": [9.1, 7.4, 6.2], "x": [1, 2, 3]}, [1, 2]),
        (
            "r_row_names.tsv",
            {"row names": [*"123"], "dose": [0.5, 1.5, 2.5], "growth": [2.1, 3.4, 3.9]},
            [],
        ),
        ("long_comments.csv", {"t": [1, 2, 3], "v": [0.5, 0.9, 1.4]}, [*range(1, 10)]),
        ("summary_row.csv", SITES, [7]),
        ("two_summary_rows.csv", SITES, [7, 8]),
        ("notes_below.csv", {"hour": range(1, 9), "sun": np.arange(8) + 0.5}, [11, 13]),
        (
            "series_with_metadata.csv",
            {"Titre": MONTHS[:11:-1], "Ventes de vélos": 102.25 - np.arange(12), "Etat": "A"},
            [2, 3, 4],
        ),
        (
            "compound_units.csv",
            {"Pièces": [2, 3, 4], "Prix": [94.5, 140, 188.2], "Loyer": [11, 10.5, 9.8]},
            [],
        ),
    ],
)
def test_files(name, expected, left_out):
    assert_holds(table := inspect(FILES / name), expected)
    assert list(table.left_out) == left_out


def test_files_that_pandas_reads_when_told_how():
    path = FILES / "spaces_no_names.data"
    assert np.array_equal(inspect(path).frame, np.loadtxt(path))
    path = FILES / "statistical_missing.tsv"
    assert_holds(inspect(path), pd.read_table(path, na_values=["***", ":", "..", "."]))
    for name, column, form in [
        ("year_month.csv", "month", "%Y-%m"),
        ("am_pm.csv", "time", "%m/%d/%y %I:%M:%S %p"),
        ("late_dates.csv", "checked", "ISO8601"),
    ]:
        expected = pd.read_csv(FILES / name, parse_dates=[column], date_format=form)
        assert_holds(table := inspect(FILES / name), expected)
        assert table.columns.loc[column, "type"] == "date"


def test_a_time_of_day_is_an_input_and_units_are_remembered():
    examples = core.table_examples(core.read_table(FILES / "clock.csv"), ["clock"], "light")
    assert np.allclose(np.diff(examples.iloc[:, 0]), examples.iloc[1, 0] - examples.iloc[0, 0])
    assert core.read_table(FILES / "clock.csv")["clock"][1] == pd.Timedelta(minutes=90)
    units = core.read_table(FILES / "compound_units.csv").attrs["units"]
    assert units == {"Prix": "k€", "Loyer": "€/m²"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("split_decimals.csv", "under empty names. If decimal commas"), ("plants.arff", "ARFF")],
)
def test_files_that_are_refused(name, message):
    with pytest.raises(core.InputError, match=message) as refusal:
        inspect(FILES / name)
    assert not isinstance(refusal.value, core.AmbiguousTableError)


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        (
            FILES / "words_in_first_row.csv",
            "Count such cells as missing",
            {"Copie": [*"ABCDE"], "Contrôle": [NAN, 12.5, 9, 15, 7.5]}
            | {"Examen": [NAN, 11, 10.5, 16, 8]},
        ),
        (
            FILES / "one_name_short.csv",
            "Keep them, in columns with no name",
            {"year": [2001, 2002, 2003], "level": [3.5, 3.9, 4.4], "column 3": -1},
        ),
        (
            "x,y\n7,1,0.5\n9,2,1.5",
            "The first column labels the rows",
            {"row names": [*"79"], "x": [1, 2], "y": [0.5, 1.5]},
        ),
        ("a,b\n1,2\n3,4,5\n6,7", "Leave out these rows", {"a": [1, 6], "b": [2, 7]}),
        ("a;b\n1;2\n3;4\n\nc;d\n5;6", "The data ends at row 3", {"a": [1, 3], "b": [2, 4]}),
        ("a;b\nid;12\n1;2\n3;4", "The data starts at row 3", {"a": [1, 3], "b": [2, 4]}),
        ("Site;Lyon\nn;v\nA;1\nB;2", "Row 2 holds the names", {"n": [*"AB"], "v": [1, 2]}),
        ("Run;3\n1;2\n3;4", "Row 1 is a title", {"column 1": [1, 3], "column 2": [2, 4]}),
    ],
)
def test_a_question_has_the_right_answer_among_its_choices(source, answer, expected):
    assert_holds(answers(source)[answer], expected)


XY = {"x": [1, 2, 3], "y": [0.5, 1.5, 4]}


@pytest.mark.parametrize(
    "text",
    [
        "x\t\ty\n1\t\t0.5\n2\t1.5\n3\t\t\t4",
        "   x     y  \n   1   0.5  \n   2   1.5\n   3     4\n",
        "x y\n1 0,5\n2 1,5\n3 4,0",
        "# x y\n1 0.5\n2 1.5\n3 4",
        "# Made today, by me\n#x y\n1 0.5\n2 1.5\n# paused\n3 4",
        "# x,y\n1,0.5\n2,1.5\n3,4",
        "% a note\nx,y\n# units: none\n1,0.5\n#9,9\n2,1.5\n3,4\n# end",
        "Name:  Trial\nData:  2 Variables (y = speed)\n  3 Observations\n\n  b1 =  500  250  2.3\n"
        "Degrees of Freedom:  12\n\nData:   x     y\n  1E0  0.5E0\n  2E0  1.5E0\n  3E0  4E0",
        "x y\n1 0.5\n2 1.5\n3 4\nMeasured by the club",
        "Operator;Bob\nSite;Lyon\nx;y\n1;0,5\n2;1,5\n3;4",
        "x;y\n(seconds);[m]\n1;0,5\n2;1,5\n3;4\nSource : labo",
        "x;y\ns;m/s\n1;0,5\n2;1,5\n3;4\n\nGarden club;2019",
        'x,y\n1,0.5\n2,1.5\n3,4\n"Measured twice, at noon",',
        "x,y\n1,0.5\n2,1.5\n3,4\nSumme,6\nMittelwert,2\nAnzahl,3",
        "x;y\n1 day;$0.50\n2 days;$1.50\n3 days;$4.00",
        "x;y\n1kg;0,5 mg/100g\n2kg;1,5 mg/100g\n3kg;4 mg/100g",
        "x;y\nEUR 1;0,5 m2\nEUR 2;1,5 m2\nEUR 3;4 m2",
    ],
)
def test_other_ways_to_write_one_table(text):
    assert_holds(inspect(text), XY)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '18.0   8   ?\t"ford torino"\n15.0   6   165.0\t"vw, 1"\n9.0   4   70.0\t"fiat"',
            {"column 1": [18, 15, 9], "column 2": [8, 6, 4], "column 3": [NAN, 165, 70]}
            | {"column 4": ["ford torino", "vw, 1", "fiat"]},
        ),
        ('"g" "y"\n"a" "u v" 1\n"b" NA 2', {"row names": [*"ab"], "g": ["u v", NAN], "y": [1, 2]}),
        (
            "room name\tn\nRoom 101\t3\nRoom 102\t4",
            {"room name": ["Room 101", "Room 102"], "n": [3, 4]},
        ),
        ("tel\tn\n01 23 45\t3\n04 56 78\t4", {"tel": ["01 23 45", "04 56 78"], "n": [3, 4]}),
        ("g y\nu no\nv yes", {"g": [*"uv"], "y": ["no", "yes"]}),
        ("price\n1 200\n980\n3 400", {"price": [1200, 980, 3400]}),
        ("a b c\n1 2 3\n4 6\n7 8 9", {"a": [1, 7], "b": [2, 8], "c": [3, 9]}),
        (",0,1\n0,2.5,3\n1,4,9", {"column 1": [0, 1], "0": [2.5, 4], "1": [3, 9]}),
        (",y\n0,2.5\n1,4", {"column 1": [0, 1], "y": [2.5, 4]}),
        ("g,v\nJunior-12,5\nNovice-14,7", {"g": ["Junior-12", "Novice-14"], "v": [5, 7]}),
        ("#,name\n1,a\n2,b", {"#": [1, 2], "name": [*"ab"]}),
        ("# of rooms,p\n1,5\n2,7", {"# of rooms": [1, 2], "p": [5, 7]}),
        ("id,v\n#1,5\n#2,7", {"id": ["#1", "#2"], "v": [5, 7]}),
        ("class,v\n3A,5\n3B,7\n4A,1", {"class": ["3A", "3B", "4A"], "v": [5, 7, 1]}),
        ("n,v\nAda,5\nBob,7\nEve,3\nMax,6", {"n": ["Ada", "Bob", "Eve", "Max"], "v": [5, 7, 3, 6]}),
        ("x,y\n1,(2.5)\n2,-3.5\n3,+4.5", {"x": [1, 2, 3], "y": [-2.5, -3.5, 4.5]}),
    ],
)
def test_look_alikes(text, expected):
    assert_holds(inspect(text), expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("01/2020|12/2021", ["2020-01", "2021-12"]),
        ("2020M01|2021M12", ["2020-01", "2021-12"]),
        ("2020-Q1|2021-Q4", ["2020-01", "2021-10"]),
        ("Jan 2020|June 2021", ["2020-01", "2021-06"]),
        ("févr.-20|août-21", ["2020-02", "2021-08"]),
        ("3 juillet 2020|1 décembre 1999", ["2020-07-03", "1999-12-01"]),
        ("Mar 5, 2024 12:05 AM|May 15, 2024 12:05 PM", ["2024-03-05 00:05", "2024-05-15 12:05"]),
        ("2024-01-02|2024-01-02T10:00:00.25+02:00", ["2024-01-02", "2024-01-02 08:00:00.25"]),
        ("8:05|23:59:30", ["8h5min", "23h59min30s"]),
        ("12:30 am|3:00 PM", ["30min", "15h"]),
        ("8h30|14h05", ["8h30min", "14h5min"]),
        ("36:10:00|-0:00:01,5", ["36h10min", "-1.5s"]),
        ("59:30|1:02:03", ["59min30s", "1h2min3s"]),
        ("1:02.5|0:59.25", ["62.5s", "59.25s"]),
        ("0 days 02:00:00|2 days 00:00:01", ["2h", "48h1s"]),
    ],
)
def test_dates_and_times(cells, expected):
    column = inspect("t;n\n" + "".join(f"{cell};1\n" for cell in cells.split("|"))).frame["t"]
    assert list(column) == [*map(pd.Timestamp if "-" in expected[0] else pd.Timedelta, expected)]


@pytest.mark.parametrize(
    "names",
    [
        "January February March April May June July August September October November December",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    ],
)
def test_every_month_by_name(names):
    table = inspect("t;n\n" + "".join(f"{name} 2020;1\n" for name in names.split()))
    assert list(table.frame["t"]) == list(MONTHS[:12])


def test_a_note_offers_the_other_readings():
    text = "d;n\n2024-01-01;1\n2024-02-30;2\n2024-03-01;5"
    (note,) = inspect(text).notes
    mended = inspect(text, **note.choices["Count such cells as missing"])
    assert list(mended.frame["d"].isna()) == [False, True, False]


@pytest.mark.parametrize("gap", " ;")
def test_a_long_run_of_rows_with_words_leaves_the_names_in_place(gap):
    text = "n x y\n" + "1 2 abs\n" * 1500 + "3 4 5\n" * 2000
    table = inspect(text.replace(" ", gap), stray="missing")
    assert list(table.frame.count().items()) == [("n", 3500), ("x", 3500), ("y", 2000)]


def test_pointing_at_rows():
    text = "1;2\nx;y\n9;9\n1;0,5\n2;1,5\n3;4\n7;7\nand;so;on"
    table = inspect(text, header_row=2, first_row=4, last_row=6)
    assert_holds(table, XY)
    assert list(table.left_out) == [1, 3, 7, 8]
    assert len(inspect(FILES / "summary_row.csv", last_row=7).frame) == 6
    for options in (
        {"header_row": 4, "first_row": 3},
        {"first_row": 5, "last_row": 4},
        {"last_row": 99},
    ):
        with pytest.raises(core.InputError, match="row"):
            inspect(text, **options)


def random_table(seed, rows, columns):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(rng.uniform(2, 7, columns), 0.6, (rows, columns)).round(2)
    return pd.DataFrame(values, [f"site {i}" for i in range(rows)], [*"abcdef"][:columns])


SIZES = {
    "seed": some.integers(0, 999),
    "rows": some.integers(5, 60),
    "columns": some.integers(2, 6),
}
QUICK = settings(max_examples=40, derandomize=True, deadline=None)


@QUICK
@given(**SIZES, kinds=some.lists(some.sampled_from(["sum", "mean"]), min_size=1, unique=True))
def test_summaries_are_found_whatever_their_labels(seed, rows, columns, kinds):
    data = random_table(seed, rows, columns)
    foot = data.agg([*kinds, "std", "count"][: len(kinds) + seed % 3]).round(2)
    foot.index = ["合計", "Átlag", "Szórás", "Darab"][: len(foot)]
    assert len(inspect(pd.concat([data, foot]).to_csv(index_label="site")).frame) == rows
    assert len(inspect(data.to_csv(index_label="site")).frame) == rows


@QUICK
@given(**SIZES, form=some.sampled_from(["%.18e", "%12.2f", "%g"]), gap=some.sampled_from(" \t,"))
def test_whatever_numpy_saves(seed, rows, columns, form, gap):
    data, file = random_table(seed, rows, columns) - 50, io.BytesIO()
    np.savetxt(file, data, form, gap, header="A trial, of 2\n" + gap.join(data), footer="the end")
    expected = np.loadtxt(io.BytesIO(file.getvalue()), delimiter="," if gap == "," else None)
    assert_holds(inspect(file.getvalue()), pd.DataFrame(expected, columns=data.columns))


@QUICK
@given(
    some.lists(some.datetimes(pd.Timestamp("1969"), pd.Timestamp("2068")), min_size=1, max_size=9),
    some.sampled_from(["%Y-%m-%dT%H:%M:%S.%f", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%B %Y"]),
)
def test_dates_agree_with_strptime(moments, form):
    cells = [moment.strftime(form) for moment in (pd.Timestamp("2001-12-25"), *moments)]
    table = inspect("t;n\n" + "".join(f"{cell};1\n" for cell in cells))
    assert list(table.frame["t"]) == list(pd.to_datetime(cells, format=form))
