"""The numbers behind the pictures: a scene, which holds still, and a snapshot for each frame."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...backprop import MLP, Problem, batches
from ...backprop.passes import Network, layers_of
from .plane import Limits, Plane, evenly, padded_range

_MOST_POINTS = 500  # of each set


@dataclass(frozen=True)
class Scene:
    """`train` and `test` are the points drawn, with the columns across, up and target."""

    kind: str  # "classes", "surface", "curve" or "agreement"
    plane: Plane
    titles: list[str]
    limits: Limits
    size: int
    train: Array
    test: Array
    test_rows: int
    classes: tuple[str, ...]
    target_name: str
    target_limits: tuple[float, float]
    note: str

    @property
    def has_a_row_per_class(self) -> bool:
        """With one input, the vertical axis only sets the classes apart."""
        return bool(self.classes) and len(self.plane.limits) == 1


@dataclass(frozen=True)
class Snapshot:
    """`errors` and `scores` are for the training set, and for the test set if there is one."""

    epoch: int
    first: MLP  # the network at epoch 0
    weights: Array  # those of this epoch, layer after layer
    errors: list[float]
    scores: list[float | None]
    gradient_sizes: list[float]
    outputs: Array  # over the main picture: percentages for classes, or else the predictions
    tiles: Array

    @property
    def mlp(self) -> MLP:
        return replace(self.first, weights=layers_of(self.weights, self.first.weights))


class Recorder:
    """Makes the `scene` of a problem, and snapshots of a run that starts from `first`."""

    def __init__(self, problem: Problem, plane: Plane, first: MLP) -> None:
        self._problem, self._first, data = problem, first, problem.data
        kinds = {1: "curve", 2: "surface"}
        kind = "classes" if data.classes else kinds.get(data.x.shape[1], "agreement")
        size = {"classes": 64, "surface": 40}.get(kind, 160)
        shown = [evenly(np.flatnonzero(problem.is_test == is_), _MOST_POINTS) for is_ in (0, 1)]
        notes = ["A sample of the points is drawn."] * (sum(map(len, shown)) < len(data.y))
        if kind == "agreement":
            titles = [f"Observed {data.target_name}", "Predicted"]
            limits, places = [padded_range(data.y, 0.2)] * 2, np.column_stack([data.y, data.y])
            self._inputs = problem.encode(data.x[np.concatenate(shown)])
        else:
            titles = [*plane.titles, data.target_name][:2]
            limits = [*plane.limits, padded_range(data.y)][:2]
            places = np.column_stack([plane.places(data.x), data.y])[:, :2]
            self._inputs = plane.grid(size)
            notes += ["The points are projected on this slice."] * plane.is_projected
        train, test = (np.column_stack([places[rows], data.y[rows]]) for rows in shown)
        self.scene = Scene(
            *(kind, plane, titles, limits, size, train, test, len(problem.test[0])),
            *(data.classes, data.target_name, padded_range(data.y), " ".join(notes)),
        )
        self._tile_size = 20 if sum(first.shape) <= 32 else 10  # many tiles are shown small
        self._tile_inputs = plane.grid(self._tile_size)

    @np.errstate(all="ignore")
    def snapshot(self, epoch: int, net: Network) -> Snapshot:
        mlp, problem = self._first, self._problem
        sets = [part for part in (problem.train, problem.test) if len(part[0])]
        found = [batches.measure(net, *part) for part in sets]
        gradients = layers_of(found[0].gradient, mlp.weights)
        outputs = batches.outputs(net, self._inputs)
        if self.scene.classes:
            outputs = np.rint(100 * outputs).astype(np.uint8)
        else:
            outputs = problem.target_centre + problem.target_scale * outputs
        return Snapshot(
            epoch,
            mlp,
            net.weights.copy(),
            [each.error for each in found],
            [
                problem.score_of(each.outputs, part[1])
                for each, part in zip(found, sets, strict=True)
            ],
            [float(np.vdot(layer, layer) / layer.size) ** 0.5 for layer in gradients],
            outputs,
            shades(mlp, batches.Trace(net, self._tile_inputs).cells, self._tile_size),
        )


@np.errstate(all="ignore")
def shades(mlp: MLP, cells: Array, size: int) -> Array:
    """A square image for each row of `cells`, the outputs over a grid: 0 to 254, and 127 for 0."""
    scaled = cells / np.maximum(abs(cells).max(axis=1, keepdims=True), 1)
    if mlp.output_activation == "logistic":
        scaled[-1] = 2 * scaled[-1] - 1  # the colours of the two classes
    if cells.shape[1] == size:  # one input: fill the area under the cell's curve
        heights, curves = np.linspace(-1, 1, size)[:, None], scaled[:, None, :]
        scaled = np.sign(curves) * (heights * (curves - heights) >= 0)
    return np.asarray(127.5 + 127 * scaled).astype(np.uint8).reshape(len(cells), -1)
