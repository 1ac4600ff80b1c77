"""A run, computed ahead as the snapshots that the player shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

import core
from core.arrays import Array
from core.plots.views import Spec
from ui.backprop.training.fit import Fit, Scene
from ui.backprop.training.network import NetworkPicture
from ui.backprop.training.plane import Plane, evenly
from ui.backprop.training.setup import Setup

_ROWS_FOR_GRADIENT = 2000


@dataclass(frozen=True)
class Snapshot:
    """Errors and scores are pairs, for the training and the test set; None where undefined."""

    epoch: int
    mlp: core.MLP
    velocity: Sequence[Array] | None
    in_data_units: core.MLP
    errors: tuple[float | None, ...]
    scores: tuple[float | None, ...]
    gradient_sizes: list[float]
    traces: dict[int, Spec]
    diagram: str


@dataclass(frozen=True)
class News:
    """The first item of a job brings the scene; the last one says why, if the run diverged."""

    snapshot: Snapshot | None = None
    scene: Scene | None = None
    diverged: str = ""


def training_job(setup: Setup, known: Sequence[Snapshot] = ()) -> Iterator[News]:
    """`known` holds snapshots of a shorter run of the same setup, which are not computed again."""
    problem = setup.problem()
    mlp, rule = setup.first_network(problem), setup.rule(bool(problem.data.classes))
    plane, loss, parts = Plane(problem), rule["loss"], (problem.train, problem.test)
    fit, picture = Fit(problem, plane), NetworkPicture(problem, plane, mlp.shape)
    x, targets = problem.train
    some_x, some_targets = evenly(x, _ROWS_FOR_GRADIENT), evenly(targets, _ROWS_FOR_GRADIENT)

    def snapshot(epoch: int, mlp: core.MLP, velocity: Sequence[Array] | None) -> Snapshot:
        gradients = core.backprop_step(mlp, some_x, some_targets, 0, loss=loss).gradients
        return Snapshot(
            epoch,
            mlp,
            velocity if setup.momentum else None,
            setup.loaded if setup.loaded and not epoch else problem.to_data_units(mlp),
            errors=tuple(mlp.error(*part, loss) if len(part[0]) else None for part in parts),
            scores=tuple(problem.score(mlp, *part) for part in parts),
            gradient_sizes=[float(np.sqrt(np.mean(gradient**2))) for gradient in gradients],
            traces=fit.traces(mlp),
            diagram=picture.draw(mlp),
        )

    yield News(last := snapshot(0, mlp, None), fit.scene)
    by_epoch = {earlier.epoch: earlier for earlier in known}
    for epoch in setup.frame_epochs()[1:]:
        if epoch in by_epoch:
            yield News(last := by_epoch[epoch])
            continue
        rule |= {"epochs": epoch - last.epoch, "first_epoch": last.epoch, "velocity": last.velocity}
        run = core.train(last.mlp, x, targets, **rule)
        if run.epochs:
            yield News(last := snapshot(last.epoch + run.epochs, run.mlp, run.velocity))
        if run.stop_reason == "diverged":
            yield News(diverged=run.message)
            return
