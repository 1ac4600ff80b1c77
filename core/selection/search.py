"""The search for the global maximum at every k."""

import numpy as np

from ..arrays import Array
from .descent import Problem, descend
from .space import Space, join, split


def maximise(
    space: Space,
    design: Array,
    target: Array,
    top: int,
    earlier: list[Array],
    rng: np.random.Generator,
) -> tuple[list[Array], Array, Array]:
    exact = Problem(space, design, target)
    rough = Problem(
        space, design[..., :2000].astype(np.float32), target[..., :2000].astype(np.float32)
    )
    samples = len(target)
    found = [
        (np.zeros((samples, 1, 1)), np.vecdot(target, target)[:, None], np.ones((samples, 1), bool))
    ]
    for _ in range(1, top + 1):
        linear, units = split(found[-1][0].repeat(6, axis=1), space.d)
        new = np.broadcast_to(rng.normal(0, 2, (6, 1, space.d + 1)), (samples, 6, 1, space.d + 1))
        starts = join(np.pad(linear, ((0, 0), (0, 0), (0, 1))), np.concatenate([units, new], 2))
        theta, rss, _ = descend(rough, starts, 15, 0.01)
        theta = np.take_along_axis(theta, rss.argmin(1)[:, None, None], 1)
        found.append(descend(exact, theta, 20, 0.01))
    thetas, rss, converged = zip(*found, strict=True)
    return [theta[:, 0] for theta in thetas], np.hstack(rss), np.hstack(converged)
