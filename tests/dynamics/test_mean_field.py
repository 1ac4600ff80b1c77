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
    np.testing.assert_allclose(
        core.mean_field_separation(net, 12, nudge=0.01)[1:], expected, rtol=0.02
    )


def test_large_networks_separate_as_the_mean_field_says():
    net = RandomNetwork(g=8, n_neurons=1000)
    logs = np.log([core.separation(net, 40, nudge=1e-3, seed=seed) for seed in range(6)]).mean(
        axis=0
    )
    np.testing.assert_allclose(
        logs, np.log(core.mean_field_separation(net, 40, nudge=1e-3)), atol=0.3
    )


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


@pytest.mark.parametrize(
    "net", [RandomNetwork(2, 0.5, 0.2, 0.1, 0.9, 400), RandomNetwork(1.5, -0.5, 0.3, 0.1, -1, 400)]
)
def test_an_eigenvalue_outside_the_disc_sets_the_exponent(net):
    theory = core.long_run(net)
    simulated = np.mean([core.lyapunov_exponent(net, steps=200, seed=seed) for seed in range(5)])
    assert theory.exponent == pytest.approx(simulated, abs=0.04)
    assert theory.exponent > math.log(theory.radius) + 1


@pytest.mark.parametrize(("g", "theta_bar"), [(12, -1), (12, 1), (100, 5), (1000, 100)])
def test_the_exponent_of_a_saturated_mean_field_is_that_of_a_log_normal_slope(g, theta_bar):
    # Far from 0, f′ = 2g exp(−2g|u|), and u has the law that all-on or all-off neurons give.
    net = RandomNetwork(g, theta_bar, 0.02, 0.02)
    variance = 0.02**2 * (2 if theta_bar < 0 else 1)
    expected = math.log(0.02 * 2 * g) - 2 * g * abs(theta_bar) + 4 * g**2 * variance
    assert core.long_run(net).exponent == pytest.approx(expected, rel=1e-6)


def test_the_autocorrelation_is_the_fixed_point_of_the_overlap():
    net, rng = RandomNetwork(9, theta_bar=0.1), np.random.default_rng(0)
    shared, first, second = rng.standard_normal((3, 100_000))
    q, c = 0.4, 0.2
    for _ in range(40):
        x, y = (
            net.transfer(math.sqrt(c + 0.1**2) * shared + math.sqrt(q - c) * own - 0.1)
            for own in (first, second)
        )
        q, c = np.mean(x * x + y * y) / 2, np.mean(x * y)
    np.testing.assert_allclose(core.mean_field_autocorrelation(net, 2), [q, c, c], atol=0.006)


@pytest.mark.slow
@pytest.mark.parametrize("g", [3, 12])
def test_large_networks_have_the_autocorrelation_of_the_mean_field(g):
    net = RandomNetwork(g, n_neurons=800)
    found = np.mean([core.run_network(net, 300, seed).autocorrelation(12) for seed in range(8)], 0)
    theory = core.mean_field_autocorrelation(net, 12)
    assert found[0] == pytest.approx(theory[0], abs=0.02)
    np.testing.assert_allclose(found[0] - found, theory[0] - theory, atol=0.02)


def test_an_alternating_mean_field_has_no_autocorrelation():
    with pytest.raises(core.InputError, match="no single steady state"):
        core.mean_field_autocorrelation(RandomNetwork(theta_bar=-1, j_bar=-3))


def test_the_uniform_start_stays_on_an_unstable_balance_as_the_ensemble_s_mean_field_does():
    net = RandomNetwork(4, 1, 0.5, 0.1, 2)
    assert core.mean_field(net, 500).u_mean == 0
    np.testing.assert_array_equal(core.long_run_means(net, [2, 4, 8])[:, 0], 0.5)


def test_at_the_uniform_start_there_is_no_gap_and_no_potential():
    gap = core.mean_field_gap(RandomNetwork(), t_m=0)
    assert gap["M2_theory"] == pytest.approx(1 / 3)
    assert abs(gap["M2_gap"]) < 3 * gap["M2_error"]
    assert math.isnan(gap["u_spread"])
