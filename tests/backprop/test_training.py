"""Training, against scikit-learn and against single steps; and the data that it is given."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import chisquare
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor

import core
from core.activations import ACTIVATIONS
from core.backprop.descent import epoch_order


def assert_same_weights(first, second, **tolerance):
    for ours, theirs in zip(first, second, strict=True):
        np.testing.assert_allclose(ours, theirs, **({"rtol": 0} | tolerance))


@pytest.mark.parametrize("dataset", ["bumps", "moons", "iris"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("size", "momentum", "decay"), [(1, 0, 0), (5, 0.9, 0.01), (75, 0, 0)])
def test_an_epoch_matches_scikit_learn(dataset, activation, size, momentum, decay):
    problem = core.Problem(core.make_dataset(dataset, n=150), test_share=0)
    x, c = (part[::2] if dataset != "moons" else part[:75] for part in problem.train)
    kind = MLPRegressor if dataset == "bumps" else MLPClassifier
    peer = kind(
        hidden_layer_sizes=(4, 3),
        activation=activation.replace("linear", "identity"),
        solver="sgd",
        batch_size=size,
        learning_rate_init=0.02,
        momentum=momentum,
        nesterovs_momentum=False,
        alpha=decay * size,  # it divides its penalty by the batch size
        shuffle=False,
        random_state=0,
    )
    y = c.argmax(axis=1) if dataset == "iris" else c[:, 0]

    def peer_weights():
        pairs = zip(peer.coefs_, peer.intercepts_, strict=True)
        return [np.column_stack([w.T, threshold]) for w, threshold in pairs]

    peer.partial_fit(x, y, **({} if dataset == "bumps" else {"classes": np.unique(y)}))
    mlp = core.MLP(peer_weights(), activation, problem.output_activation)
    del peer._optimizer  # so that its next epoch starts at rest, as ours does
    peer.partial_fit(x, y)
    loss = "squared" if dataset == "bumps" else "cross_entropy"
    rule = {"loss": loss, "momentum": momentum, "weight_decay": decay}
    run = core.train(mlp, x, c, 0.02, 1, size, shuffle=False, **rule)
    assert_same_weights(run.mlp.weights, peer_weights(), atol=1e-11)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    size=st.integers(1, 12),
    momentum=st.sampled_from([0, 0.8]),
    weight_decay=st.sampled_from([0, 0.05]),
    train_thresholds=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_many_single_steps_equal_one_long_run(size, seed, **rule):
    data = core.make_dataset("circle", n=13, seed=seed)
    mlp, velocity = core.MLP.random((2, 3, 2, 1), "tanh", "logistic", seed=seed), None
    run = core.train(mlp, data.x, data.y, 0.2, 4, size, seed, **rule)
    errors = [mlp.error(data.x, data.y)]
    for epoch in range(4):
        for rows in np.split(epoch_order(13, seed, epoch), range(size, 13, size)):
            step = core.backprop_step(
                mlp, data.x[rows], data.y[rows], 0.2, velocity=velocity, **rule
            )
            mlp, velocity = step.updated, step.velocity
        errors.append(mlp.error(data.x, data.y))
    assert_same_weights(run.mlp.weights, mlp.weights)
    assert (run.errors.tolist(), run.stop_reason) == (errors, "completed")


@pytest.mark.parametrize("size", [3, 50, 450, None])
@pytest.mark.parametrize(("output", "loss"), [("linear", "squared"), ("softmax", "cross_entropy")])
def test_large_layers_and_batches_follow_the_formulas_and_their_steps(size, output, loss):
    rng = np.random.default_rng(0)
    x, c = rng.normal(size=(500, 9)), rng.dirichlet(np.ones(5), 500)
    mlp = core.MLP.random((9, 20, 5), "tanh", output)
    run = core.train(mlp, x, c, 0.1, 2, size, loss=loss, shuffle=False)
    w1, w2 = mlp.weights
    for rows in 2 * np.split(np.arange(500), range(size or 500, 500, size or 500)):
        mlp = core.backprop_step(mlp, x[rows], c[rows], 0.1, loss=loss).updated
        y0 = np.column_stack([x[rows], np.ones(len(rows))])
        y1 = np.column_stack([np.tanh(y0 @ w1.T), np.ones(len(rows))])
        d2 = (y1 @ w2.T if output == "linear" else softmax(y1 @ w2.T, axis=1)) - c[rows]
        d1 = ((d2 @ w2) * (1 - y1**2))[:, :-1]
        w1, w2 = w1 - 0.1 * d1.T @ y0 / len(rows), w2 - 0.1 * d2.T @ y1 / len(rows)
    assert_same_weights(run.mlp.weights, [w1, w2], atol=1e-12)
    assert_same_weights(run.mlp.weights, mlp.weights)
    assert run.errors[-1] == mlp.error(x, c, loss)


def test_every_order_of_the_examples_is_as_likely():
    orders = Counter(tuple(epoch_order(4, seed, epoch)) for seed, epoch in np.ndindex(200, 200))
    assert set(orders) == set(permutations(range(4)))
    assert chisquare(list(orders.values())).pvalue > 0.01


def test_a_run_is_the_same_in_any_number_of_compiled_calls(monkeypatch):
    data, mlp = core.make_dataset("moons", n=40), core.MLP.random((2, 4, 1), "tanh")
    rules = [{"momentum": 0.9, "epochs": 30}, {"rate": 0.21, "weight_decay": 10}]
    whole = [core.train(mlp, data.x, data.y, **rule) for rule in rules]
    monkeypatch.setattr("core.backprop.training._PRODUCTS_PER_CALL", 1)
    for expected, rule in zip(whole, rules, strict=True):
        run = core.train(mlp, data.x, data.y, **rule)
        assert (run.errors.tolist(), run.message) == (expected.errors.tolist(), expected.message)


def test_resizing_a_layer_keeps_the_other_weights():
    mlp = core.MLP.random((2, 4, 2, 1))
    wider = mlp.resized(1, 6)
    assert wider.shape == (2, 6, 2, 1)
    assert_same_weights(wider.resized(1, 4).weights, mlp.weights)
    assert_same_weights(mlp.resized(1, 5).resized(1, 6).weights, wider.weights)
    assert_same_weights(mlp.resized(2, 3).resized(1, 6).weights, wider.resized(2, 3).weights)
    assert mlp.resized(0, 1).resized(3, 2).shape == (1, 4, 2, 2)


def test_a_run_goes_on_exactly_as_a_longer_one():
    data, mlp = core.make_dataset("moons", n=40), core.MLP.random((2, 4, 1), "tanh")
    whole = core.train(mlp, data.x, data.y, epochs=9, momentum=0.9)
    part = core.train(mlp, data.x, data.y, epochs=4, momentum=0.9)
    rest = core.train(
        part.mlp, data.x, data.y, epochs=5, momentum=0.9, first_epoch=4, velocity=part.velocity
    )
    assert_same_weights(rest.mlp.weights, whole.mlp.weights)
    other_seed = core.train(mlp, data.x, data.y, epochs=9, momentum=0.9, seed=1)
    assert other_seed.errors[-1] != whole.errors[-1]


def test_full_batch_descent_reaches_least_squares():
    x, y = core.Problem(core.make_dataset("bumps")).train
    run = core.train(core.MLP.random((2, 1), "linear"), x, y, 0.5, 100, batch_size=None)
    best = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), y)[0]
    np.testing.assert_allclose(run.mlp.weights[0], best.T, atol=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("activation", "rule", "reason"),
    [
        ("linear", {"rate": 10, "batch_size": 1}, "Lower the rate"),
        ("tanh", {"rate": 0.3, "weight_decay": 10}, "weight decay 10"),
        ("tanh", {"rate": 0.21, "weight_decay": 10}, "weight decay 10"),
    ],
)
def test_divergence_stops_with_the_reason_and_the_last_finite_state(activation, rule, reason):
    data, mlp = core.make_dataset("spiral"), core.MLP.random((2, 4, 2, 1), activation)
    run = core.train(mlp, data.x, data.y, **rule)
    assert run.stop_reason == "diverged"
    assert reason in run.message
    assert np.isfinite(run.errors).all()
    shorter = core.train(mlp, data.x, data.y, epochs=run.epochs, **rule)
    assert shorter.stop_reason == "completed"
    assert_same_weights(run.mlp.weights, shorter.mlp.weights)


def test_large_targets_are_not_taken_for_divergence():
    x = np.linspace(-1, 1, 20)
    run = core.train(core.MLP.random((1, 1), "linear"), x, 1e9 * x, 0.5, 100)
    assert run.mlp.weights[0][0, 0] == pytest.approx(1e9)


@pytest.mark.parametrize("task", ["regression", "classes"])
def test_a_table_is_learnt_whatever_its_units(task):
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    y = 5e6 + 1e3 * a * b if task == "regression" else np.where(a * b > 0, "yes", "no")
    table = pd.DataFrame({"time": 1.7e9 + 100 * a, "dose": 1e-9 * b, "same": 0.1, "y": y})
    data = core.Dataset.from_table(table, ["time", "dose", "same"], "y", task)
    problem = core.Problem(data)
    mlp = core.train(problem.network([8]), *problem.train, rate=0.1, epochs=200).mlp
    score = problem.score(mlp, *problem.test)
    assert score > 0.9

    tested = problem.table(problem.to_data_units(mlp)).query("set == 'test'")
    metric = r2_score if task == "regression" else accuracy_score
    assert metric(tested["y"], tested["prediction"]) == pytest.approx(score)
    back = problem.from_data_units(problem.to_data_units(mlp))
    assert_same_weights(back.weights, mlp.weights, atol=1e-7)


def test_the_test_rows_play_no_part_in_the_scaling():
    problem = core.Problem(core.make_dataset("iris"), ["product", "squares", "sines"], 0.4)
    assert problem.test[1].sum(axis=0).tolist() == [20, 20, 20]
    np.testing.assert_allclose(problem.train[0].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(problem.train[0].std(axis=0), 1)
    table = problem.table(problem.network([]))
    assert table["sepal_width·petal_width"].equals(table.sepal_width * table.petal_width)
    assert table["sin petal_length"].equals(np.sin(table.petal_length))


def test_a_network_for_other_columns_is_refused():
    wave, iris = (core.Problem(core.make_dataset(name)) for name in ("wave", "iris"))
    with pytest.raises(core.InputError, match=r"inputs \(x\) are not those"):
        iris.from_data_units(wave.to_data_units(wave.network([2])))
