"""The default target and inputs, and codes for “missing”."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import core
from core.analysis.missing_codes import missing_codes
from core.analysis.sample import choose_roles

RNG = np.random.default_rng(0)
N = 60
BASE = pd.DataFrame({"dose": RNG.normal(size=N), "y": RNG.normal(size=N)})


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("line", np.arange(1, N + 1), "row counter"),
        ("patient", RNG.permutation(N) + 5001, "row counter"),
        ("Unnamed: 0", np.arange(N) * 3, "row counter"),
        ("customer_id", RNG.integers(10**5, 10**6, N), "identifier"),
        ("PassengerId", RNG.integers(1, 30, N), "identifier"),
        ("name", [f"n{i}" for i in range(N)], "identifier"),
        ("town", [f"t{i % 20}" for i in range(N)], "more than 12"),
        ("site", "Lyon", "constant"),
        ("blank", np.nan, "empty"),
        ("rare", np.where(np.arange(N) < 20, RNG.normal(size=N), np.nan), "over half"),
        ("coded", np.where(np.arange(N) < 20, RNG.normal(size=N), -999), "over half"),
        ("harvest", np.arange(1950, 1950 + N), None),
        ("day", np.arange(N), None),
        ("acid", RNG.integers(1, 900, N), None),
        ("kind", RNG.choice(["a", "b", "c"], N), None),
        ("when", pd.date_range("2024-01-01", periods=N), None),
    ],
)
def test_a_column_is_an_input_or_left_out_with_its_reason(name, values, reason):
    roles = choose_roles(BASE.assign(**{name: values}), "y", None)
    assert roles.inputs == ["dose"] + [name] * (reason is None)
    assert reason is None or reason in roles.left_out[name]


def test_a_counter_is_the_input_when_nothing_else_is():
    roles = choose_roles(pd.DataFrame({"trial": np.arange(N), "y": BASE["y"]}), None, None)
    assert (roles.inputs, roles.left_out) == (["trial"], {})


def test_the_default_target_measures_something():
    table = BASE.assign(version=2, id=np.arange(N), note="a", Month=np.arange(N) % 12)
    assert choose_roles(table, None, None).target == "y"


def test_inputs_beyond_twenty_are_left_out_and_said():
    table = pd.DataFrame(RNG.normal(size=(N, 24)))
    roles = choose_roles(table, None, None)
    assert (len(roles.inputs), list(roles.left_out)) == (20, ["20", "21", "22"])


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*RNG.normal(10, 3, 50), -999], (-999,)),
        ([*RNG.gamma(2, 120, 500).round(), -200, -200], (-200,)),
        ([*RNG.normal(15, 9, 50), -99.9, -99.9, 9999, 9999], (-99.9, 9999)),
        ([*RNG.normal(size=50), -9999, -999, -999], (-9999, -999)),
        ([1, 2, 3, 4, 5, 99, 99], (99,)),
        ([0, 1, 0, 1, -9, -9], (-9,)),
        ([*RNG.integers(60, 99, 50), 99, 99], ()),
        ([199, 299, 399, 999, 999], ()),
        ([-200, -100, 0, 100, 200] * 3, ()),
        ([-1, 0, 1] * 5, ()),
        ([-1, 1] * 5, ()),
        ([*RNG.normal(0, 80, 200).clip(-190), -200, -200], ()),
    ],
)
def test_codes_for_missing_are_told_from_values(values, codes):
    assert missing_codes(pd.Series(values, dtype=float)) == codes


@pytest.mark.parametrize(
    "cells",
    [
        [[1, 2]] * N,
        [1.5] * (N - 1) + [{"a": 1}],
        list(np.ones((N, 2))),
        pd.array([[1, 2]] * N, pd.ArrowDtype(pa.list_(pa.int64()))),
    ],
)
def test_a_column_with_several_values_in_a_cell_is_named_if_it_would_be_used(cells):
    table, plain = BASE.assign(tags=cells), BASE.assign(tags=["a", "b"] * (N // 2))
    found = core.analyse(plain, max_units=1)
    for use in (
        lambda: core.analyse(table),
        lambda: core.analyse(table, "tags", ["dose"]),
        lambda: core.analyse(table, "y", ["tags"]),
        lambda: core.table_examples(table, ["tags"], "y"),
        lambda: core.Dataset.from_table(table, ["dose"], "tags", "classes"),
        lambda: found.predict(table),
        lambda: found.interval(table),
    ):
        with pytest.raises(core.InputError, match="Column “tags” has several values in one cell"):
            use()
    assert core.analyse(table, "y", ["dose"], max_units=1).inputs == ["dose"]
