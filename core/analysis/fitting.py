"""Fitting the rival models: the networks, of which the mean has no unit, and the straight line."""

from collections.abc import Generator

import numpy as np

from ..arrays import Array, centre_and_scale
from ..selection import Regressor, Selection, select_in_steps
from ..selection.criteria import log_likelihood, penalty_values
from ..selection.model import parameter_count


def fit_networks(x: Array, y: Array, max_units: int, seed: int) -> Generator[None, None, Selection]:
    """BIC's selection from k = 0 up, as far as the rows allow, in short steps."""
    # A unit needs two rows more than its parameters, of which σ is one.
    most = max_units if len(y) >= parameter_count(1, x.shape[1]) + 3 else 0
    return select_in_steps(x, y, 0, most, seed=seed)


def fit_mean(x: Array, y: Array) -> Regressor:
    return Regressor(y.mean(), [], [], np.empty((0, x.shape[1])))


def fit_line(x: Array, y: Array) -> Regressor:
    """Least squares, as a network of one linear unit.

    The inputs are rescaled for the solver, so that their units and offsets do not matter.
    """
    centre, scale = centre_and_scale(x)
    slopes = np.linalg.lstsq((x - centre) / scale, y - y.mean(), rcond=1e-10)[0] / scale
    return Regressor(y.mean(), [1], [-centre @ slopes], [slopes], "linear")


def rivals(selection: Selection, x: Array, y: Array) -> tuple[list[Regressor], Array]:
    """The mean, the line and each network, and their BIC scores."""
    (mean, *networks), line = selection.fits.values(), fit_line(x, y)
    return [mean, line, *networks], np.insert(selection.scores, 1, _line_score(line, x, y))


def _line_score(line: Regressor, x: Array, y: Array) -> float:
    """BIC's score for the line, to set beside those of the networks."""
    rss, n = np.sum((y - line.predict(x)) ** 2), len(y)
    # The line has d + 1 parameters, as many as one unit on d − 2 inputs.
    penalty = penalty_values("BIC", n, [1], line.d - 2, sigma_known=False)[0]
    return float(log_likelihood(rss, n, None, y.std()) - penalty)
