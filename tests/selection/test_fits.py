"""The fits are the maxima over the compact set, whatever the table."""

import itertools
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import core
from benchmarks.selection_peers import scipy_from_teacher, scipy_restarts

SIGMA = 0.4
DATA = Path(core.__file__).parent / "data"


def shortfall(choice, k, rss):
    return (choice.table.rss[k] - rss) / (2 * SIGMA**2)


def assert_consistent(choice, x, y):
    """The table describes the networks returned, and RSS never rises with k."""
    direct = [((choice.predict(x, k) - y) ** 2).sum() for k in choice.fits]
    np.testing.assert_allclose(choice.rss, direct, rtol=1e-6, atol=1e-9 * len(y) * y.var())
    assert (np.diff(choice.rss) <= 0).all()
    assert np.isfinite(choice.scores).all()


@pytest.mark.slow
def test_at_the_true_size_the_fit_is_as_good_as_one_started_at_the_teacher():
    shapes = itertools.product((1, 2, 3, 4), (1, 2, 5), ("tanh", "logistic"))
    random = [core.random_teacher(k, d, 11, activation) for k, d, activation in shapes]
    gaps = []
    for teacher, n in itertools.product([*core.TEACHERS.values(), *random], (80, 300, 1500)):
        x, y = core.draw_sample(teacher, n, SIGMA, seed=len(gaps))
        options = {"activation": teacher.activation, "bound": 10}
        choice = core.select_hidden_units(x, y, 1, teacher.k, SIGMA, **options)
        gaps.append(shortfall(choice, teacher.k, scipy_from_teacher(x, y, teacher)))
    # At one miss in a hundred, 96 samples can hold two. The benchmark measures the rate.
    assert np.sum(np.array(gaps) > 0.1) <= 2


@pytest.mark.slow
def test_beyond_the_true_size_the_fit_rivals_twenty_restarts():
    gaps = []
    for name, n in ("three-steps", 300), ("cross-2d", 100), ("pair-5d", 200):
        teacher = core.TEACHERS[name]
        x, y = core.draw_sample(teacher, n, SIGMA)
        choice = core.select_hidden_units(x, y, sigma=SIGMA)
        for k in teacher.k + 1, teacher.k + 2:
            gaps.append(shortfall(choice, k, scipy_restarts(x, y, k, seed=0)))
    assert np.maximum(gaps, 0).mean() <= 1


@pytest.mark.parametrize(("name", "n"), [("faint-step", 50_000), ("folds-2d", 12_000)])
def test_a_large_sample_gives_back_the_teacher(name, n):
    teacher = core.TEACHERS[name].canonical()
    x, y = core.draw_sample(teacher, n, SIGMA)
    choice = core.select_hidden_units(x, y, max_units=5, sigma=SIGMA)
    assert choice.k_hat == teacher.k
    assert shortfall(choice, teacher.k, scipy_from_teacher(x, y, teacher)) < 0.1
    assert np.abs(choice.predict(x) - teacher.predict(x)).mean() < 0.02
    assert choice.table.converged[teacher.k] and not choice.table.at_bound[teacher.k]


@pytest.mark.parametrize("name", ["three-steps", "pair-5d"])
def test_without_noise_the_teachers_parameters_come_back(name):
    teacher = core.TEACHERS[name].canonical()
    x = core.draw_sample(teacher, 400)[0]
    choice = core.select_hidden_units(x, teacher.predict(x))
    for part in "beta", "a", "b", "w":
        np.testing.assert_allclose(getattr(choice.model, part), getattr(teacher, part), atol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.integers(0, 999),
    st.sampled_from([1, 2, 4]),
    st.sampled_from([(1, 0.1), (3, 2), (10, 0.1), (50, 0.01)]),
    st.sampled_from(["tanh", "logistic"]),
)
def test_every_fit_lies_in_the_compact_set_and_says_when_it_touches_the_edge(
    seed, d, limits, activation
):
    bound, eta = limits
    x, y = core.draw_sample(core.random_teacher(2, d, seed), 120, seed=seed)
    x, y = (x - x.mean(axis=0)) / x.std(axis=0), (y - y.mean()) / y.std()
    choice = core.select_hidden_units(x, y, 1, 4, activation=activation, bound=bound, eta=eta)
    assert_consistent(choice, x, y)
    for k, fit in choice.fits.items():
        largest = np.abs(np.r_[fit.beta, fit.a, fit.b, fit.w.ravel()]).max() / bound
        shortest = np.linalg.norm(fit.w, axis=1).min() / eta
        assert largest <= 1 + 1e-9 and shortest >= 1 - 1e-9
        if activation == "tanh":  # turning a logistic unit over moves β off the edge
            assert choice.table.at_bound[k] == (largest > 0.9999 or shortest < 1.0001)
            assert fit == fit.canonical()


