"""BIC weights, the bootstrap law of k̂, and the coverage of prediction intervals."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import core

BUMP = core.TEACHERS["bump"]


def covered(ends, y):
    return np.mean((ends["low"] <= y) & (y <= ends["high"]))


def test_weights_are_the_normalised_odds_of_the_scores():
    choice = core.select_hidden_units(*core.draw_sample(BUMP, 40), 0, 3)
    assert list(choice.weights.index) == [0, 1, 2, 3]
    assert list(choice.weights) == pytest.approx(list(softmax(choice.table["score"])))


@pytest.mark.slow
@pytest.mark.parametrize("n", [25, 60, 300])
def test_the_bootstrap_law_is_on_average_that_of_fresh_samples(n):
    samples = [core.draw_sample(BUMP, n, 1.0, seed) for seed in range(60)]
    choices = [core.select_hidden_units(x, y, 0, 3) for x, y in samples]
    fresh = np.bincount([choice.k_hat for choice in choices], minlength=4) / 60
    laws = [
        core.bootstrap(c, *rows, replicates=5).law for c, rows in zip(choices, samples, strict=True)
    ]
    assert np.mean(laws, axis=0) == pytest.approx(fresh, abs=0.15)


def test_a_close_rival_shows_in_the_bootstrap_law():
    found = core.analyse(core.read_table(core.sample_table("motorcycle")), max_units=3)
    assert 0.1 < found.selection.weights[3] < 0.5
    assert 0.03 < found.bootstrap(replicates=60).law[3] < 0.5


@pytest.mark.slow
def test_bootstrap_intervals_cover_new_rows_and_have_the_noises_width():
    shares, widths = [], []
    for seed in range(12):
        x, y = core.draw_sample(BUMP, 600, seed=seed)
        choice = core.select_hidden_units(x[:100], y[:100], 0, 3)
        ends = core.bootstrap(choice, x[:100], y[:100], replicates=15).interval(x[100:], 0.8)
        shares.append(covered(ends, y[100:]))
        widths.append(np.median(ends["high"] - ends["low"]))
    assert np.mean(shares) == pytest.approx(0.8, abs=0.035)
    assert np.mean(widths) == pytest.approx(2 * 1.28 * 0.4, rel=0.1)


def test_held_out_intervals_cover_both_halves_of_uneven_skewed_noise():
    shares = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0, 1, 1200)
        table = pd.DataFrame({"x": x, "y": 5 * x + (0.1 + x) * rng.exponential(size=1200)})
        ends, y = core.analyse(table[:200], max_units=1).interval(table[200:]), table["y"][200:]
        shares.append([covered(ends[half], y[half]) for half in (x[200:] < 0.5, x[200:] > 0.5)])
    assert np.mean(shares, axis=0) == pytest.approx([0.9, 0.9], abs=0.04)


def test_intervals_are_in_the_targets_terms_and_missing_where_an_input_is():
    x, y = core.draw_sample(BUMP, 80)
    table = pd.DataFrame({"x": x[:, 0], "y": np.exp(y)})
    found = core.analyse(table, max_units=2, log_target=True)
    new = pd.DataFrame({"x": [0, np.nan]}, ["a", "b"])
    for ends in found.interval(new), found.bootstrap(replicates=5).interval(new):
        assert 0 < ends.loc["a", "low"] < np.exp(BUMP.predict([0])[0]) < ends.loc["a", "high"]
        assert ends.loc["a", "prediction"] == found.predict(new)[0]
        assert ends.loc["b"].isna().all()


def test_bad_requests_are_named():
    x, y = core.draw_sample(BUMP, 18)
    choice = core.select_hidden_units(x, y, 0, 1)
    with pytest.raises(core.InputError, match="rows that the selection was made on"):
        core.bootstrap(choice, x, y[::-1] + 1)
    with pytest.raises(core.InputError, match="replicates must be"):
        core.bootstrap(choice, x, y, replicates=0)
    table = pd.DataFrame({"x": x[:, 0], "y": y})
    with pytest.raises(core.InputError, match="needs 19 held-out rows, and there are 18"):
        core.analyse(table, max_units=1).interval(table)
