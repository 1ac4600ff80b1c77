"""One small result of each lab, as the arguments of its picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import core
from core.arrays import Array


@dataclass(frozen=True)
class Boundary:
    def run(self) -> Iterator[tuple[core.Dataset, Array, Array, Array]]:
        problem = core.Problem(data := core.make_dataset("moons", n=300, noise=0.1))
        first = problem.network((6, 3), "tanh")
        mlp = core.train(first, *problem.train, epochs=150, loss="cross_entropy").mlp
        across, up = np.linspace(data.x.min(axis=0) - 0.1, data.x.max(axis=0) + 0.1, 50).T
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        yield data, across, up, mlp.predict(problem.encode(grid)).reshape(50, 50)


@dataclass(frozen=True)
class ChosenFit:
    def run(self) -> Iterator[tuple[Array, Array, core.Regressor, core.Selection]]:
        teacher, sigma = core.TEACHERS["three-steps"], 0.4
        x, y = core.draw_sample(teacher, 400, sigma, 0)
        yield x, y, teacher, core.select_hidden_units(x, y, sigma=sigma)
