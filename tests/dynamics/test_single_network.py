from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

import core
from core import RandomNetwork
from core.recurrent.dynamics.regime import name_regime
from core.recurrent.ensemble import Plan
from ui.labs.dynamics.settings import EXAMPLES, PRESETS
from ui.labs.ensemble.settings import network_of

SMALL_NETWORKS = st.builds(
    RandomNetwork,
    g=st.floats(0, 10),
    theta_bar=st.floats(-1, 1),
    sigma_j=st.floats(0, 2),
    sigma_theta=st.floats(0, 1),
    j_bar=st.floats(-4, 4),
    n_neurons=st.integers(2, 12),
)
quick = settings(derandomize=True, deadline=None, max_examples=40)


def plain_step(drawn, x, g):
    return (1 + np.tanh(g * (drawn.weights @ x - drawn.thresholds))) / 2


def test_the_same_draws_give_the_network_that_simulate_runs(monkeypatch):
    monkeypatch.setattr(Plan, "block", 1)
    net = RandomNetwork(3, 0.2, 1.3, 0.2, 0.7, 20)
    sample = core.simulate(net, t_m=12, networks=2, pooled=True, seed=5)
    np.testing.assert_allclose(core.run_network(net, seed=5).x[12], sample.x[0], atol=1e-4)


@quick
@given(SMALL_NETWORKS, st.integers(0, 99))
def test_the_jacobian_matches_finite_differences(net, seed):
    drawn = core.draw_network(net, seed)
    x, nudges = drawn.start, 1e-6 * np.eye(net.n_neurons)
    columns = [plain_step(drawn, x + h, net.g) - plain_step(drawn, x - h, net.g) for h in nudges]
    np.testing.assert_allclose(drawn.jacobian(x), np.transpose(columns) / 2e-6, atol=1e-7)


