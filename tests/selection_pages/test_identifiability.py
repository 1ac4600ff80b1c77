from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import core
from core.selection import identifiability as example

X, Y = core.draw_sample(example.ONE_UNIT, 150, 0.5, seed=4)
NUMBERS = st.floats(-3, 3)


def gain_by_scipy(network):
    truth = stats.norm.logpdf(Y, 1.5 * np.tanh(2 * X[:, 0]), 0.5)
    return (stats.norm.logpdf(Y, network.predict(X), 0.5) - truth).sum()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(NUMBERS, NUMBERS, NUMBERS)
def test_the_three_valleys_give_the_true_function(a, b, w):
    twins, silent = core.split_network(a, 0, 2), core.split_network(0, b, w)
    for network in (twins, silent, core.melting_network(a, 0)):
        np.testing.assert_allclose(network.predict(X), 1.5 * np.tanh(2 * X[:, 0]), atol=1e-12)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(NUMBERS, NUMBERS, NUMBERS)
def test_gains_and_surfaces_are_differences_of_log_likelihood(a, b, w):
    split = core.split_network(a, b, w)
    expected = pytest.approx(gain_by_scipy(split), abs=1e-7)
    assert core.likelihood_gain(split, X, Y, 0.5) == expected
    assert example.split_surface(X, Y, 0.5, np.r_[1, a], b, np.r_[w, 1])[1, 0] == expected
    shifted = replace(core.melting_network(a, w), beta=b)
    surface = example.melting_surface(X, Y, 0.5, np.r_[1, b], np.r_[a, 1], w)
    assert surface[1, 0] == pytest.approx(gain_by_scipy(shifted), abs=1e-7)


def test_the_regular_law_has_a_degree_of_freedom_for_each_parameter_of_a_unit():
    assert example.regular_threshold(1) == pytest.approx(7.815, abs=1e-3)
    expected = np.diff(stats.chi2(7).cdf([0, 2, 9]))
    np.testing.assert_allclose(example.regular_masses([0, 2, 9], d=5), expected)


def test_the_ratio_outgrows_chi_squared_as_the_bound_widens():
    narrow, wide = (
        core.consistency_study(example.ONE_UNIT, 0.4, [200], 150, max_units=2, bound=bound)
        for bound in (3, 100)
    )
    ratios, row = wide.likelihood_ratios()[:, 0], core.ratio_table(wide).loc[200]
    assert row["mean"] == pytest.approx(ratios.mean())
    assert row.mean_error == pytest.approx(stats.sem(ratios))
    assert row.rejected == (stats.chi2(3).sf(ratios) < 0.05).mean()
    assert row["mean"] - 3 * row.mean_error > max(3, narrow.likelihood_ratios().mean())
