"""`core.train` against scikit-learn's SGD: the same network, data, batches and epochs."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import core
from benchmarks.report import heading, report, seconds

DEEP = (16,) * 6
# Shape, activation, points, batch size, epochs, and target. Several outputs are classes.
CASES = [
    ((2, 4, 2, 1), "tanh", 250, 10, 100, 150),
    ((2, 4, 2, 1), "tanh", 250, 10, 400, 150),
    ((2, 4, 2, 1), "tanh", 250, 1, 5, 2),
    ((2, 16, 16, 16, 1), "tanh", 5000, 10, 2, 2),
    ((2, 16, 16, 16, 1), "tanh", 5000, 200, 10, 2),
    ((2, 16, 16, 16, 1), "tanh", 5000, 5000, 20, 2),
    # The corners of what a page allows.
    ((1, 1), "tanh", 5000, 5000, 50, 2),
    ((64, *DEEP, 12), "relu", 5000, 1000, 10, 2),
    ((64, *DEEP, 12), "logistic", 5000, 5000, 10, 2),
    ((64, 16, 1), "relu", 5000, 1000, 20, 2),
    ((64, 12), "tanh", 5000, 1000, 20, 2),
    ((64, 1), "tanh", 5000, 1000, 20, 2),
    ((64, 1), "tanh", 60_000, 5000, 5, 2),
    ((200, 128, 10), "tanh", 2000, 100, 5, None),
]


def compare(shape, activation, points, batch_size, epochs):
    """Epochs a second for `core.train` and for scikit-learn, timed in turns."""
    x = np.random.default_rng(0).normal(size=(points, shape[0]))
    y = targets = np.sin(x.sum(axis=1))
    kind, output, loss = MLPRegressor, "linear", "squared"
    if shape[-1] > 1:
        y = x[:, : shape[-1]].argmax(axis=1)
        kind, output, loss, targets = (
            MLPClassifier,
            "softmax",
            "cross_entropy",
            np.eye(shape[-1])[y],
        )

    def ours(seed):
        mlp = core.MLP.random(shape, activation, output, seed=seed)
        run = core.train(mlp, x, targets, 0.01, epochs, batch_size, seed, loss=loss)
        assert run.epochs == epochs

    def theirs(seed):
        model = kind(
            hidden_layer_sizes=shape[1:-1],
            activation=activation,
            solver="sgd",
            alpha=0,
            batch_size=batch_size,
            learning_rate_init=0.01,
            momentum=0,
            nesterovs_momentum=False,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            assert model.fit(x, y).n_iter_ == epochs

    ours(0)  # which may compile
    times = [[seconds(work, repeats=1) for work in (ours, theirs)] for _ in range(5)]
    return epochs / np.median(times, axis=0)


def main():
    heading("Training, against scikit-learn's SGD")
    for shape, activation, points, batch_size, epochs, target in CASES:
        ours, theirs = compare(shape, activation, points, batch_size, epochs)
        what = f"{'-'.join(map(str, shape))}, {points:,} points, batches of {batch_size:,}"
        detail = f"{ours:,.0f} against {theirs:,.0f} epochs/s, over {epochs}"
        report(what, ours / theirs, at_least=target, detail=detail)


if __name__ == "__main__":
    main()
