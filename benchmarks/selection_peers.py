"""Other people's optimisers on the selection lab's problem: peers for speed, SciPy for accuracy."""

import shutil
import subprocess
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from core.selection.limits import DEFAULT_BOUND
from core.threads import serial_blas


@cache
def has_package(name):
    command = ["Rscript", "-e", f"library({name})"]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


def nnet(x, y):
    """CPU seconds for k = 1…6 with 5 restarts, without R's start-up, and each k's least RSS."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(table := Path(folder, "table.txt"), np.c_[y, x])
        command = ["Rscript", Path(__file__).with_name("selection_nnet.R"), table]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds, *rss = map(float, output.split())
    return seconds, np.array(rss)


def real_tables():
    """Regression tables that come with R, as {name: (x, y)}. Empty without R and its MASS."""
    if not has_package("MASS"):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        command = ["Rscript", Path(__file__).with_name("selection_tables.R"), folder]
        subprocess.run(command, check=True)
        tables = {path.name: np.loadtxt(path) for path in sorted(Path(folder).iterdir())}
    return {name: (table[:, :-1], table[:, -1]) for name, table in tables.items()}


def scikit_learn(x, y):
    def rss(k, seed):
        options = {"activation": "tanh", "solver": "lbfgs", "alpha": 0, "max_iter": 500}
        model = MLPRegressor(hidden_layer_sizes=(k,), random_state=seed, **options).fit(x, y)
        return ((model.predict(x) - y) ** 2).sum()

    # On matrices this small, more BLAS threads only slow it down.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), serial_blas():
        start = time.process_time()
        least = [min(rss(k, seed) for seed in range(5)) for k in range(1, 7)]
        return time.process_time() - start, np.array(least)


def fastest_peer(x, y):
    """Name, seconds and RSS of the faster peer on this sample."""
    results = {"scikit-learn": scikit_learn(x, y)}
    if has_package("nnet"):
        results["nnet"] = nnet(x, y)
    name = min(results, key=lambda name: results[name][0])
    return name, *results[name]


def scipy_from_teacher(x, y, teacher):
    """RSS of a bounded SciPy fit started at the truth."""
    units = np.c_[teacher.b + teacher.w @ x.mean(axis=0), teacher.w * x.std(axis=0)]
    start = np.r_[(teacher.beta - y.mean()) / y.std(), teacher.a / y.std(), units.ravel()]
    return _scipy(x, y, start, teacher.activation)


def scipy_restarts(x, y, k, seed, restarts=20):
    """The least RSS of bounded SciPy fits from random starts."""
    starts = np.random.default_rng(seed).standard_normal((restarts, k * (x.shape[1] + 2) + 1))
    return min(_scipy(x, y, start, "tanh") for start in starts)


def _scipy(x, y, start, activation):
    design = np.c_[np.ones(len(x)), (x - x.mean(axis=0)) / x.std(axis=0)]
    target, k = (y - y.mean()) / y.std(), len(start) // (x.shape[1] + 2)

    def hidden(theta):
        """φ and φ′, written apart from the code under test."""
        sums = design @ theta[k + 1 :].reshape(k, -1).T
        if activation == "tanh":
            return (h := np.tanh(sums)), 1 - h**2
        return (h := (1 + np.tanh(sums / 2)) / 2), h * (1 - h)

    def residuals(theta):
        return theta[0] + hidden(theta)[0] @ theta[1 : k + 1] - target

    def jacobian(theta):
        outputs, slopes = hidden(theta)
        by_unit = (slopes * theta[1 : k + 1])[:, :, None] * design[:, None]
        return np.c_[design[:, 0], outputs, by_unit.reshape(len(x), -1)]

    box = (-DEFAULT_BOUND, DEFAULT_BOUND)
    with serial_blas():
        theta = least_squares(residuals, start.clip(*box), jacobian, box, max_nfev=500).x
    # SciPy takes only the box. A fit that ends with ‖w‖ < η is scored as it stands, in its favour.
    return (residuals(theta) ** 2).sum() * y.var()
