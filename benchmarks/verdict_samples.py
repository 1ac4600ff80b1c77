"""Samples of known k⁰ whose noise is what real tables have, and not what BIC assumes."""

import numpy as np
from scipy.signal import lfilter

import core

SIGMA = 0.4
SIZES = (100, 200, 500, 2000)
LAWS = (
    *("Gaussian", "log-normal", "Student", "uneven"),
    *("AR(1)", "one wild value", "repeated rows"),
)


def sample(law, seed, more_rows=0):
    """k⁰, x and y. Any 48 seeds in a row cover k⁰ = 0 to 3, every size, and d = 1 to 3."""
    k, n, d = seed % 4, SIZES[seed // 4 % 4] + more_rows, 1 + seed // 16 % 3
    rng = np.random.default_rng([seed, LAWS.index(law)])
    x, noise = rng.standard_normal((n, d)), rng.standard_normal(n)
    if law == "log-normal":
        noise = (np.exp(noise) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
    elif law == "Student":
        noise = rng.standard_t(3, n) / np.sqrt(3)
    elif law == "uneven":
        noise *= np.exp(0.7 * x[:, 0] - 0.49)
    elif law == "AR(1)":  # the first input is time: the hard case, as units can follow the noise
        x[:, 0] = np.linspace(-2, 2, n)
        noise = lfilter([0.6], [1, -0.8], rng.standard_normal(n + 50))[50:]
    elif law == "one wild value":
        noise[rng.integers(n)] = rng.choice([-1, 1]) * rng.uniform(10, 100)
    y = core.random_teacher(k, d, seed).predict(x) + SIGMA * noise
    if law == "repeated rows":
        rows = rng.permutation(n) % (n // 4)
        x, y = x[rows], y[rows]
    return k, x, y
