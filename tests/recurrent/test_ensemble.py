from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from threadpoolctl import threadpool_limits

import core
from core import threads
from core.recurrent import batch, draws, published
from core.recurrent.ensemble import Plan
from core.recurrent.products import MatrixFreeProduct

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "data" / "ensemble_reference.csv")


@pytest.mark.slow
@pytest.mark.parametrize("matrix_free", [True, False])
@pytest.mark.parametrize("pooled", [True, False])
@pytest.mark.parametrize("row", REFERENCE.to_dict("records"), ids=range(len(REFERENCE)))
def test_every_path_matches_the_direct_simulation(row, pooled, matrix_free, monkeypatch):
    monkeypatch.setattr(Plan, "matrix_free", matrix_free)
    net = core.RandomNetwork(**{f.name: row[f.name] for f in fields(core.RandomNetwork)})
    networks = 300_000 // net.n_neurons
    table = core.simulate(net, row["t_m"], networks, pooled, seed=1).moments()
    for name in ("M1", "M2", "M3", "M4"):
        error = np.hypot(table.std_error[name], row[f"{name}_std_error"])
        assert abs(table.value[name] - row[name]) < 3.5 * error


@pytest.mark.parametrize("g", [0, 0.5, 4, 50])
def test_matrix_free_products_come_from_one_fixed_matrix(g):
    """With orthonormal images in place of Gaussian ones, Z must preserve every inner product."""
    rng = np.random.default_rng(0)
    images = np.linalg.qr(rng.normal(size=(200, 100, 40))).Q.mT.astype(np.float32)
    times_z = MatrixFreeProduct(images)
    x, inputs, outputs = rng.random((200, 100), np.float32), [], []
    for _ in range(40):
        inputs.append(x)
        outputs.append(times_z(x))
        x = core.RandomNetwork(g=g).transfer(outputs[-1])
    inputs, outputs = np.stack(inputs, 1), np.stack(outputs, 1)
    np.testing.assert_allclose(outputs @ outputs.mT, inputs @ inputs.mT, atol=2e-4)


