"""`core.train` against scikit-learn's SGD: the same network, data, batches and epochs."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

import core
from benchmarks.report import heading, report, seconds

# Hidden layers, points, batch size, epochs, and the ratio to reach.
CASES = [
    ((4, 2), 250, 10, 100, 5),
    ((4, 2), 250, 1, 15, 2),
    ((16, 16, 16), 5000, 10, 5, 2),
    ((16, 16, 16), 5000, 200, 30, None),
    ((16, 16, 16), 5000, 5000, 50, None),
    ((8,), 100_000, 32, 1, None),
]


def compare(hidden, points, batch_size, epochs):
    """Epochs a second for `core.train` and for scikit-learn, timed in turns."""
    data = core.make_dataset("bumps", n=points)

    def ours(seed):
        mlp = core.MLP.random((2, *hidden, 1), "tanh", "linear", seed=seed)
        assert core.train(mlp, data.x, data.y, 0.01, epochs, batch_size, seed).epochs == epochs

    def theirs(seed):
        model = MLPRegressor(
            hidden_layer_sizes=hidden,
            activation="tanh",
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
            assert model.fit(data.x, data.y).n_iter_ == epochs

    times = [[seconds(work, repeats=1) for work in (ours, theirs)] for _ in range(5)]
    return epochs / np.median(times, axis=0)


def main():
    heading("Training, against scikit-learn's SGD")
    for hidden, points, batch_size, epochs, target in CASES:
        ours, theirs = compare(hidden, points, batch_size, epochs)
        shape = "-".join(map(str, (2, *hidden, 1)))
        what = f"{shape}, {points:,} points, batches of {batch_size:,}"
        detail = f"{ours:,.0f} against {theirs:,.0f} epochs/s"
        report(what, ours / theirs, at_least=target, detail=detail)


if __name__ == "__main__":
    main()
