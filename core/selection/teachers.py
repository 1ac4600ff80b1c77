"""True networks, and samples drawn from them."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtr

from ..arrays import Array
from ..limits import SEED, InputError, check_choice
from . import limits
from .model import Regressor
from .scaling import Scaling, as_theta
from .space import Space, split, weight_norms

# The harder the teacher, the more rows its weakest unit needs to show through σ = 0.4.
TEACHERS = {
    "one-step": Regressor(0, [1.5], [0], [2]),
    "bump": Regressor(-0.5, [1.2, -1.2], [2, -2], [2.5, 2.5]),
    "three-steps": Regressor(0.2, [1.5, -1.2, 0.9], [3, 0, -3], [3, 3.75, 3]),
    "faint-step": Regressor(0, [1.2, -1, 0.9, -0.3], [4.5, 1.5, -1.5, -5], [3.5, 4, 4, 4]),
    "cross-2d": Regressor(0, [1.2, -1], [0.5, -0.5], [[2, 1], [1, -2]]),
    "folds-2d": Regressor(
        0.2, [1.2, -1, 0.8, 0.3], [1.5, 0, -1, -2], [[2, 0.5], [1.5, 2], [1.0, -2], [2.5, -0.5]]
    ),
    "pair-5d": Regressor(0, [1.3, -1], [0.5, -0.5], [[1, 1, 0, -1, 0.5], [0.5, -1, 1.2, 0, 1]]),
    "tangle-5d": Regressor(
        0.2,
        [1.2, -1, 0.7, 0.25],
        [1, 0.3, -0.5, -1.2],
        [[1, 1, 0, -1, 0.5], [1.2, 0.5, 1, -0.5, 0], [0.5, -1, 0, 1, 1], [1, 0, -1.5, 0.5, -1]],
    ),
}
MOST_MYSTERY_UNITS = 4


def random_teacher(k: int, d: int = 1, seed: int = 0, activation: str = "tanh") -> Regressor:
    """A network whose k units all turn among standard inputs, each at a place of its own."""
    k, d = limits.UNITS.check_int("k", k), limits.INPUTS.check_int("d", d)
    check_choice("activation", activation, limits.ACTIVATIONS)
    rng = np.random.default_rng([SEED.check_int("seed", seed), k, d])
    directions = rng.standard_normal((k, d))
    directions[:, 0] = np.abs(directions[:, 0])
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    slopes = rng.uniform(1.5, 3.5, k)
    centres = 2.6 * (np.arange(k) + rng.uniform(0.25, 0.75, k)) / max(k, 1) - 1.3
    a = rng.choice([-1, 1], k) * rng.uniform(0.7, 1.5, k)
    beta, b, w = rng.uniform(-0.5, 0.5), -slopes * centres, slopes[:, None] * directions
    return Regressor(beta, a, b, w, activation)


def mystery_teacher(seed: int) -> Regressor:
    """A teacher to guess: 1 to MOST_MYSTERY_UNITS steps, steep and in turn up and down."""
    k = np.random.default_rng(SEED.check_int("seed", seed)).integers(MOST_MYSTERY_UNITS) + 1
    drawn = random_teacher(int(k), 1, seed)
    a = np.sign(drawn.a[0]) * np.abs(drawn.a) * (-1) ** np.arange(k)
    return Regressor(round(drawn.beta, 2), *np.round([a, 1.6 * drawn.b, 1.6 * drawn.w[:, 0]], 2))


def input_values(input_levels: int) -> Array:
    """Equally spaced values with mean 0 and variance 1."""
    values = np.arange(limits.INPUT_LEVELS.check_int("input_levels", input_levels))
    return np.asarray((values - values.mean()) / values.std())


def draw_sample(
    teacher: Regressor,
    n: int,
    sigma: float = 0.4,
    seed: int = 0,
    *,
    replicate: int = 0,
    input_df: float | None = None,
    input_levels: int | None = None,
) -> tuple[Array, Array]:
    """x as (n, d) and y = F(x) + N(0, σ²). A larger n adds rows to the same sample.

    Inputs are independent with unit variance: Gaussian, Student with `input_df` degrees of
    freedom, or one of `input_levels` equally likely values. `replicate` picks that sample of a
    study with the same seed.

    >>> x, y = core.draw_sample(core.random_teacher(k=2, d=3), n=100)
    >>> x.shape, y.shape
    ((100, 3), (100,))
    """
    _check_type(teacher)
    n, sigma = limits.ROWS.check_int("n", n), limits.SIGMA.check("sigma", sigma)
    key = [SEED.check_int("seed", seed), SEED.check_int("replicate", replicate)]
    inputs, noise, tails = np.random.default_rng(key).spawn(3)
    x = inputs.standard_normal((n, teacher.d))
    if input_df is not None:
        df = limits.INPUT_DF.check("input_df", input_df)
        x *= np.sqrt((df - 2) / tails.chisquare(df, x.shape))
    if input_levels is not None:
        if input_df is not None:
            raise InputError("Give input_df or input_levels, not both.")
        values = input_values(input_levels)
        x = values[np.minimum(ndtr(x) * len(values), len(values) - 1).astype(int)]
    return x, teacher.predict(x) + sigma * noise.standard_normal(n)


def check_teacher(
    teacher: Regressor,
    sigma: float,
    bound: float = limits.DEFAULT_BOUND,
    eta: float = limits.DEFAULT_ETA,
    input_df: float | None = None,
    input_levels: int | None = None,
) -> None:
    """Refuse a teacher outside the compact set, in the units that a large sample of it has."""
    _check_type(teacher)
    Space(teacher.d, teacher.activation, bound, eta)
    y = draw_sample(teacher, 4096, sigma, input_df=input_df, input_levels=input_levels)[1]
    if np.ptp(y) == 0:
        raise InputError(f"sigma is too small for this teacher: at {sigma:g}, y is constant.")
    scaling = Scaling(np.zeros(teacher.d), np.ones(teacher.d), y.mean(), y.std())
    linear, units = split(scaling.to_standard_units(as_theta(teacher)), teacher.d)
    parts = {"beta": linear[:1], "a": linear[1:], "b": units[:, 0], "w": units[:, 1:]}
    for name, values in parts.items():
        if (largest := np.abs(values).max(initial=0)) > bound:
            raise InputError(
                f"The teacher is outside the bound: its {name} reaches {largest:.3g} in "
                f"standardised units, and bound is {bound:g}."
            )
    if (shortest := weight_norms(units).min(initial=np.inf)) < eta:
        raise InputError(
            f"The teacher is outside the bound: a unit has ‖w‖ = {shortest:.3g}, "
            f"and eta is {eta:g}."
        )


def _check_type(teacher: object) -> None:
    if not isinstance(teacher, Regressor):
        raise InputError(f"teacher must be a Regressor, not {type(teacher).__name__}.")
