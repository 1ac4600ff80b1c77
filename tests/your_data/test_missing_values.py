"""However a value is missing, it is never taken for a number; however floats are held, they are."""

import numpy as np
import pandas as pd
import pytest

import core
from core.arrays import centre_and_scale

X = np.linspace(0.1, 2, 30)
Y = np.tanh(X) + np.random.default_rng(0).normal(0, 0.05, 30)
TEACHER, MLP = core.TEACHERS["one-step"], core.MLP.random([1, 1], "linear")
PROBLEM = core.Problem(core.make_dataset("wave", 20))
HIDDEN = np.ma.masked_equal(np.where(np.arange(30) == 4, -9999, X), -9999)
WITH_GAP = {
    "masked": HIDDEN,
    "masked rows": list(HIDDEN[:, None]),
    "NA": pd.Series(HIDDEN.tolist(), dtype=object).fillna(pd.NA),
    "None": HIDDEN.tolist(),
    "nullable": pd.DataFrame({"v": pd.array(HIDDEN.tolist(), dtype="Float64")}).rename(columns=len),
}
ENTRIES = {
    "select x": lambda v: core.select_hidden_units(v, Y, max_units=1).rss,
    "select y": lambda v: core.select_hidden_units(Y, v, max_units=1).rss,
    "held_out_errors": lambda v: core.held_out_errors(v, Y, max_units=0).to_numpy(),
    "effect_curves": lambda v: core.effect_curves(TEACHER, v)[0].to_numpy(),
    "Regressor": lambda v: core.Regressor(0, v[:5], Y[:5], Y[:5]).a,
    "Regressor.predict": TEACHER.predict,
    "MLP.predict": MLP.predict,
    "MLP.error": lambda v: MLP.error(Y, v),
    "backprop_step": lambda v: core.backprop_step(MLP, v, Y).error,
    "train": lambda v: core.train(MLP, Y, v, epochs=1).errors,
    "Dataset": lambda v: core.Problem(core.Dataset(Y[:, None], v, ("x",), "y")).train[1],
    "Problem.encode": PROBLEM.encode,
    "Problem.score": lambda v: PROBLEM.score(MLP, Y, v),
}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_a_missing_value_is_named_and_objects_are_numbers(entry):
    for values in WITH_GAP.values():
        with pytest.raises(core.InputError, match="a missing value at index 4"):
            entry(values)
    expected = entry(X)
    for same in (X.astype(object), np.ma.array(X, mask=False), pd.Series(X, dtype="Float64")):
        np.testing.assert_array_equal(entry(same), expected)


def test_a_masked_value_has_no_probability_and_is_no_gain():
    law = core.mean_field(core.RandomNetwork(), t_m=2)
    for cdf in (law.u_cdf, law.x_cdf):
        assert np.flatnonzero(np.isnan(cdf(HIDDEN))).tolist() == [4]
    with pytest.raises(core.InputError, match="masked"):
        core.long_run_means(core.RandomNetwork(), np.ma.masked_equal([1, 2], 2))


@pytest.mark.parametrize("values", [list("ab") * 15, pd.date_range("2024", periods=30), X * 1j])
def test_a_column_that_is_not_numbers_is_named(values):
    with pytest.raises(core.InputError, match="Column “v” of x must be made of real numbers"):
        core.select_hidden_units(pd.DataFrame({"u": X, "v": values}), Y)


def test_standardising_agrees_with_numpy_and_survives_extremes():
    values = np.random.default_rng(0).normal(3, 2, (4, 50))
    for axis in (0, -1):
        expected = values.mean(axis), values.std(axis)
        np.testing.assert_allclose(centre_and_scale(values, axis), expected)
    centre, scale = centre_and_scale(np.array([[0.1, -1e200], [0.1, 1e200]]))
    assert (centre.tolist(), scale.tolist()) == ([0.1, 0], [1, 1e200])
