"""CSV files for spreadsheets: a user's own table with columns added, and the pages' tables."""

import numpy as np
import pandas as pd
import pytest

import core
from core.plots.exports import frame_to_csv, to_csv
from core.plots.own_table import as_it_came
from core.tables.reader import read_grid


def with_predictions(text, **options):
    """The file again, with a prediction for every row but the first."""
    table = core.inspect_table(text.encode(), **options)
    added = pd.DataFrame({"p": -0.25}, table.frame.index[1:])
    return as_it_came(table, read_grid(text.encode(), options), added).decode("utf-8-sig")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Essai\n\nid;jour;prix;qui\n007;25/03/2024;-1 200,50 €;"a;b"\n12;01/04/2024;3 €;=1+1',
            'id;jour;prix;qui;p\n007;25/03/2024;-1 200,50 €;"a;b";\n12;01/04/2024;3 €;\'=1+1;-0,25',
        ),
        ("x;y\n1;2.5\n2;NA\nTotal;2.5", "x;y;p\n1;2.5;\n2;NA;-0.25"),
        ("x;y\n1;2\n5", "x;y;p\n1;2;\n5;;-0,25"),
        ("x\ty\n1\t2,5\n4\t3", "x\ty\tp\n1\t2,5\t\n4\t3\t-0,25"),
        ('x,y\n1,"2,5"\n4,3', 'x,y,p\n1,"2,5",\n4,3,"-0,25"'),
        ('x  y\n1  "a b"\n4  c', 'x y p\n1 "a b" NA\n4 c -0.25'),
    ],
)
def test_a_table_comes_back_as_it_was_written(text, expected):
    assert with_predictions(text).splitlines() == expected.splitlines()


def test_a_formula_among_numbers_stays_text():
    assert "'=A1," in with_predictions("x,y\n-1,1\n2,5\n=A1,2\n4,9", stray="missing")


@pytest.mark.parametrize("decimal", ".,")
def test_a_frame_is_read_back_unchanged(decimal):
    frame = pd.DataFrame(
        {
            "id": [123456789012.0, 2, 3],
            "x": [0.1 + 0.2, np.nan, -1e-30],
            "day": pd.to_datetime(["2024-01-02", None, "2024-03-04"]).as_unit("us"),
            "lasted": pd.to_timedelta(["30h", "-1.5s", None]).as_unit("us"),
            "who": ["a, b; c.", None, "v1.2"],
        }
    )
    content = frame_to_csv(frame, decimal)
    pd.testing.assert_frame_equal(core.read_table(content), frame, check_exact=True)
    separator = ";" if decimal == "," else ","
    assert content.decode().splitlines()[1].startswith(f"123456789012{separator}0{decimal}3")


def test_only_numbers_take_the_decimal_comma():
    text = to_csv(["v1.2", "a;b"], [[-1.5e-9, 2]], {}, ",")
    assert text.removeprefix("\ufeff").splitlines() == ['v1.2;"a;b"', "-1,5e-09;2"]


def test_a_study_names_its_penalties_and_the_true_size():
    criteria = {"BIC": "BIC", "mine": core.Penalty(0.3, alpha=0.4)}
    study = core.consistency_study(core.random_teacher(2, 1), 0.4, [30], 2, criteria=criteria)
    rows = study.described_table().drop_duplicates("criterion")
    assert rows[["c", "alpha", "k0"]].to_numpy().tolist() == [[0.5, 0, 2], [0.3, 0.4, 2]]
