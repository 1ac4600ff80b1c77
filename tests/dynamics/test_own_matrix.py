"""Networks of one's own, and the whole Lyapunov spectrum."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

import core
from core import DrawnNetwork, RandomNetwork


def test_a_drawn_network_is_followed_like_the_law_and_seed_that_it_came_from():
    net = RandomNetwork(9, n_neurons=30)
    drawn = core.draw_network(net, seed=3)
    np.testing.assert_array_equal(core.run_network(drawn).x, core.run_network(net, seed=3).x)
    assert core.stability_loss(drawn) == core.stability_loss(net, seed=3)
    assert core.lyapunov_exponent(drawn) == core.lyapunov_exponent(net, seed=3)
    np.testing.assert_array_equal(core.separation(drawn, seed=3), core.separation(net, seed=3))


def balanced(weights, g):
    """With these thresholds x = ½ is fixed, and its Jacobian is g J / 2."""
    return DrawnNetwork.from_weights(weights, g=g, thresholds=weights.sum(axis=1) / 2)


def test_a_symmetric_matrix_has_real_eigenvalues_and_no_period_above_two():
    weights = np.random.default_rng(0).standard_normal((40, 40)) / 9
    weights += weights.T
    largest = np.abs(np.linalg.eigvalsh(weights)).max()
    own = balanced(weights, g=1 / largest)
    run = core.run_network(own)
    assert np.abs(run.spectrum.eigenvalues.imag).max() < 1e-12
    assert run.exponent == pytest.approx(np.log(0.5), abs=1e-6)
    assert core.stability_loss(own).gain == pytest.approx(2 / largest, rel=1e-4)
    assert {each.period for each in core.sweep_gains(own, [3, 10, 100]).regimes} <= {1, 2}


def test_a_sparse_ring_has_its_eigenvalues_on_a_circle():
    ring = sparse.csr_array(np.roll(np.eye(7), 1, axis=0))
    own = balanced(ring, g=1.5)
    np.testing.assert_allclose(np.abs(core.run_network(own).spectrum.eigenvalues), 0.75)
    np.testing.assert_allclose(core.lyapunov_spectrum(own, steps=400).exponents, np.log(0.75))


def test_a_chain_forgets_every_difference():
    chain = DrawnNetwork.from_weights(np.eye(5, k=-1, dtype=int), start=0)
    run = core.run_network(chain)
    assert (run.regime.name, run.exponent) == ("fixed point", -np.inf)


def test_other_weights_can_replace_those_of_a_drawn_network():
    drawn = core.draw_network(RandomNetwork(g=1, n_neurons=6))
    pruned = replace(drawn, weights=np.triu(drawn.weights))
    run = core.run_network(pruned)
    diagonal = pruned.jacobian(run.x[-1]).diagonal()
    assert run.exponent == pytest.approx(np.log(np.abs(diagonal).max()), abs=1e-6)


@pytest.mark.parametrize(
    ("weights", "options", "words"),
    [
        (np.ones((2, 3)), {}, "square"),
        ([[1]], {}, "rows of weights"),
        ([[1, 2], [3]], {}, "real numbers"),
        ([["a", "b"], ["c", "d"]], {}, "real numbers"),
        (1j * np.eye(2), {}, "real numbers"),
        ([[1, np.nan], [0, 1]], {}, "missing value"),
        (np.ma.masked_equal(np.eye(2), 0), {}, "missing value"),
        (sparse.eye_array(10**6), {}, "longer side of weights"),
        (np.eye(2), {"thresholds": [1, 2, 3]}, "thresholds must be one number or 2"),
        (np.eye(2), {"start": np.inf}, "start"),
        (np.eye(2), {"g": -1}, "g must be"),
    ],
)
def test_a_bad_network_is_named(weights, options, words):
    with pytest.raises(core.InputError, match=words):
        DrawnNetwork.from_weights(weights, **options)


def test_a_bare_matrix_is_shown_the_way_in():
    with pytest.raises(core.InputError, match="from_weights"):
        core.run_network(np.eye(3))


def test_at_a_fixed_point_the_exponents_are_the_logarithms_of_the_eigenvalues():
    net = RandomNetwork(1.5, n_neurons=12)
    expected = np.sort(np.log(np.abs(core.run_network(net).spectrum.eigenvalues)))[::-1]
    np.testing.assert_allclose(core.lyapunov_spectrum(net).exponents, expected, atol=1e-3)


@pytest.mark.parametrize("g", [12, 60])
def test_the_exponents_sum_to_the_contraction_of_volumes(g):
    net = RandomNetwork(g, sigma_j=1.5, n_neurons=40)
    run, found = core.run_network(net, seed=1), core.lyapunov_spectrum(net, seed=1)
    gu = g * (run.x[1000:-1] @ run.drawn.weights.T - run.drawn.thresholds)
    log_slopes = np.log(2 * g) - 2 * np.logaddexp(gu, -gu)
    expected = log_slopes.sum(axis=1).mean() + np.linalg.slogdet(run.drawn.weights)[1]
    assert found.exponents.sum() == pytest.approx(expected, rel=0.01)
    assert found.exponents[0] == pytest.approx(run.exponent, abs=1e-3)


def test_in_chaos_the_leading_exponents_are_those_of_nearby_orbits():
    net = RandomNetwork(10)
    run, found = core.run_network(net, 1200, 1), core.lyapunov_spectrum(net, steps=1200, seed=1)
    frame, logs = np.eye(100, 4), []
    for x, after in pairwise(run.x):
        frame, r = np.linalg.qr((run.drawn.step(x + 1e-7 * frame.T) - after).T / 1e-7)
        logs.append(np.log(np.abs(r.diagonal())))
    assert found.exponents[1] > 0
    np.testing.assert_allclose(found.exponents[:4], np.mean(logs[600:], axis=0), atol=0.03)


def test_a_matrix_of_rank_one_has_one_finite_exponent():
    found = core.lyapunov_spectrum(balanced(np.full((4, 4), 0.25), g=1), steps=200)
    np.testing.assert_allclose(found.exponents, [np.log(0.5), -np.inf, -np.inf, -np.inf])


def test_the_autocorrelation_of_a_cycle_repeats_with_it():
    run = core.run_network(RandomNetwork(g=5), seed=1)
    before, last = run.x[-2:]
    expected = [(before @ before + last @ last) / 200, before @ last / 100] * 2
    np.testing.assert_allclose(run.autocorrelation(3), expected, rtol=1e-5)
