"""Raw columns become the same numbers in any table, and outputs become values again."""

import datetime as dt
import io
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

import core

TABLE = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-02-28", "2024-03-01", "2024-03-02", "2024-03-05"]),
        "kind": ["a", "b", "a", "c"],
        "clock": pd.to_timedelta(["06:00:00", "12:30:00", "18:00:00", "09:15:00"]),
        "dose": [1, -999, 3, 4],
        "y": [0, 2, 30, 400],
    }
)
TABLE.attrs["units"] = {"dose": "mg"}
INPUTS = ["day", "kind", "clock", "dose"]
CODING = core.Coding.of(TABLE.assign(dose=[1, 2, 3, 4]), INPUTS, "y", {"dose": [-999]})


def test_every_kind_is_coded_as_by_hand():
    names = ("day (days since 2024-02-28)", "kind = b", "kind = c", "clock (hours)", "dose")
    assert CODING.input_names == names
    by_hand = [[0, 0, 0, 6, 1], [2, 1, 0, 12.5, np.nan], [3, 0, 0, 18, 3], [6, 0, 1, 9.25, 4]]
    np.testing.assert_array_equal(CODING.encode(TABLE), by_hand)
    assert list(CODING.examples(TABLE).index) == [0, 2, 3]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(some.permutations(list(TABLE)), some.lists(some.integers(0, 3), max_size=5))
def test_a_row_is_coded_alike_in_any_table(columns, rows):
    other = TABLE.iloc[rows][columns].assign(extra="x")
    np.testing.assert_array_equal(CODING.encode(other), CODING.encode(TABLE)[rows])


def test_examples_and_text_are_coded_like_the_raw_table():
    examples = CODING.examples(TABLE)
    np.testing.assert_array_equal(CODING.encode(examples.iloc[:, ::-1]), examples.iloc[:, :-1])
    as_text = pd.read_csv(io.StringIO(TABLE.to_csv()))
    np.testing.assert_array_equal(CODING.encode(as_text), CODING.encode(TABLE))


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (pd.Series([1.5, 2, None], dtype=object), [1.5, 2]),
        (pd.Series([1.5, 2, pd.NA], dtype=object), [1.5, 2]),
        (pd.Series([1, 2, pd.NA], dtype="Int64"), [1, 2]),
        (pd.Series([True, False, None], dtype="boolean"), [1, 0]),
        (pd.Series([Decimal("1.5"), Decimal(2), None]), [1.5, 2]),
        (pd.Series(["b", "a", pd.NA], dtype="string"), [1, 0]),
        (pd.Series(["b", "a", None], dtype=pd.CategoricalDtype(["b", "z", "a"])), [0, 1]),
        (pd.Series([dt.date(2024, 1, 3), dt.date(2024, 1, 1), None]), [2, 0]),
        (pd.Series(pd.to_datetime(["2024-01-03T12:00Z", "2024-01-01T00:00Z", None])), [2.5, 0]),
        (pd.Series(pd.PeriodIndex(["2024-01", "2024-02", None], freq="M")), [0, 31]),
        (pd.Series([dt.time(6, 30), dt.time(18), None]), [6.5, 18]),
        (pd.Series(pd.to_timedelta([9.5, 11, None], unit="s")), [9.5, 11]),
    ],
)
def test_pandas_types_are_understood(values, numbers):
    examples = core.table_examples(pd.DataFrame({"x": values, "y": [1, 2, 3]}), ["x"], "y")
    assert examples.iloc[:, 0].tolist() == numbers


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.drop(columns=["kind", "dose"]), "no column 'kind', 'dose'"),
        (TABLE.assign(day="01/02/2024"), "not an ISO date"),
        (TABLE.assign(day=2024), "not an ISO date"),
        (TABLE.assign(clock=12), "not a time"),
        (TABLE.assign(dose="much"), "not a finite number"),
        (TABLE.assign(dose=np.inf), "not a finite number"),
        (TABLE.assign(dose=TABLE["day"]), "not a finite number"),
        (TABLE[[*INPUTS, "dose"]], "several columns named “dose”"),
        (TABLE.to_numpy(), "must be a DataFrame"),
    ],
)
def test_a_table_that_cannot_be_coded_is_refused(table, message):
    with pytest.raises(core.InputError, match=message):
        CODING.encode(table)


def test_a_new_category_is_not_taken_for_the_first():
    other = TABLE.assign(kind=["a", "b", "z", None])
    assert np.isnan(CODING.encode(other)[:, 1:3]).all(axis=1).tolist() == [False, False, True, True]
    with pytest.raises(core.InputError, match="“z” in row 2, which is not one of “a”, “b”, “c”"):
        core.Coding.of(TABLE, ["y"], "kind").examples(other)


def test_rows_left_out_do_not_decide_the_coding():
    table = pd.DataFrame({"kind": ["a", "b", "z", None], "y": [1, 2, None, 0]})
    examples = core.table_examples(table, ["kind"], "y", log_target=True)
    assert examples.to_dict("list") == {"kind = b": [0, 1], "log(y)": [0, np.log(2)]}


def test_another_unit_is_refused():
    in_grams = TABLE.copy()
    in_grams.attrs["units"] = {"dose": "g"}
    with pytest.raises(core.InputError, match="is in “g”, and the model was fitted to “mg”"):
        CODING.encode(in_grams)


@pytest.mark.parametrize(
    ("target", "log"), [("y", False), ("y", True), ("dose", True), ("day", False), ("clock", True)]
)
def test_a_target_is_read_back(target, log):
    coding = core.Coding.of(TABLE, ["kind"], target, log_target=log)
    back = coding.target.decode(coding.examples(TABLE).iloc[:, -1].to_numpy())
    pd.testing.assert_series_equal(
        pd.Series(back, name=target), TABLE[target], check_dtype=False, check_exact=False
    )


def test_a_logarithm_is_shifted_only_if_needed():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 1, 2, 50], "z": [1, 2, 3, 50]})
    examples = core.table_examples(table, ["x"], "y", log_target=True)
    np.testing.assert_allclose(examples["log(y + 1)"], np.log1p(table["y"]))
    logged = core.Coding.of(table, ["x"], "z", log_target=True).target
    assert logged.coded_names == ("log(z)",)
    assert replace(logged, log_factor=2).decode(np.zeros(1)) == 2
    with pytest.raises(core.InputError, match="“0” in row 0, which is not above 0,"):
        logged.numbers(table["y"])


@pytest.mark.parametrize(("y", "kept"), [([1, 2, 1], [1, 1.5, 2]), (list("nyn"), [0, 1, 1])])
def test_a_two_valued_target_keeps_its_range(y, kept):
    coding = core.Coding.of(pd.DataFrame({"x": [1, 2, 3], "y": y}), ["x"], "y")
    assert coding.target.decode(np.array([-1, 1.5, 3])).tolist() == kept


def test_slices_of_examples_are_traced_to_the_raw_columns():
    examples = CODING.examples(TABLE)
    assert core.Coding.of_numbers(examples.iloc[1:, :-1]).inputs == CODING.inputs
    some_columns = core.Coding.of_numbers(examples[["kind = c", "clock (hours)"]], examples["y"])
    assert [column.name for column in some_columns.inputs] == ["kind = c", "clock"]
    assert core.Coding.of_numbers(pd.DataFrame(np.eye(2))) is None