def test_eta_holds_a_unit_that_would_flatten_into_a_line():
    x = np.random.default_rng(0).standard_normal(200)
    x = (x - x.mean()) / x.std()
    choice = core.select_hidden_units(x, x, 1, 1, bound=100, eta=0.5)
    columns = (np.c_[np.ones(200), np.tanh(b + 0.5 * x)] for b in np.linspace(-1, 1, 2001))
    assert choice.model.w[0, 0] == pytest.approx(0.5, rel=1e-4)
    assert choice.rss[0] == pytest.approx(min(np.linalg.lstsq(c, x)[1][0] for c in columns), 1e-4)
    assert choice.at_bound[0] and choice.converged[0]


@pytest.mark.parametrize("name", ["three-steps", "cross-2d", "pair-5d"])
@pytest.mark.parametrize("sigma_known", [True, False])
def test_units_and_offsets_change_nothing(name, sigma_known):
    x, y = core.draw_sample(core.TEACHERS[name], 300)
    moved = x * np.geomspace(1e-4, 1e6, x.shape[1]) + np.geomspace(0.3, 1e7, x.shape[1])
    plain = core.select_hidden_units(x, y, sigma=SIGMA if sigma_known else None)
    other = core.select_hidden_units(moved, 1e3 * y - 5e5, sigma=400 if sigma_known else None)
    assert other.k_hat == plain.k_hat
    np.testing.assert_allclose(other.rss, 1e6 * plain.rss, rtol=1e-6)
    np.testing.assert_allclose((other.predict(moved) + 5e5) / 1e3, plain.predict(x), atol=1e-6)


def test_blas_threads_and_memory_layout_change_nothing():
    x, y = core.draw_sample(core.TEACHERS["pair-5d"], 2500)
    with threadpool_limits(1):
        one = core.select_hidden_units(x, y, 1, 3)
    with threadpool_limits(4):
        assert core.select_hidden_units(np.asfortranarray(x), y, 1, 3).fits == one.fits


def with_outlier(x):
    x = x.copy()
    x[3] = 999_999_999
    return x


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: np.c_[x, x[:, 0], x.sum(axis=1)],
        lambda x: np.c_[np.full(len(x), 0.1), x],
        lambda x: x > 0,
        lambda x: x[:, 0] > 0,
        lambda x: x[:, 0].round(1),
        lambda x: with_outlier(x[:, 0]),
        lambda x: np.c_[x, with_outlier(x[:, 1]), with_outlier(x[:, 1])],
        lambda x: np.c_[x, np.random.default_rng(0).standard_normal((len(x), 18))],
    ],
    ids=["collinear", "constant", "binary", "two values", "ties", "outlier", "twins", "d = 20"],
)
@pytest.mark.filterwarnings("error")
def test_awkward_columns_still_show_the_one_unit(spoil):
    x, y = core.draw_sample(core.Regressor(0, [1], [0], [[2, 0]]), 500)
    choice = core.select_hidden_units(spoil(x), y, 0, 3)
    assert choice.k_hat in (1, 2)
    assert choice.table.rss[1] < 0.4 * choice.table.rss[0]
    assert_consistent(choice, spoil(x), y)


def test_a_constant_column_gets_no_weight_and_costs_nothing():
    x, y = core.draw_sample(core.TEACHERS["bump"], 100)
    padded = core.select_hidden_units(np.c_[np.full(100, 7.0), x], y)
    assert padded.table.equals(core.select_hidden_units(x, y).table)
    assert not padded.model.w[:, 0].any()


