import dataclasses
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import core


@pytest.mark.parametrize(
    ("activation", "phi"), [("tanh", math.tanh), ("logistic", lambda s: 1 / (1 + math.exp(-s)))]
)
def test_prediction_follows_the_formula(activation, phi):
    model = core.Regressor(0.5, [2, -1], [0.1, 0.3], [[1, -2], [0.5, 4]], activation)
    terms = [2 * phi(0.1 + 0.7 + 0.4), -phi(0.3 + 0.35 - 0.8)]
    assert model.unit_outputs([[0.7, -0.2]])[0] == pytest.approx(terms)
    assert model.predict([[0.7, -0.2]]) == pytest.approx([0.5 + sum(terms)])
    assert (model.k, model.d, model.n_parameters) == (2, 2, 9)


def test_the_constant_has_no_units():
    constant = core.Regressor(3, [], [], np.empty((0, 2)))
    assert constant.predict(np.ones((4, 2))).tolist() == [3] * 4
    assert constant.canonical() == constant


def test_a_regressor_is_a_frozen_value():
    a = np.array([1.0])
    model = core.Regressor(0, a, [0], [2])
    a[0] = 5
    assert model == core.Regressor(0, [1], [-0.0], [[2]]) == pickle.loads(pickle.dumps(model))
    assert len({model, core.Regressor(0, [1], [0], [2]), core.Regressor(1, [1], [0], [2])}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.beta = 1
    with pytest.raises(ValueError, match="read-only"):
        model.a[0] = 2


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 6), st.integers(1, 4), st.integers(0, 999), st.booleans())
def test_the_canonical_form_undoes_any_signs_and_order(k, d, seed, logistic):
    rng = np.random.default_rng(seed)
    model = core.random_teacher(k, d, seed, "logistic" if logistic else "tanh")
    sign, order = rng.choice([-1, 1], k), rng.permutation(k)
    beta = model.beta + logistic * model.a[sign < 0].sum()
    parts = (sign * model.a)[order], (sign * model.b)[order], (sign[:, None] * model.w)[order]
    ours, theirs = core.Regressor(beta, *parts, model.activation).canonical(), model.canonical()
    for name in "beta", "a", "b", "w":
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-12)
    x = rng.standard_normal((20, d))
    np.testing.assert_allclose(ours.predict(x), model.predict(x), atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, [1, 2], [0], [[1]]), "shapes"),
        ((0, [np.nan], [0], [[1]]), "a has a missing value"),
        ((np.inf, [1], [0], [[1]]), "beta"),
        ((0, [1], [0], [[1] * 21]), "columns of w"),
        ((0, [1], ["one"], [[1]]), "b must be"),
        ((0, [1], [0], [[1]], "relu"), "activation must be one of tanh, logistic"),
    ],
)
def test_a_bad_regressor_is_refused(arguments, message):
    with pytest.raises(core.InputError, match=message):
        core.Regressor(*arguments)


def test_inputs_of_the_wrong_width_are_refused():
    with pytest.raises(core.InputError, match=r"x must have shape \(n, 2\)"):
        core.TEACHERS["cross-2d"].predict(np.ones((5, 3)))


@pytest.mark.parametrize("input_df", [None, 4])
def test_a_larger_sample_extends_a_smaller_one(input_df):
    teacher = core.TEACHERS["pair-5d"]
    small, large = (core.draw_sample(teacher, n, seed=3, input_df=input_df) for n in (37, 5000))
    for part, whole in zip(small, large, strict=True):
        np.testing.assert_array_equal(part, whole[:37])


@pytest.mark.parametrize(("input_df", "law"), [(None, stats.norm), (5, stats.t(5, scale=0.6**0.5))])
def test_samples_follow_their_laws(input_df, law):
    teacher = core.TEACHERS["cross-2d"]
    x, y = core.draw_sample(teacher, 20_000, sigma=0.3, input_df=input_df)
    assert stats.kstest(x.ravel(), law.cdf).pvalue > 0.001
    assert stats.kstest(y - teacher.predict(x), stats.norm(0, 0.3).cdf).pvalue > 0.001


def test_presets_and_random_teachers_lie_in_the_default_set():
    random = [core.random_teacher(k, d, 7) for k in (0, 1, 4, 8) for d in (1, 2, 5, 20)]
    for teacher in *core.TEACHERS.values(), *random:
        assert core.check_teacher(teacher, sigma=0.4) is None
    assert {teacher.d for teacher in core.TEACHERS.values()} == {1, 2, 5}
