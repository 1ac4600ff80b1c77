import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad

import core
from core import Phase, RandomNetwork
from core.recurrent.dynamics.stationary import is_steady, phases


def radius_by_adaptive_quadrature(net):
    law = core.mean_field(net, t_m=5000)
    spread = math.sqrt(law.u_variance)

    def integrand(u):
        density = math.exp(-0.5 * ((u - law.u_mean) / spread) ** 2) / spread / math.tau**0.5
        return (net.g / 2 / math.cosh(net.g * u) ** 2) ** 2 * density

    return net.sigma_j * math.sqrt(quad(integrand, -20 / net.g, 20 / net.g, points=[0])[0])


@pytest.mark.parametrize(
    ("theta_bar", "sigma_theta", "gain"),
    [(-0.2, 0.1, 5.925), (0, 0.1, 5.136), (0.1, 0.1, 4.812), (0.2, 0.1, 4.538), (0, 0, 5.075)],
)
def test_the_known_critical_gains(theta_bar, sigma_theta, gain):
    net = RandomNetwork(theta_bar=theta_bar, sigma_theta=sigma_theta)
    assert core.critical_gain(net) == pytest.approx(gain, abs=1e-3)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.floats(-1, 0.2), st.floats(0.8, 2), st.floats(0, 1), st.floats(-0.3, 0.3))
def test_the_radius_is_one_at_the_critical_gain(theta_bar, sigma_j, sigma_theta, j_bar):
    net = RandomNetwork(4, theta_bar, sigma_j, sigma_theta, j_bar)
    critical = replace(net, g=core.critical_gain(net))
    assert radius_by_adaptive_quadrature(critical) == pytest.approx(1, abs=1e-5)


def test_the_known_exponent_at_gain_eight():
    assert math.log(core.long_run(RandomNetwork(g=8)).radius) == pytest.approx(0.215, abs=1e-3)


def test_at_a_high_threshold_the_transition_is_a_jump_beside_a_second_state():
    net = RandomNetwork(theta_bar=0.39)
    found = core.transition(net)
    assert (found.kind, found.coexists) == ("jump", True)
    below, above = (replace(net, g=share * found.gain) for share in (0.99, 1.01))
    assert radius_by_adaptive_quadrature(below) < 0.5
    assert radius_by_adaptive_quadrature(above) > 1.1
    assert core.long_run(above) == core.LongRun(Phase.BISTABLE, None)


@pytest.mark.parametrize("net", [RandomNetwork(theta_bar=0.6), RandomNetwork(sigma_j=0)])
def test_there_may_be_no_critical_gain(net):
    assert core.critical_gain(net) == math.inf
    assert "no critical gain" in str(core.transition(net))


@pytest.mark.parametrize(("j_bar", "kind"), [(2, "bistable"), (-2, "alternating")])
def test_a_mean_that_splits_first_has_no_critical_gain(j_bar, kind):
    # Without disorder, m = ½ has the slope g J̄ / 2.
    net = RandomNetwork(3, j_bar / 2, 0, 0, j_bar)
    found = core.transition(net)
    assert (found.kind, found.gain) == (kind, pytest.approx(1, rel=0.015))
    with pytest.raises(ValueError, match="j_bar"):
        core.critical_gain(net)


@pytest.mark.parametrize("theta_bar", [0.4, 0.5, 0.6, 0.7])
def test_the_slow_passage_at_a_fold_is_not_taken_for_an_alternation(theta_bar):
    assert core.transition(RandomNetwork(theta_bar=theta_bar, j_bar=1.5)).kind == "bistable"


def test_large_networks_alternate_between_the_means_that_the_theory_gives():
    net = RandomNetwork(theta_bar=-1, j_bar=-3, n_neurons=1000)
    run = core.run_network(net, 200)
    assert core.long_run(net).phase == Phase.ALTERNATING
    theory = core.long_run_means(net, [net.g])[0, 0]
    np.testing.assert_allclose(np.sort(run.x[-2:].mean(axis=1)), np.sort(theory), atol=0.03)


