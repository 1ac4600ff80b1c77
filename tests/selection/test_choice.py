import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import core

TEACHER = core.TEACHERS["cross-2d"]
X, Y = core.draw_sample(TEACHER, 200)
COUNT = 4 * np.arange(5) + 1


@pytest.fixture(scope="module")
def known():
    return core.select_hidden_units(X, Y, 0, 4, sigma=0.4)


def test_with_sigma_known_the_score_is_the_papers(known):
    expected = [stats.norm(known.predict(X, k), 0.4).logpdf(Y).sum() for k in range(5)]
    np.testing.assert_allclose(known.table.log_likelihood, expected)
    np.testing.assert_allclose(known.table.score, expected - COUNT / 2 * np.log(200))
    assert known.k_hat == known.table.score.idxmax() == known.model.k == 2
    assert known.fits[0].beta == pytest.approx(Y.mean())


def test_an_estimated_sigma_is_counted_and_corrected_for():
    choice = core.select_hidden_units(X, Y, 0, 4)
    residuals = [Y - choice.predict(X, k) for k in range(5)]
    expected = [stats.norm(0, np.sqrt(np.mean(r**2))).logpdf(r).sum() for r in residuals]
    np.testing.assert_allclose(choice.table.log_likelihood, expected)
    penalty = (COUNT + 1) / 2 * np.log(200) * 200 / (200 - COUNT - 2)
    np.testing.assert_allclose(choice.table.penalty, penalty)


@pytest.mark.parametrize(
    ("penalty", "expected"),
    [
        ("AIC", COUNT),
        ("Hannan–Quinn", COUNT * np.log(np.log(200))),
        ("√n", COUNT * 200**0.5 / 2),
        ("linear", COUNT * 40),
        (core.Penalty(c=3, alpha=0.25), 3 * COUNT * 200**0.25),
        (lambda n, k: n * k**2, [0, 200, 800, 1800, 3200]),
    ],
)
def test_any_penalty_rescores_the_same_fits(known, penalty, expected):
    rescored = known.rescored(penalty)
    np.testing.assert_allclose(rescored.table.penalty, expected)
    assert rescored.fits is known.fits
    assert rescored.k_hat == np.argmax(known.log_likelihood - expected)


def test_sizes_that_leave_no_residuals_are_left_out_only_when_sigma_is_estimated():
    assert list(core.select_hidden_units(X[:16], Y[:16]).fits) == [1, 2, 3]
    assert list(core.select_hidden_units(X[:15], Y[:15]).fits) == [1, 2]
    assert list(core.select_hidden_units(X[:15], Y[:15], sigma=0.4).fits) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("k", [0, 1])
@pytest.mark.parametrize("d", [1, 2, 3, 4, 5])
def test_small_tables_seldom_overshoot(k, d):
    options = {"min_units": 0, "max_units": 3, "estimate_sigma": True}
    study = core.consistency_study(core.random_teacher(k, d), 0.4, [50], 60, **options)
    assert np.mean(study.k_hat() == k) >= 0.9


def test_pandas_columns_are_taken_as_arrays(known):
    table = core.select_hidden_units(pd.DataFrame(X), pd.Series(Y), 0, 4, sigma=0.4).table
    pd.testing.assert_frame_equal(table, known.table)


def test_each_size_of_a_growing_sample_is_a_selection_on_its_first_rows():
    path = list(core.select_along(X, Y, [200, 30, 60], max_units=3, seed=4))
    assert [step.n for step in path] == [30, 60, 200]
    for step in path:
        alone = core.select_hidden_units(X[: step.n], Y[: step.n], max_units=3, seed=4)
        assert step.fits == alone.fits


def test_a_selection_in_steps_pauses_and_ends_at_the_same_fits(known):
    steps, pauses = core.select_in_steps(X, Y, 0, 4, sigma=0.4), 0
    with pytest.raises(StopIteration) as end:
        while next(steps) is None:
            pauses += 1
    assert pauses > 8
    assert end.value.value.fits == known.fits


def spoiled(values, value):
    values = values.copy()
    values[5] = value
    return values


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": spoiled(X, np.nan)}, r"x has a missing value at index 5, 0"),
        ({"y": spoiled(Y, np.inf)}, "y has inf at index 5"),
        ({"y": Y + 1j}, "y must be .* real numbers"),
        ({"x": [["a", "b"]] * 200}, "x must be .* real numbers"),
        ({"y": np.full(200, 0.1)}, "y is constant"),
        ({"x": np.ones((200, 2))}, "Every column of x is constant"),
        ({"y": Y[:-1]}, "same length, not 200 and 199"),
        ({"y": X}, "y must hold one number per row"),
        ({"x": np.ones((200, 21))}, "columns of x must be .* 1 to 20"),
        ({"x": X[:7], "y": Y[:7]}, "Too few rows: .* at least 8"),
        ({"x": [], "y": []}, "Too few rows"),
        ({"sigma": 0}, "sigma must be"),
        ({"sigma": -1}, "sigma must be"),
        ({"sigma": np.nan}, "sigma must be"),
        ({"min_units": 4, "max_units": 3}, "min_units must be at most max_units"),
        ({"max_units": 2.5}, "max_units must be a whole number"),
        ({"seed": -1}, "seed must be"),
        ({"bound": 0}, "bound must be"),
        ({"eta": 0}, "eta must be"),
        ({"bound": 1, "eta": 2}, "eta must be below bound"),
        ({"activation": "relu"}, "activation must be one of"),
        ({"penalty": "MDL"}, "penalty .* must be one of BIC"),
        ({"penalty": lambda n, k: np.nan}, r"penalty\(200, 1\) must be a finite number"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(core.InputError, match=message):
        core.select_hidden_units(**{"x": X, "y": Y} | arguments)


@pytest.mark.parametrize("sizes", [[], [50, 201], [50.5], 50])
def test_bad_sizes_are_refused_before_any_fit(sizes):
    with pytest.raises(core.InputError, match="sizes"):
        core.select_along(X, Y, sizes)


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "selection.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        if "distributed" not in code:
            exec(code, names)
    assert names["choice"].k_hat == 3