@pytest.mark.parametrize(("g", "j_bar", "seed"), [(0.5, 0, 0), (3, 0, 1), (4, 0, 2), (2, 1, 3)])
def test_at_a_stable_fixed_point_the_exponent_is_the_log_of_the_spectral_radius(g, j_bar, seed):
    net = RandomNetwork(g, j_bar=j_bar)
    run = core.run_network(net, seed=seed)
    radius = np.abs(np.linalg.eigvals(run.drawn.jacobian(run.x[-1]))).max()
    assert run.regime.name == "fixed point"
    assert run.spectrum.radius == pytest.approx(radius, abs=1e-6)
    assert core.lyapunov_exponent(net, seed=seed) == pytest.approx(np.log(radius), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("g", [3, 8])
def test_large_networks_follow_the_mean_field(g):
    net = RandomNetwork(g, n_neurons=800)
    runs = [core.run_network(net, 600, seed) for seed in range(6)]
    radius = core.long_run(net).radius
    assert np.mean([run.exponent for run in runs]) == pytest.approx(np.log(radius), abs=0.04)
    assert np.mean(np.abs(runs[0].spectrum.eigenvalues) < 1.1 * radius) > 0.99


def test_in_chaos_the_exponent_is_the_rate_at_which_two_copies_separate():
    run = core.run_network(RandomNetwork(g=10), 6000, seed=1)
    other, logs = run.x[2900] + 1e-9, []
    for x in run.x[2901:]:
        difference = plain_step(run.drawn, other, 10) - x
        logs.append(np.log(np.linalg.norm(difference) / 1e-8))
        other = x + difference / np.exp(logs[-1])
    assert np.mean(logs[100:]) == pytest.approx(run.exponent, abs=2 * run.exponent_error)


def test_a_longer_run_extends_a_shorter_one_to_the_last_bit():
    short, long = (core.run_network(RandomNetwork(g=10), steps, 1) for steps in (777, 3000))
    np.testing.assert_array_equal(short.x, long.x[:778])


@pytest.mark.parametrize("label", PRESETS)
def test_a_preset_keeps_its_regime_under_rounding_and_in_far_longer_runs(label):
    net, seed = network_of(PRESETS[label]), PRESETS[label]["seed"]
    for shift, steps in [(0, 1000), (1e-12, 10_000), (-1e-6, 10_000), (1e-3, 10_000), (0, 50_000)]:
        run = core.run_network(replace(net, g=net.g + shift), steps, seed)
        assert run.regime.name == label.lower()


@pytest.mark.parametrize(
    ("label", "regime"),
    [
        ("At the bifurcation: undecided", "undecided"),
        ("A locked cycle", "cycle of period 5"),
        ("A cycle beside a stable fixed point", "cycle of period 12"),
        ("An alternating mean", "cycle of period 2"),
    ],
)
def test_an_example_shows_what_its_label_says_whatever_the_rounding(label, regime):
    values = PRESETS["Cycle"] | {"g": 4} | EXAMPLES[label]
    for shift in (0, 1e-12, 1e-9, 1e-6):
        net = network_of(values | {"g": values["g"] + shift})
        assert str(core.run_network(net, 10_000, values["seed"]).regime) == regime


@pytest.mark.parametrize("seed", [1, 2])
def test_the_slow_approach_near_a_bifurcation_is_undecided(seed):
    gain = core.stability_loss(RandomNetwork(), seed=seed).gain
    for steps in (1000, 4000, 16_000):
        run = core.run_network(RandomNetwork(g=gain - 0.002), steps, seed)
        assert run.regime.name == "undecided"


def logistic_orbit(rate, steps=4000):
    x = [0.3]
    for _ in range(steps):
        x.append(rate * x[-1] * (1 - x[-1]))
    x = np.array(x)
    return x[1:, None], np.log(np.abs(rate * (1 - 2 * x[:-1])))


@pytest.mark.parametrize(
    ("rate", "name"),
    [
        (2.8, "fixed point"),
        (2.998, "undecided"),
        (3, "undecided"),
        (3.2, "cycle of period 2"),
        (3.55, "cycle of period 8"),
        (3.835, "cycle of period 3"),
        (3.9, "chaos"),
    ],
)
def test_the_regimes_of_the_logistic_map_get_their_known_names(rate, name):
    assert str(name_regime(*logistic_orbit(rate))) == name


def test_chaos_that_ends_during_the_measurement_is_not_called_chaos():
    chaos, rest = logistic_orbit(3.9, 3600), logistic_orbit(2.8, 400)
    assert name_regime(*map(np.concatenate, zip(chaos, rest, strict=True))).name == "undecided"


@pytest.mark.parametrize(
    ("net", "seed", "bifurcation"),
    [
        (RandomNetwork(), 1, "flip"),
        (RandomNetwork(), 2, "Neimark–Sacker"),
        (RandomNetwork(theta_bar=-1, j_bar=-3), 0, "flip"),
    ],
)
def test_runs_on_either_side_confirm_the_loss_of_stability(net, seed, bifurcation):
    loss = core.stability_loss(net, seed=seed)
    below, above = (
        core.run_network(replace(net, g=share * loss.gain), 10_000, seed) for share in (0.98, 1.02)
    )
    assert (loss.bifurcation, abs(loss.eigenvalue)) == (bifurcation, pytest.approx(1, abs=1e-4))
    assert below.regime.name == "fixed point"
    assert str(above.regime) == ("cycle of period 2" if bifurcation == "flip" else "torus")
    assert above.spectrum.at_fixed_point
    assert below.spectrum.radius < 1 < above.spectrum.radius


def test_at_a_fold_the_state_jumps():
    net = RandomNetwork(theta_bar=0.2, j_bar=1, n_neurons=12)
    loss, drawn = core.stability_loss(net, seed=72), core.draw_network(net, seed=72)
    x, visited = drawn.start, []
    for g in loss.gain * np.linspace(0.005, 1.005, 101):
        for _ in range(500):
            x = plain_step(drawn, x, g)
        visited.append(x)
    *smooth, last = np.abs(np.diff(visited, axis=0)).max(axis=1)
    assert loss.bifurcation == "fold"
    assert last > 3 * max(smooth)


def test_identical_neurons_lose_stability_where_the_scalar_map_does():
    # x = ½ is fixed, with the eigenvalue g J̄ / 2.
    for j_bar, bifurcation in ((2, "fold"), (-2, "flip")):
        loss = core.stability_loss(RandomNetwork(4, j_bar / 2, 0, 0, j_bar, 4))
        assert (loss.gain, loss.bifurcation) == (pytest.approx(1, abs=1e-4), bifurcation)
    assert core.stability_loss(RandomNetwork(theta_bar=5, n_neurons=20)) is None


@quick
@given(SMALL_NETWORKS, st.integers(0, 99))
def test_a_sweep_is_a_run_at_each_gain_to_the_last_bit(net, seed):
    sweep = core.sweep_gains(net, [net.g, 10 * net.g], 301, seed)
    for index, g in enumerate(sweep.gains):
        run = core.run_network(replace(net, g=g), 301, seed)
        assert (sweep.exponents[index], sweep.errors[index]) == (run.exponent, run.exponent_error)
        assert sweep.regimes[index] == run.regime
        np.testing.assert_allclose(sweep.mean_activity[index], run.x[151:].mean(axis=1))
    assert core.lyapunov_exponent(net, steps=301, seed=seed) == sweep.exponents[0]


def test_an_extended_sweep_outlasts_a_chaotic_transient():
    gains = [3, 8.05, 8.5, 8.55, 10]
    sweep = core.sweep_gains(RandomNetwork(), gains, seed=1, longest=10_000)
    runs = [core.run_network(RandomNetwork(g), 10_000, seed=1) for g in gains]
    assert sweep.exponents == pytest.approx([run.exponent for run in runs], abs=1e-3)
    assert sweep.table().regime.tolist() == [str(run.regime) for run in runs]


def exponent_in_logarithms(run):
    """Along the run's own orbit, with the tangent kept as signs and logarithms."""
    drawn, g = run.drawn, run.drawn.net.g
    v, logs = np.ones(len(drawn.start)), []
    for x in run.x[:-1]:
        gu, pulled = g * (drawn.weights @ x - drawn.thresholds), drawn.weights @ v
        sizes = np.log(2 * g) - 2 * np.logaddexp(gu, -gu) + np.log(np.abs(pulled))
        logs.append(logsumexp(2 * sizes) / 2)
        v = np.sign(pulled) * np.exp(sizes - logs[-1])
    return np.mean(logs[len(logs) // 2 :])


@pytest.mark.parametrize(
    ("net", "expected"),
    [
        (RandomNetwork(6, j_bar=-10), -24.73),
        (RandomNetwork(50, n_neurons=10), -4.876),
        (RandomNetwork(300), None),
        (RandomNetwork(1000, theta_bar=-100, n_neurons=5), None),
    ],
)
def test_the_exponent_of_a_saturated_network_is_finite(net, expected):
    run = core.run_network(net, 1000)
    allowed = 2 * run.exponent_error + 1e-6
    assert run.exponent == pytest.approx(exponent_in_logarithms(run), abs=allowed)
    assert expected is None or run.exponent == pytest.approx(expected, rel=1e-3)


def test_a_saturated_fixed_point_keeps_its_eigenvalues():
    run = core.run_network(RandomNetwork(12, theta_bar=-1, sigma_j=0.1, j_bar=4))
    assert run.exponent < -100
    assert np.log(run.spectrum.radius) == pytest.approx(run.exponent, abs=1e-3)


@pytest.mark.parametrize("g", [8.75, 9.5, 10.75, 12])
def test_in_chaos_the_spectrum_is_that_of_an_unstable_fixed_point(g):
    run = core.run_network(RandomNetwork(g), seed=1)
    x = run.spectrum.x
    np.testing.assert_allclose(plain_step(run.drawn, x, g), x, atol=1e-10)
    assert run.spectrum.radius > 1


@pytest.mark.slow
def test_in_chaos_two_errors_mostly_cover_the_exponent_of_a_far_longer_run():
    misses = []
    for seed in range(120):
        net = RandomNetwork(g=12, sigma_j=1.5, n_neurons=50)
        run = core.run_network(net, 2000, seed)
        if run.regime.name == "chaos":
            long = core.run_network(net, 30_000, seed)
            if long.regime.name == "chaos":
                misses.append(abs(run.exponent - long.exponent) > 2.1 * run.exponent_error)
    assert len(misses) > 30
    assert np.mean(misses) < 0.17


@quick
@given(SMALL_NETWORKS, st.sampled_from([0, 1, 100]))
def test_no_setting_gives_nan(net, factor):
    net = replace(net, g=factor * net.g)
    run, sweep = core.run_network(net, 200), core.sweep_gains(net, [0, net.g], 200)
    numbers = [run.exponent, run.exponent_error, run.spectrum.radius, *sweep.exponents]
    assert not np.isnan([*numbers, *sweep.errors, *core.separation(net, 5)]).any()
    assert sweep.exponents[0] == -np.inf


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: core.lyapunov_exponent(RandomNetwork(n_neurons=10_000)), "n_neurons"),
        (lambda: core.lyapunov_exponent(RandomNetwork(), seed=-1), "seed"),
        (lambda: core.run_network(RandomNetwork(), steps=10), "steps"),
        (lambda: core.run_network(RandomNetwork(), steps=1_000_000), "Reduce steps"),
        (lambda: core.sweep_gains(RandomNetwork(), [1, -2]), "gains"),
        (lambda: core.sweep_gains(RandomNetwork(), 3), "gains"),
        (lambda: core.sweep_gains(RandomNetwork(), [3], longest=500), "longest"),
        (lambda: core.separation(RandomNetwork(), nudge=0), "nudge"),
        (lambda: core.settling(RandomNetwork(), steps=0), "steps"),
        (lambda: core.phase_diagram(RandomNetwork(), [1], ["a"]), "thresholds"),
    ],
)
def test_bad_input_is_named(call, named):
    with pytest.raises(ValueError, match=named):
        call()


def test_a_number_of_steps_cannot_be_taken_for_a_seed():
    with pytest.raises(TypeError):
        core.lyapunov_exponent(RandomNetwork(), 5000)