def test_a_large_network_stays_in_either_of_two_stable_states():
    net = RandomNetwork(4, 1, 0.5, 0.1, 2, 1000)
    drawn, x = core.draw_network(net), np.repeat([[0.0], [1.0]], 1000, axis=1)
    for _ in range(50):
        x = drawn.step(x)
    assert core.long_run(net).phase == Phase.BISTABLE
    np.testing.assert_allclose(x.mean(axis=1), core.long_run_means(net, [4])[0, 1:, 1], atol=0.02)


@pytest.mark.parametrize(
    ("net", "top"),
    [
        (RandomNetwork(), 12),
        (RandomNetwork(j_bar=2, sigma_j=0.7), 12),
        (RandomNetwork(j_bar=-3, sigma_theta=0), 12),
        (RandomNetwork(sigma_j=0.3, sigma_theta=0.8), 800),
    ],
)
def test_the_interpolated_diagram_agrees_with_quadrature(net, top):
    diagram = core.phase_diagram(net, np.linspace(0, top, 13), np.linspace(-1, 1, 15))
    phase, radius = phases(net, diagram.gains, diagram.thresholds[:, None])
    assert np.mean(diagram.phase == phase) > 0.99
    steady = is_steady(phase) & is_steady(diagram.phase)
    np.testing.assert_allclose(diagram.radius[steady], radius[steady], rtol=0.01, atol=0.005)


def test_the_critical_line_passes_through_the_critical_gains():
    axes = np.linspace(0, 12, 61), np.linspace(-0.5, 0.25, 16)
    line = core.phase_diagram(RandomNetwork(), *axes).critical_line
    assert (line[..., 1].min(), line[..., 1].max()) == (-0.5, 0.25)
    for g, theta_bar in line[::4, 0]:
        assert g == pytest.approx(core.critical_gain(RandomNetwork(theta_bar=theta_bar)), abs=0.03)


@pytest.mark.parametrize("g", [3, 8])
def test_a_small_distance_grows_at_the_rate_rho(g):
    distance = core.mean_field_separation(RandomNetwork(g), steps=25, nudge=1e-7)
    assert distance[-1] / distance[-2] == pytest.approx(core.long_run(RandomNetwork(g)).radius)


@pytest.mark.parametrize("g", [8, 200])
def test_the_distance_follows_the_recursion_for_the_overlap(g):
    net, rng = RandomNetwork(g, theta_bar=0.1, j_bar=0.3), np.random.default_rng(0)
    m, q, c, expected = 1 / 2, 1 / 3, 1 / 3 - 0.01**2 / 2, []
    for _ in range(12):
        covariance = np.array([[q, c], [c, q]]) + 0.1**2
        x = net.transfer(rng.multivariate_normal([0.3 * m - 0.1] * 2, covariance, 400_000))
        m, q, c = x.mean(), np.mean(x**2), np.mean(x[:, 0] * x[:, 1])
        expected.append(math.sqrt(2 * (q - c)))
    np.testing.assert_allclose(core.mean_field_separation(net, 12, 0.01)[1:], expected, rtol=0.02)


def test_large_networks_separate_as_the_mean_field_says():
    net = RandomNetwork(g=8, n_neurons=1000)
    logs = np.log([core.separation(net, 40, 1e-3, seed) for seed in range(6)]).mean(axis=0)
    np.testing.assert_allclose(logs, np.log(core.mean_field_separation(net, 40, 1e-3)), atol=0.3)


def test_the_ensemble_settles_while_its_members_still_move():
    found = core.settling(RandomNetwork(), steps=60, networks=300)
    spread = found.moments.u_spread
    np.testing.assert_allclose(spread[[1, 2, 60]], [0.587, 0.657, 0.663], atol=0.01)
    assert np.ptp(spread[3:]) < 0.01 < np.median(found.movement[8])


def test_the_gap_to_the_mean_field_closes_as_n_grows():
    small, large = (
        core.mean_field_gap(RandomNetwork(theta_bar=0.2, n_neurons=n), 20, 300_000 // n)
        for n in (5, 2000)
    )
    assert small["M1_gap"] == pytest.approx(0.377 - 0.367, abs=0.001 + 3 * small["M1_error"])
    assert small["M1_gap"] > 5 * small["M1_error"]
    assert abs(large["M1_gap"]) < 3 * large["M1_error"] < 0.004
