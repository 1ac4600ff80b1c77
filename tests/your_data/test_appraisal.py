"""Examples from a table, the error on held-out rows, and effect curves."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

import core
from tests.your_data.steps import one_step
from ui.your_data import analysis, figures

TABLE = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-02-28", "2024-03-01", "2024-03-02", "2024-03-05"]),
        "kind": ["a", "b", "a", "c"],
        "y": [1, 2, np.nan, 4],
        "same": 1,
    }
)


def test_examples_are_the_complete_rows_as_numbers():
    examples = core.table_examples(TABLE, ["day", "kind"], "y")
    assert list(examples.columns) == ["day (days since 2024-02-28)", "kind = b", "kind = c", "y"]
    assert list(examples.index) == [0, 1, 3]
    assert examples.to_numpy().tolist() == [[0, 0, 0, 1], [2, 1, 0, 2], [6, 0, 1, 4]]
    assert list(core.table_examples(TABLE, ["y"], "kind")["kind"]) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([], "at least one"),
        (["z"], "no column 'z'"),
        (["y"], "different"),
        (["same"], "same value"),
    ],
)
def test_unusable_columns_are_named(inputs, message):
    with pytest.raises(core.InputError, match=message):
        core.table_examples(TABLE, inputs, "y")


def test_held_out_errors_match_the_noise_and_an_independent_line():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(600, 2))
    y = 5 * np.tanh(3 * x[:, 0] - x[:, 1]) + rng.normal(0, 0.5, 600)
    errors = core.held_out_errors(x * [1e-4, 1e3] + [0, 1e9], y, max_units=2)
    line = np.sqrt(np.mean((cross_val_predict(LinearRegression(), x, y) - y) ** 2))
    assert list(errors["rmse"]) == pytest.approx([0.5, line, y.std()], rel=0.06)
    assert errors["rmse"].iloc[1] == pytest.approx(line, rel=0.01)
    assert errors["std_error"].iloc[0] == pytest.approx(0.5 / np.sqrt(2 * 600), rel=0.2)
    assert list(errors["rows"]) == [600] * 3


def test_held_out_rows_are_unseen():
    """On noise, a line through ten inputs beats the mean on its own rows and on no others."""
    rng = np.random.default_rng(2)
    errors = core.held_out_errors(rng.normal(size=(40, 10)), rng.normal(size=40), max_units=1)
    assert errors.loc["straight line", "rmse"] > errors.loc["mean", "rmse"]


def test_effect_curves_of_an_additive_network_are_its_terms():
    x = np.random.default_rng(3).normal(size=(200, 2))
    network = core.Regressor(1, [2, -3], [0, 0.5], [[1, 0], [0, 2]])
    first, second = core.effect_curves(network, x)
    rest = 1 - 3 * np.tanh(0.5 + 2 * x[:, 1]).mean()
    assert np.allclose(first["prediction"], 2 * np.tanh(first["value"]) + rest)
    assert second["value"].iloc[[0, -1]].tolist() == [x[:, 1].min(), x[:, 1].max()]


def test_a_first_look_at_a_large_table_does_not_pose_as_the_answer():
    first, *_, last = analysis.analysis_job(one_step(12_000), max_units=1, seed=0)
    assert (first.choice.n, last.choice.n) == (1000, 12_000)
    assert "Still fitting all 12,000 rows" in figures.verdict(first.choice, 12_000, 1, "").markup
    assert "supports k̂ = 1" in figures.verdict(last.choice, 12_000, 1, "").markup
    assert list(last.held_out["rows"]) == [2400] * 3
