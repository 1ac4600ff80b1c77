"""Files as people save them give the clean file's table, or a message that names the cause."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from pandas.testing import assert_frame_equal

import core
from core.tables.examples import SAMPLE_TABLES

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = pd.DataFrame(
    {
        "Ville": ["Nîmes", "L’Haÿ; Val", "Œuilly, Aisne", "Sète"],
        "Durée (s)": [1.5, -2.25, np.nan, 4.0],
        "Coût €": [1234.5, 25000.75, 980.0, 1234567.25],
    }
)


def read(text, **options):
    return core.read_table(text.encode(), **options)


def inspect(text, **options):
    return core.inspect_table(text.encode(), **options)


def saved(frame, separator, decimal=".", thousands="", missing="", line_end="\n", pad=""):
    def spell(cell):
        if isinstance(cell, str):
            return cell
        marks = str.maketrans({".": decimal, "_": thousands})
        return missing if np.isnan(cell) else f"{cell:_}".translate(marks)

    text = io.StringIO()
    rows = ([pad + spell(cell) + pad for cell in row] for row in [frame.columns, *frame.values])
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("name", SAMPLE_TABLES)
def test_clean_files_agree_with_pandas(name):
    path = core.sample_table(name)
    expected = pd.read_csv(path)
    for source in (path, str(path), path.read_bytes(), io.StringIO(path.read_text())):
        assert_frame_equal(core.read_table(source), expected, check_dtype=False)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    separator=some.sampled_from(",;\t|"),
    marks=some.sampled_from([".", ",", ".,", ",.", ", ", ",\u00a0", ".'"]),
    missing=some.sampled_from(["", "NA", "n/a", "#N/A", "NaN", "-", "n.d.", "#DIV/0!"]),
    line_end=some.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    pad=some.sampled_from(["", " ", "\u00a0"]),
    encoding=some.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    title=some.sampled_from(["", "Essai 3, mars 2024", "Relevé; été", "# a, b, c, d, e"]),
    margin=some.booleans(),
)
def test_any_mix_of_habits(separator, marks, missing, line_end, pad, encoding, title, margin):
    frame = CLEAN.assign(**{"": ""})[["", *CLEAN.columns, ""]] if margin else CLEAN
    text = saved(frame, separator, marks[0], marks[1:], missing, line_end, pad)
    text = title + line_end * 2 + text + (separator * 2 + line_end) * 3 * margin
    assert_frame_equal(
        core.inspect_table(text.encode(encoding)).frame.reset_index(drop=True), CLEAN
    )


@settings(max_examples=30, derandomize=True, deadline=None)
@given(some.lists(some.floats(allow_infinity=False, allow_nan=False), min_size=2, max_size=20))
def test_numbers_come_back_to_the_last_bit(values):
    frame = pd.DataFrame({"x": [0.25, *values], "y": [*values, 0.25]})
    assert_frame_equal(read(frame.to_csv(index=False)), frame, check_exact=True)
    assert_frame_equal(
        read(frame.to_csv(index=False, sep=";", decimal=",")), frame, check_exact=True
    )


@settings(max_examples=200, derandomize=True, deadline=None)
@given(some.lists(some.sampled_from([*'10,.;\t\n\n\r "-eé%/(', "NA", "Total", "2024-01-02"])))
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        table = inspect("".join(pieces))
    except core.InputError as error:
        assert str(error).endswith(".")
    else:
        assert table.frame.size and table.frame.columns.is_unique


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("name", ["é", "Âge", "Prix €", "œufs", "µm", "l’été", "°C", "Ça"])
def test_short_french_files(name, encoding):
    assert core.read_table(f"{name};n\r\n1,5;2\r\n".encode(encoding)).columns[0] == name


def test_an_accent_far_down_a_file_and_a_stated_encoding():
    text = "a;b\n" + "x;1\n" * 100_000 + "é;2\n"
    assert core.read_table(text.encode("cp1252"))["a"].iloc[-1] == "é"
    assert core.read_table("é;b\n1;2".encode("mac_roman"), encoding="mac_roman").columns[0] == "é"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5;2,5\n3,5;4,5", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("1,\n3,4\n5,6", {"column 1": [1, 3, 5], "column 2": [np.nan, 4, 6]}),
        ("x\n1,5\n2\n3,25", {"x": [1.5, 2, 3.25]}),
        ("x\n1,5\nNA\n3,25", {"x": [1.5, np.nan, 3.25]}),
        ("a,a,,a (2)\n1,2,3,4", {"a": [1], "a (3)": [2], "column 3": [3], "a (2)": [4]}),
        ("g,y\nm,\nf,2\nm,3", {"g": ["m", "f", "m"], "y": [np.nan, 2, 3]}),
        ("sep=;\nx;y\n1;2", {"x": [1], "y": [2]}),
        ("Ville;2019;2020\nA;3;4\nB;5;6", {"Ville": ["A", "B"], "2019": [3, 5], "2020": [4, 6]}),
        ('x, "a, b"\n1, "c"\n2, "d, e"', {"x": [1, 2], "a, b": ["c", "d, e"]}),
        ('"Durée\n(s)";b\n1;"l\nm"\n', {"Durée (s)": [1], "b": ["l\nm"]}),
        ("a,b\nx,y\nNone,NA", {"a": ["x", "None"], "b": ["y", np.nan]}),
        ("p;t\n1 234,567;15 %\n2 000,125;2,5 %", {"p": [1234.567, 2000.125], "t": [0.15, 0.025]}),
        ("p;m\n12,50 €;3 kg\n-1,00 €;4,5 kg", {"p": [12.5, -1], "m": [3, 4.5]}),
        ("x,y\n1,−2.5\n2,(3.5)\n3,4.5-", {"x": [1, 2, 3], "y": [-2.5, -3.5, -4.5]}),
        ("x,y\n1.234,1\n2.345,2", {"x": [1.234, 2.345], "y": [1, 2]}),
        ('x,y\n"1,234",0.5\n"2,345",2', {"x": [1234, 2345], "y": [0.5, 2]}),
        ("x;y\n1.234;0,5\n2.345;2", {"x": [1234, 2345], "y": [0.5, 2]}),
        ("cp,n\n01200,1\n75005,2", {"cp": ["01200", "75005"], "n": [1, 2]}),
        ("id,n\n9007199254740993,1\n5,2", {"id": ["9007199254740993", "5"], "n": [1, 2]}),
        (
            "t,n\npetite,1\nmoyenne,2\nmoyenne,3",
            {"t": ["petite", *["moyenne"] * 2], "n": [1, 2, 3]},
        ),
        ("<b>x</b>,$a$,=1+1\n1,2,3", {"<b>x</b>": [1], "$a$": [2], "=1+1": [3]}),
    ],
)
def test_reading(text, expected):
    assert_frame_equal(read(text), pd.DataFrame(expected), check_dtype=False)


@pytest.mark.parametrize("text", ['x,y\n"1,234",1\n950,2', "x\ty\n1,234\t1\n950\t2"])
def test_a_comma_that_could_mark_thousands_is_a_question(text):
    with pytest.raises(
        core.AmbiguousTableError, match=r"“x” has “1,234” in row 2.*decimal="
    ) as error:
        read(text)
    answers = [read(text, **options)["x"][0] for options in error.value.choices.values()]
    assert answers == [1.234, 1234]


def test_semicolons_suggest_a_decimal_comma():
    with pytest.warns(core.TableWarning, match="read as the decimal mark"):
        assert read("x;y\n1,234;1")["x"][0] == 1.234
    with pytest.raises(core.AmbiguousTableError, match="decimals or thousands"):
        read("x;y\n1.234;1")


@pytest.mark.parametrize("word", ["abc", "inf", "1e999", "3,5"])
@pytest.mark.parametrize("position", [0, 1, 150, 299])
@pytest.mark.parametrize("other", ["7", "Bob"])
def test_one_stray_word_is_reported_with_its_row(word, position, other):
    lines = [f"{other};{word if i == position else i + 0.5}" for i in range(300)]
    text = "\n".join(["Title", "", "a;b", *lines])
    with pytest.raises(core.AmbiguousTableError, match=f"“b” has “{word}” in row {position + 4},"):
        read(text)
    assert list(np.flatnonzero(read(text, stray="missing")["b"].isna())) == [position]
    assert read(text, text_columns=["b"])["b"][position] == word


def test_what_is_left_out_is_listed_by_row():
    text = "Essai\n\nt;v\n(s);(m/s)\n1;2,5\n\n3;\nTotal;2,5\n\nSource : labo\n"
    table = inspect(text)
    assert table.header_row == 3 and list(table.frame.index) == [5, 7]
    assert list(table.left_out) == [1, 4, 8, 10]
    assert table.columns.to_dict("list") == {"type": ["number"] * 2, "missing": [0, 1]}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read(text)
    assert sorted(int(str(w.message).split()[3]) for w in caught) == [4, 8, 10]


def test_options_override_what_is_found():
    assert list(read("n,v\nShell,1\nTotal,2", keep_footer=True)["n"]) == ["Shell", "Total"]
    assert list(read("0,1\n5,6", header_row=1).columns) == ["0", "1"]
    assert read("a,b\nc,d", header_row=0).shape == (2, 2)
    assert list(read("m,v\n01,1\n02,2", number_columns=["m"])["m"]) == [1, 2]
    assert list(read("1,5\n2,5", separator=";")["column 1"]) == [1.5, 2.5]


def test_short_rows_and_mostly_worded_columns_are_reported():
    with pytest.warns(core.TableWarning, match="Too few cells in row 3"):
        assert read("a,b,c\n1,2,3\n4,5\n6,7,8")["c"].isna().tolist() == [False, True, False]
    with pytest.warns(core.TableWarning, match="“7” in row 4, but mostly words"):
        assert list(read("a,b\nx,1\ny,2\n7,3\nz,4\nw,5")["a"]) == ["x", "y", "7", "z", "w"]


@pytest.mark.parametrize(
    "pattern", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d %b %Y"]
)
def test_dates(pattern):
    dates = pd.Series(pd.to_datetime(["2024-01-02", None, "2024-03-25"]), name="d").dt.as_unit("us")
    text = pd.DataFrame({"d": dates, "n": [1, 2, 3]}).to_csv(index=False, date_format=pattern)
    pd.testing.assert_series_equal(read(text)["d"], dates)


def test_doubtful_dates_stay_text():
    text = "d;n\n01/02/2024;1\n03/04/2024;2"
    with pytest.warns(core.TableWarning, match="whether the day comes first"):
        assert read(text)["d"][0] == "01/02/2024"
    assert [read(text, day_first=first)["d"][0].month for first in (True, False)] == [2, 1]
    with pytest.warns(core.TableWarning, match="“2024-02-30” in row 3"):
        read("d;n\n2024-01-01;1\n2024-02-30;2")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "empty"),
        (b" \n;;\n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7", {}, "more cells in row 3"),
        (b"a,b\n1,5,2,5\n3,5,4,5", {}, "more cells in rows 2, 3"),
        (b'a,b\n1,x\n2,"y\n3,z\n4,w', {}, "Row 3 has a quote"),
        (b"1,abc,3\n4,5,6\n7,8,9", {}, "Row 1 mixes words and numbers"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "neither a text table"),
        (b"a\n1", {"decimal": ";"}, "decimal must be"),
        (b"a\n1", {"sep": ";"}, "option must be one of"),
        (b"a\n1", {"header_row": 9}, "header_row"),
        (b"a\n1", {"encoding": "klingon"}, "encoding"),
        (b"a\n1", {"text_columns": ["b"]}, "text_columns"),
        (3, {}, "source must be"),
    ],
)
def test_refusals_name_the_cause(content, options, message):
    with pytest.raises(core.InputError, match=message):
        core.read_table(content, **options)


@pytest.mark.slow
def test_limits():
    assert (
        read("Title\n" + ",".join("abcdefghijklmnopqrst") + ("\n1" + ",1" * 19) * 250_000).size
        == 5e6
    )
    assert len(read("x,y\n" + "1,2\n" * 250_000)) == 250_000
    for text, message in [
        ("x,y\n" + "1,2\n" * 250_001, "250,000 rows"),
        ("x\r" + "1\r" * 5_000_000, "250,000 rows"),
        ("1," * 1_000 + "1", "limit is 1,000"),
        (("1," * 99 + "1\n") * 50_001, "5,000,000 cells"),
        ("1,2\n" * 100_000 + "1," * 900 + "1", "5,000,000 cells"),
        ("x" * (30 * 2**20 + 1), "30 MB"),
    ]:
        with pytest.raises(core.InputError, match=message):
            read(text)


@pytest.mark.slow
def test_rows_keep_their_numbers_far_down_a_large_file():
    lines = [f"{i}.000001,{'x' * 20},1" for i in range(200_000)]
    lines[190_000], lines[195_000] = "", "195000.000001,short"
    table = inspect("\r\n".join(["a,b,c", *lines]))
    assert np.array_equal(table.frame["a"].round() + 2, table.frame.index)
    assert "row 195002" in table.notes[0].text


def test_the_result_can_be_edited():
    frame = read("x,y\n0.5,1\n1.5,2")
    frame.loc[0, "x"] = 9
    assert list(frame["x"]) == [9, 1.5]
