"""The compiled parts, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy.optimize import least_squares

import core
from core.selection import descent
from core.selection.problem import condensed, fill_gram, problem_of, workspace
from core.selection.space import Space, split
from core.steps import finish

EFFORT = descent.Effort(damping=1e-3, steps=500, tolerance=1e-8)


def case(d, n, activation="tanh", bound=10):
    x, y = core.draw_sample(core.random_teacher(2, d, n), n)
    columns = np.ascontiguousarray(x.T)
    problem = problem_of(Space(d, activation, bound, 0.1), columns, y, 1e-10)

    def residuals(theta):
        linear, units = split(theta, d)
        network = core.Regressor(linear[0], linear[1:], units[:, 0], units[:, 1:], activation)
        return y - network.predict(x)

    return problem, columns, y, residuals


def gram_of(problem, theta):
    z = workspace(problem, len(theta) + 1)
    gram = np.empty((len(z), len(z)))
    fill_gram(problem, theta, z, gram)
    return np.tril(gram[: len(theta) + 1, : len(theta) + 1])


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize(("d", "n", "k"), [(1, 5, 1), (2, 257, 3), (7, 1001, 2)])
def test_the_normal_equations_are_those_of_a_numerical_jacobian(d, n, k, activation):
    problem, _, _, residuals = case(d, n, activation)
    theta = np.random.default_rng(0).standard_normal(k * (d + 2) + 1)
    theta[1 : k + 1] = 1  # the factors a_i are left out
    nudges = 1e-6 * np.eye(len(theta))
    jacobian = [(residuals(theta - nudge) - residuals(theta + nudge)) / 2e-6 for nudge in nudges]
    z = np.array([*jacobian, residuals(theta)])
    np.testing.assert_allclose(gram_of(problem, theta), np.tril(z @ z.T), rtol=1e-6, atol=1e-6)


def test_binning_one_input_keeps_the_rss_of_a_smooth_network():
    problem, columns, y, residuals = case(1, 5000)
    binned, theta = condensed(problem, columns, y), np.array([0.1, 1.0, 0.5, 2.0])
    assert binned.rows <= 128
    assert gram_of(binned, theta)[-1, -1] == pytest.approx((residuals(theta) ** 2).sum(), rel=1e-4)


@pytest.mark.parametrize("bound", [1, 2, 10])
@pytest.mark.parametrize("seed", range(4))
def test_scipy_cannot_improve_on_where_a_descent_ends(seed, bound):
    problem, _, _, residuals = case(2, 100 + seed, bound=bound)
    start = np.random.default_rng(seed).standard_normal((1, 9))
    fit = finish(descent.race(problem, start, EFFORT))
    assert fit.converged and np.abs(fit.theta).max() <= bound
    assert fit.rss == pytest.approx((residuals(fit.theta) ** 2).sum(), rel=1e-9)
    further = least_squares(residuals, fit.theta, bounds=(-bound, bound), max_nfev=20)
    assert 2 * further.cost == pytest.approx(fit.rss, rel=1e-5)


def test_a_long_race_pauses_and_ends_at_the_same_minimum(monkeypatch):
    problem, starts = case(2, 100)[0], np.random.default_rng(0).standard_normal((3, 9))
    whole = finish(descent.race(problem, starts.copy(), EFFORT))
    monkeypatch.setattr(descent, "WORK_PER_PAUSE", 0)
    assert len(list(descent.race(problem, starts.copy(), EFFORT))) > 2
    assert finish(descent.race(problem, starts, EFFORT)).rss == pytest.approx(whole.rss, rel=1e-8)
