"""One step, against a published example, finite differences and closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.activations import ACTIVATIONS, logistic

MAZUR = [[[0.15, 0.2, 0.35], [0.25, 0.3, 0.35]], [[0.4, 0.45, 0.6], [0.5, 0.55, 0.6]]]
OUTPUTS_AND_LOSSES = [
    *((output, "squared") for output in (*ACTIVATIONS, "softmax")),
    ("logistic", "cross_entropy"),
    ("softmax", "cross_entropy"),
]


def plain_error(mlp, weights, x, c, loss):
    """E from its definition, sharing no code with the passes."""
    functions = {
        "logistic": lambda s: 1 / (1 + np.exp(-mlp.steepness * s)),
        "tanh": np.tanh,
        "relu": lambda s: s * (s > 0),
        "linear": lambda s: s,
        "softmax": lambda s: np.exp(s) / np.exp(s).sum(),
    }
    y = x
    for w, name in zip(weights, mlp.activation_names, strict=True):
        y = functions[name](w[:, :-1] @ y + w[:, -1])
    if loss == "squared":
        return np.sum((y - c) ** 2) / 2
    if mlp.output_activation == "softmax":
        return -np.sum(c * np.log(y))
    return -np.sum(c * np.log(y) + (1 - c) * np.log(1 - y))


def test_mazurs_example():
    mlp = core.MLP(MAZUR, activation="logistic")
    step = core.backprop_step(mlp, [0.05, 0.1], [0.01, 0.99], rate=0.5, train_thresholds=False)
    published = [
        [[0.149780716, 0.199561432, 0.35], [0.249751144, 0.299502287, 0.35]],
        [[0.358916480, 0.408666186, 0.6], [0.511301270, 0.561370121, 0.6]],
    ]
    np.testing.assert_allclose(step.updated.weights, published, rtol=0, atol=1e-9)
    assert step.error == pytest.approx(0.298371109, abs=1e-9)
    assert step.updated.error([0.05, 0.1], [0.01, 0.99]) == pytest.approx(0.291027774, abs=1e-9)
    np.testing.assert_array_equal(mlp.weights, MAZUR)


@pytest.mark.parametrize(("output", "loss"), OUTPUTS_AND_LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@settings(derandomize=True, deadline=None, max_examples=8)
@given(
    shape=st.lists(st.integers(1, 4), min_size=2, max_size=5),
    steepness=st.floats(0.3, 2),
    seed=st.integers(0, 10_000),
)
def test_gradients_match_central_differences(activation, output, loss, shape, steepness, seed):
    shape[-1] += output == "softmax"
    mlp = core.MLP.random(shape, activation, output, steepness, seed)
    mlp = replace(mlp, weights=[w / 2 for w in mlp.weights])
    rng = np.random.default_rng([seed, 1])
    x, c = rng.normal(size=shape[0]), rng.dirichlet(np.ones(shape[-1]))
    step = core.backprop_step(mlp, x, c, loss=loss)
    assert step.error == pytest.approx(plain_error(mlp, mlp.weights, x, c, loss), abs=1e-12)
    for layer, gradient in enumerate(step.gradients):
        for place in np.ndindex(gradient.shape):
            errors = []
            for nudge in (1e-6, -1e-6):
                weights = [w.copy() for w in mlp.weights]
                weights[layer][place] += nudge
                errors.append(plain_error(mlp, weights, x, c, loss))
            assert gradient[place] == pytest.approx((errors[0] - errors[1]) / 2e-6, abs=2e-8)


@pytest.mark.parametrize("phi", [*ACTIVATIONS.values(), logistic(3)])
def test_derivatives_of_the_activations(phi):
    s, h = np.linspace(-3, 3, 20), 1e-4
    before, y, after = (phi.function(s + nudge) for nudge in (-h, 0, h))
    np.testing.assert_allclose(phi.slope(y), (after - before) / (2 * h), atol=1e-7)
    np.testing.assert_allclose(phi.curvature(y), (after - 2 * y + before) / h**2, atol=1e-6)
    single = phi.function(np.float32([-1e4, 0, 1e4]))
    assert single.dtype == phi.slope(single).dtype == phi.curvature(single).dtype == np.float32


def test_one_linear_cell_follows_widrow_hoff():
    w, x = np.array([[0.5, -1, 0.25]]), np.array([2.0, 3.0])
    step = core.backprop_step(core.MLP([w], "linear"), x, 1, rate=0.1)
    np.testing.assert_allclose(step.updated.weights[0], w + 0.1 * 2.75 * np.append(x, 1))


def test_a_batch_takes_the_mean_of_its_examples():
    mlp = core.MLP.random((3, 4, 2), "tanh")
    x, c = np.split(np.random.default_rng(0).normal(size=(6, 5)), [3], axis=1)
    batch = core.backprop_step(mlp, x, c)
    singles = [core.backprop_step(mlp, *example) for example in zip(x, c, strict=True)]
    assert batch.error == pytest.approx(np.mean([step.error for step in singles]))
    for layer in (0, 1):
        mean = np.mean([step.gradients[layer] for step in singles], axis=0)
        np.testing.assert_allclose(batch.gradients[layer], mean)
        np.testing.assert_allclose(batch.deltas[layer], [step.deltas[layer] for step in singles])


@pytest.mark.parametrize(
    ("output", "weights", "target"),
    [("logistic", [[-1000, 0]], 1), ("softmax", [[0, 0], [1000, 0]], [1, 0])],
)
def test_cross_entropy_of_a_confident_mistake_is_finite(output, weights, target):
    mlp = core.MLP([weights], output_activation=output)
    step = core.backprop_step(mlp, 1, target, loss="cross_entropy")
    assert (step.error, step.gradients[0][0, 0]) == (1000, -1)


@pytest.mark.parametrize("place", [(0, 1, 0), (0, 2, 2), (1, 0, 1), (2, 1, 3)])
def test_the_routes_from_a_weight_add_up_to_its_gradient(place):
    step = core.backprop_step(core.MLP.random((2, 3, 3, 2), "tanh"), [0.5, -1], [1, 0])
    blame = core.Blame(step, *place)
    routes = blame.routes(most=100)
    assert sum(route.product for route in routes) == pytest.approx(blame.gradient)
    assert blame.routes(most=2) == routes[:2]
    low, high = blame.errors_at([blame.weight - 1e-6, blame.weight + 1e-6])
    assert (high - low) / 2e-6 == pytest.approx(blame.gradient, abs=1e-8)
    squares = sum(np.sum(gradient**2) for gradient in step.gradients)
    assert blame.share == pytest.approx(blame.gradient**2 / squares)


def test_predictions_do_not_depend_on_how_many_rows_are_asked():
    mlp = core.MLP.random((2, 16, 3), "tanh", "softmax")
    x = np.random.default_rng(0).normal(size=(2500, 2))
    np.testing.assert_allclose(mlp.predict(x), mlp.states(x)[-1], atol=1e-14)
    np.testing.assert_allclose(mlp.predict(x[-1]), mlp.predict(x)[-1], atol=1e-14)


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("weights", lambda _: core.MLP([])),
        ("weights", lambda _: core.MLP(None)),
        ("weights", lambda _: core.MLP([[[1, np.nan]]])),
        ("weights of layer 2", lambda _: core.MLP([np.ones((2, 3)), np.ones((1, 2))])),
        ("activation", lambda _: core.MLP(MAZUR, "softmax")),
        ("steepness", lambda _: core.MLP(MAZUR, steepness=0)),
        ("input_names", lambda _: core.MLP(MAZUR, input_names=["a"])),
        ("shape", lambda _: core.MLP.random((100_000, 100_000))),
        ("x must", lambda mlp: core.backprop_step(mlp, [1, 2, 3], [0, 1])),
        ("target", lambda mlp: core.backprop_step(mlp, [1, 2], [0, 2], loss="cross_entropy")),
        ("rate", lambda mlp: core.backprop_step(mlp, [1, 2], [0, 1], rate=-1)),
        ("overflows", lambda mlp: core.backprop_step(mlp, [1, 2], [1e200, 1])),
        ("batch_size", lambda mlp: core.train(mlp, [[1, 2]], [[0, 1]], batch_size=0)),
        ("as many", lambda mlp: core.train(mlp, [[1, 2], [3, 4]], [[0, 1]])),
        ("noise", lambda _: core.make_dataset("xor", noise=2000)),
    ],
)
def test_bad_input_is_named(named, call):
    with pytest.raises(core.InputError, match=named):
        call(core.MLP(MAZUR))
