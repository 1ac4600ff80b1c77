"""The error on held-out rows, and effect curves."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

import core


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


def test_copies_of_a_row_are_held_out_with_it():
    rows = np.tile(np.random.default_rng(4).normal(size=(30, 3)), (4, 1))
    errors = core.held_out_errors(rows[:, :2], rows[:, 2], max_units=3)
    assert errors.loc["network", "rmse"] > errors.loc["mean", "rmse"]


def test_too_few_rows_are_refused_in_words():
    with pytest.raises(core.InputError, match="no complete row"):
        core.effect_curves(core.TEACHERS["bump"], np.empty((0, 1)))
    with pytest.raises(core.InputError, match="No fifth of the rows"):
        core.held_out_errors(np.arange(7), [3, 1, 4, 1, 5, 9, 2])
