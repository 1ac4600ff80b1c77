"""Bounded Levenberg–Marquardt, for many starting points at once."""

from dataclasses import dataclass

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from . import limits
from .space import Space, split

ROW_BLOCK = 4096
CACHE_BYTES = 400_000


@dataclass(frozen=True, eq=False)
class Problem:
    space: Space
    design: Array
    target: Array

    def gram(self, theta: Array, owner: Array) -> Array:
        phi = ACTIVATIONS[self.space.activation]
        samples, width, n = self.design.shape
        linear, units = split(theta.astype(self.design.dtype), self.space.d)
        count, size = theta.shape
        k = units.shape[1]
        gram = np.zeros((count, size + 1, size + 1))
        for first in range(0, n, ROW_BLOCK):
            rows = slice(first, first + ROW_BLOCK)
            length = min(ROW_BLOCK, n - first)
            chunk = max(1, CACHE_BYTES // ((size + 1) * length * self.design.itemsize))
            buffer = np.empty((min(chunk, count), size + 1, length), self.design.dtype)
            buffer[:, 0] = 1
            for start in range(0, count, chunk):
                some = slice(start, start + chunk)
                own = owner[some] if samples > 1 else slice(None)
                design, block = self.design[own, :, rows], buffer[: count - start]
                block[:, 1 : k + 1] = hidden = phi.function(units[some] @ design)
                slopes = block[:, k + 1 : size].reshape(len(block), k, width, length)
                np.multiply(phi.slope(hidden)[:, :, None], design[:, None], out=slopes)
                fitted = linear[some, None] @ block[:, : k + 1]
                np.subtract(self.target[own, rows], fitted[:, 0], out=block[:, size])
                gram[some] += block @ block.mT
        return gram


def descend(
    problem: Problem, theta: Array, steps: int, tolerance: float
) -> tuple[Array, Array, Array]:
    space, n = problem.space, problem.target.shape[1]
    samples, starts, size = theta.shape
    theta = space.project(theta).reshape(-1, size)
    owner = np.repeat(np.arange(samples), starts)
    gram = problem.gram(theta, owner)
    damping = np.full(len(theta), 1e-2)
    live = np.arange(len(theta))
    for _ in range(steps):
        t, g = theta[live], gram[live]
        linear = split(t, space.d)[0]
        scale = np.concatenate([np.ones_like(linear), linear[:, 1:].repeat(space.d + 1, 1)], 1)
        pull = scale * g[:, -1, :-1]
        scale *= ~((np.abs(t) >= space.bound) & (pull * t > 0))
        pull = scale * g[:, -1, :-1]
        h = g[:, :-1, :-1] * scale[:, None] * scale[:, :, None]
        h += (damping[live] * n * 0.1)[:, None, None] * np.eye(size)
        step = np.linalg.solve(h, pull[..., None])[..., 0]
        trial = space.project(t + step)
        new = problem.gram(trial, owner[live])
        better = new[:, -1, -1] < g[:, -1, -1]
        theta[live[better]], gram[live[better]] = trial[better], new[better]
        damping[live] = np.maximum(damping[live] * np.where(better, 0.25, 5), 1e-9)
        noise = np.maximum(g[:, -1, -1] / n, limits.SMALLEST_VARIANCE)
        live = live[np.vecdot(step, pull) > tolerance * noise]
        if not len(live):
            break
    converged = np.ones(len(theta), bool)
    converged[live] = False
    shape = (samples, starts)
    return theta.reshape(*shape, size), gram[:, -1, -1].reshape(shape), converged.reshape(shape)