@pytest.mark.parametrize(
    ("net", "pooled", "networks"),
    [
        (core.RandomNetwork(theta_bar=0.2, n_neurons=30), False, 400),
        (core.RandomNetwork(theta_bar=0.2, n_neurons=30), True, 100),
        (core.RandomNetwork(theta_bar=1, sigma_j=0.5, j_bar=2, n_neurons=30), True, 200),
        (core.RandomNetwork(theta_bar=-1.5, j_bar=-3, n_neurons=30), True, 200),
    ],
)
@pytest.mark.slow
def test_standard_errors_match_the_distance_from_the_truth(net, pooled, networks):
    samples = [core.simulate(net, 10, networks, pooled, seed) for seed in range(300)]
    values, errors = np.array([sample.estimates for sample in samples]).swapaxes(0, 1)
    truth, _ = core.Sample(net, 10, np.vstack([sample.u for sample in samples])).estimates
    ratios = np.sqrt(np.nanmean(errors**2, 0) / ((values - truth) ** 2).mean(0))
    np.testing.assert_allclose(ratios[[0, 1, 2, 3, 5]], 1, rtol=0.15)
    # An even split between two states gives the variance and the kurtosis a skewed law, which takes
    # a wider bar to cover.
    assert 0.85 < min(ratios[[4, 6]]) <= max(ratios[[4, 6]]) < (1.4 if net.j_bar else 1.15)
    assert np.isfinite(errors).mean() > 0.9
    assert (abs(values - truth) > 1.96 * errors).mean(0).max() < 0.1


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(0.5, 10), st.floats(-0.3, 0.3), st.integers(2, 60), st.integers(1, 30))
def test_moments_agree_with_scipy(g, theta_bar, n_neurons, t_m):
    net = core.RandomNetwork(g=g, theta_bar=theta_bar, n_neurons=n_neurons)
    sample = core.simulate(net, t_m, networks=50, pooled=True)
    x = (1 + np.tanh(g * sample.u.ravel())) / 2
    expected = [*(np.mean(x**k) for k in range(1, 5)), x.var(), stats.skew(x)]
    expected.append(stats.kurtosis(x, fisher=False))
    np.testing.assert_allclose(sample.moments().value, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(("n_neurons", "t_m"), [(100, 15), (100, 45), (30_000, 25)])
def test_a_seed_gives_one_result_whatever_the_cache_and_threads(n_neurons, t_m, monkeypatch):
    net, networks = core.RandomNetwork(g=8, n_neurons=n_neurons), 120_000 // n_neurons
    draws.forget_draws()
    cold = core.simulate(net, t_m, networks, pooled=True).u
    core.simulate(net, t_m + 20, networks)
    for cores in (1, 5):
        monkeypatch.setattr(threads, "usable_cores", lambda cores=cores: cores)
        with threadpool_limits(cores):
            np.testing.assert_array_equal(core.simulate(net, t_m, networks, pooled=True).u, cold)
    np.testing.assert_array_equal(
        core.simulate(net, t_m, networks // 2).u, cold[: networks // 2, :1]
    )
    assert not np.array_equal(core.simulate(net, t_m, networks, True, seed=1).u, cold)


@pytest.mark.parametrize("t_m", [39, 90])
@pytest.mark.parametrize("changes", [{"g": 1}, {"g": 3}, {"theta_bar": 0.45}, {"j_bar": -3}])
def test_setting_aside_the_networks_at_rest_changes_no_reading(changes, t_m, monkeypatch):
    net = core.RandomNetwork(**changes)
    quick = core.simulate(net, t_m, networks=120, pooled=True)
    np.testing.assert_array_equal(core.simulate(net, t_m, 7, pooled=True).u, quick.u[:7])
    monkeypatch.setattr(batch, "_AT_REST", 0)
    whole = core.simulate(net, t_m, networks=120, pooled=True)
    np.testing.assert_allclose(quick.u, whole.u, atol=2e-5)
    assert quick.straggle == pytest.approx(whole.straggle, abs=1e-5)


def test_kept_draws_are_bounded():
    for seed in range(3):
        core.simulate(core.RandomNetwork(), seed=seed)
    assert 80e6 < draws.kept_bytes() <= 150e6


@pytest.mark.slow
def test_published_tables_and_spreads_are_recovered():
    for g, theta_bar in published.PRINTED:
        sample = core.simulate(core.RandomNetwork(g=g, theta_bar=theta_bar))
        assert core.compare_with_printed(sample).distance.abs().max() < 3
    samples = core.simulate_times(core.RandomNetwork(), [1, 2, 100], 1000, pooled=True)
    np.testing.assert_allclose([s.u.std() for s in samples], [0.587, 0.657, 0.663], atol=0.008)
    assert published.implied_skewness(published.PRINTED[4, 0]) == pytest.approx(-0.008, abs=1e-3)


def compared(net, t_m=20):
    return core.compare_with_printed(core.simulate(net, t_m, 300, pooled=True))


def test_a_pooled_sample_is_compared_with_the_printed_values_own_error():
    m1 = compared(core.RandomNetwork(theta_bar=0.2)).loc["M1"]
    printed_error = np.sqrt(0.1500 / 10_000)  # from the printed variance
    expected = (m1.printed - m1.value) / np.hypot(m1.std_error, printed_error)
    assert m1.distance == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"g": 0}, "g = 0"),
        ({"sigma_j": 0, "sigma_theta": 0, "theta_bar": 0.1}, "σ_J = σ_θ = 0"),
        ({"g": 20, "theta_bar": 3}, "saturated, with every activation at 0"),
        ({"g": 20, "theta_bar": -3, "sigma_j": 0.1}, "saturated, with every activation at 1"),
    ],
)
def test_constant_activations_have_no_shape(changes, reason):
    net = core.RandomNetwork(**changes)
    for result in (core.simulate(net, networks=50, pooled=True), core.mean_field(net)):
        assert list(result.moments().value.isna()) == [False] * 5 + [True] * 2
        assert reason in result.undefined_reason


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: core.RandomNetwork(g=float("nan")), "g must be a number from 0"),
        (lambda: core.RandomNetwork(n_neurons=2.5), "n_neurons must be a whole number"),
        (lambda: core.simulate(core.RandomNetwork(), t_m=-1), "t_m must be"),
        (lambda: compared(core.RandomNetwork(g=4.5)), "The tables print"),
        (lambda: compared(core.RandomNetwork(n_neurons=5)), "n_neurons=5"),
        (lambda: compared(core.RandomNetwork(), t_m=2), "at t_m = 2\\."),
        (lambda: core.simulate(core.RandomNetwork(), seed=-1), "seed must be"),
        (lambda: core.simulate(core.RandomNetwork(), pooled="no"), "pooled must be"),
        (lambda: core.simulate(core.RandomNetwork(), 1, 10**6, True), "Reduce networks"),
        (lambda: core.simulate(core.RandomNetwork(n_neurons=10**6), 500), "Reduce n_neurons"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_single_use_run_keeps_no_draws_and_gives_the_same_sample():
    draws.forget_draws()
    with draws.single_use():
        once = core.simulate(core.RandomNetwork(), networks=50)
    assert draws.kept_bytes() == 0
    assert np.array_equal(core.simulate(core.RandomNetwork(), networks=50).u, once.u)
    assert draws.kept_bytes() > 0
