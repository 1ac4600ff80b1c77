"""Finding a state x that the next step leaves unchanged, stable or not."""

import numpy as np

from ...arrays import Array
from .drawn import DrawnNetwork, log_slope

_SOLVED = 1e-11
_ON_THE_CURVE = 3e-3
_STRAIGHT_ENOUGH = 0.9  # the cosine of a turn within one stride; less could be another curve
_CORRECTIONS = 4
_MOST_STRIDES = 150
_MOST_OPERATIONS = 3e10  # a stride costs N³


def fixed_point_near(drawn: DrawnNetwork, x: Array, g: float) -> Array | None:
    """Newton's method from x, with steps shortened until they help. None if it stalls."""
    residual = drawn.step(x, g) - x
    for _ in range(12):
        size = np.linalg.norm(residual)
        if size < _SOLVED:
            return x
        try:
            move = np.linalg.solve(np.eye(len(x)) - drawn.jacobian(x, g), residual)
        except np.linalg.LinAlgError:
            return None
        for share in (1, 0.5, 0.25, 0.1):
            trial = x + share * move
            residual = drawn.step(trial, g) - trial
            if np.linalg.norm(residual) < size:
                break
        else:
            return None
        x = trial
    return None


def fixed_point_from_zero_gain(drawn: DrawnNetwork) -> Array | None:
    """In chaos Newton's method seldom converges, so follow the curve of fixed points (x, g) from
    (½, 0), around its folds, to the network's gain. None if the way is too long."""
    size, g = len(drawn.start), drawn.net.g
    point = np.append(np.full(size, 0.5), 0)
    heading = np.append(drawn.potentials(point[:-1]) / 2, 1)
    heading /= np.linalg.norm(heading)
    stride = 0.5
    for _ in range(min(_MOST_STRIDES, int(_MOST_OPERATIONS / size**3))):
        found = _back_to_curve(drawn, point + stride * heading, heading)
        if found is not None and found[0][-1] >= g:
            share = (g - point[-1]) / (found[0][-1] - point[-1])
            fixed = fixed_point_near(drawn, (point + share * (found[0] - point))[:-1], g)
            if fixed is not None:
                return fixed
            found = None
        if found is None:
            stride /= 2
        else:
            point, heading = found
            stride = min(1.4 * stride, max(point[-1] / 4, 1))
    return None


def _back_to_curve(drawn: DrawnNetwork, point: Array, heading: Array) -> tuple[Array, Array] | None:
    """Newton's method at right angles to `heading`: the point it reaches, and the heading there."""
    size = len(drawn.start)
    for _ in range(_CORRECTIONS):
        x, g = point[:-1], point[-1]
        u = drawn.potentials(x)
        by_x, by_g = drawn.jacobian(x, g) - np.eye(size), np.exp(log_slope(g * u)) * u
        wanted = np.zeros((size + 1, 2))
        wanted[:-1, 0], wanted[-1, 1] = x - drawn.step(x, g), 1
        try:
            move, tangent = np.linalg.solve(np.block([[by_x, by_g[:, None]], [heading]]), wanted).T
        except np.linalg.LinAlgError:
            return None
        point, tangent = point + move, tangent / np.linalg.norm(tangent)
        if np.linalg.norm(move) < _ON_THE_CURVE:
            return (point, tangent) if tangent @ heading > _STRAIGHT_ENOUGH else None
    return None