def test_a_collinear_column_gets_no_weight_and_costs_nothing():
    x, y = core.draw_sample(core.TEACHERS["cross-2d"], 100)
    padded = core.select_hidden_units(np.c_[x, 32 + 1.8 * x[:, 0], x.sum(axis=1)], y)
    assert padded.table.equals(core.select_hidden_units(x, y).table)
    assert padded.d == 2 and not padded.model.w[:, 2:].any()
    wild = with_outlier(x)  # alike in one huge row, and in no other
    assert core.select_hidden_units(wild, y, max_units=1).d == 2


@pytest.mark.parametrize(("name", "k"), [("motorcycle", 2), ("weight_loss", 1)])
def test_real_tables(name, k):
    x, y = np.loadtxt(DATA / f"{name}.csv", delimiter=",", skiprows=1).T
    assert core.select_hidden_units(x, y, min_units=0).k_hat == k


@pytest.mark.parametrize("seed", range(5))
def test_the_sunspot_numbers_need_two_units_by_a_small_margin(seed):
    series = np.loadtxt(Path(__file__).parents[1] / "data/sunspots.csv", delimiter=",", skiprows=1)
    lags = np.lib.stride_tricks.sliding_window_view(series[:, 1], 13)[:209]
    table = core.select_hidden_units(lags[:, :-1], lags[:, -1], max_units=3, seed=seed).table
    assert table.score.idxmax() == 2
    assert table.agreed[2] < table.searches[2] == table.agreed[1]


def test_a_clear_choice_stops_once_two_searches_agree():
    table = core.select_hidden_units(*core.draw_sample(core.TEACHERS["one-step"], 5000)).table
    assert table.agreed[1] == table.searches[1] == 2


def test_a_loose_bound_reaches_the_unbounded_fit_of_the_motorcycle_data():
    x, y = np.loadtxt(DATA / "motorcycle.csv", delimiter=",", skiprows=1).T
    assert core.select_hidden_units(x, y, bound=1000).table.rss[2] == pytest.approx(68_413, 1e-3)


def test_memory_is_a_small_multiple_of_the_table():
    x, y = core.draw_sample(core.TEACHERS["pair-5d"], 100_000)
    tracemalloc.start()
    choice = core.select_hidden_units(x, y, 1, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert choice.k_hat == 2
    assert peak < 10 * x.nbytes


@pytest.mark.parametrize("n", [500, 5000])
@pytest.mark.parametrize(
    ("function", "noise", "units"),
    [
        (lambda x: np.tanh(x - 50), 0.1, 1),
        (lambda x: np.tanh(x - 90), 0.1, 1),
        (lambda x: np.sign(x - 30), 0.01, 1),
        (lambda x: np.tanh(x - 49) - np.tanh(x - 51), 0.1, 2),
        (lambda x: x, 0.01, 1),
        (lambda x: np.exp(x / 50), 0.003, 1),
    ],
    ids=["steep", "steep and far", "step", "spike", "line", "exponential"],
)
def test_the_default_set_invents_no_units(function, noise, units, n):
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 100, n)
    y = function(x) + noise * rng.standard_normal(n)
    choice = core.select_hidden_units(x, y)
    assert choice.k_hat == units
    assert choice.table.rss[units] < 1.2 * n * noise**2
    assert_consistent(choice, x, y)


def test_the_set_widens_only_when_it_must_and_no_bound_is_given():
    x = np.linspace(0, 100, 2000)
    y = np.tanh(x - 50) + 0.1 * np.random.default_rng(0).standard_normal(2000)
    free, held = core.select_hidden_units(x, y), core.select_hidden_units(x, y, bound=10)
    assert (free.bound, free.eta, free.k_hat) == (100, 0.01, 1)
    assert (held.bound, held.eta) == (10, 0.1) and held.k_hat > 1
    assert core.select_hidden_units(x, y, eta=0.5).eta == 0.5
    sample = core.draw_sample(core.TEACHERS["three-steps"], 400)
    assert core.select_hidden_units(*sample).bound == 10
