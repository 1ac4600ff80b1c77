"""A run: everything that decides it, and nothing that only decides how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import core
from core.backprop import limits
from core.backprop.descent import Rule
from core.backprop.preparation import feature_names
from core.backprop.training import Descent, why_diverged
from core.plots.training.plane import Limits, Plane
from core.plots.training.scene import Recorder, Scene, Snapshot
from ui.compute.task import Private

if TYPE_CHECKING:
    from ui.site.own_table import OwnTable

OWN = "own"

_SECONDS_ALLOWED = 20
_SECONDS_PER_STEP = 0.02
_SECONDS_PER_PART = 0.25  # a brief run comes whole
_SINGLE_EPOCHS = 10
_FRAMES_OF_A_SKETCH = 30


@dataclass
class Part:
    """The next snapshots of a run. The first part brings the scene."""

    scene: Scene | None = None
    snapshots: list[Snapshot] = field(default_factory=list)
    diverged: str = ""  # why, if the run ends so


@dataclass(frozen=True)
class Training:
    """`loaded` is a network to start from, instead of a random one."""

    dataset: str
    task: str
    n: int
    noise: float
    features: tuple[str, ...]
    test_share: float
    hidden: tuple[int, ...]
    drawn: tuple[int, ...]
    activation: str
    steepness: float
    loss: str
    rate: float
    batch_size: int
    momentum: float
    weight_decay: float
    seed: int
    epochs: int
    every: int
    table: "Private[OwnTable] | None" = None
    loaded: Private[core.MLP] | None = None
    plane_limits: Limits | None = None

    def run(self) -> Iterator[Part | None]:
        problem = self.problem()
        mlp, loss = self.first_network(problem), self.rule(bool(problem.data.classes))["loss"]
        rule = Rule.checked(mlp, self.rate, self.momentum, self.weight_decay, True, None)
        descent = Descent(mlp.packed(loss), rule, *problem.train, self.batch_size, self.seed)
        descent.advance(0)  # refuses weights that overflow
        recorder = Recorder(problem, Plane(problem, self.plane_limits), mlp)
        part, seconds = Part(recorder.scene, [recorder.snapshot(0, descent.net)]), 0.0
        epoch_seconds = self._seconds_per_epoch()
        longest_step = int(_SECONDS_PER_STEP / epoch_seconds) + 1
        for previous, next_frame in pairwise(self.frame_epochs()):
            seconds += (next_frame - previous + 2) * epoch_seconds
            if seconds > _SECONDS_PER_PART:
                yield part
                part, seconds = Part(), 0
            while descent.epoch < next_frame and not descent.has_diverged:
                yield None
                descent.advance(min(next_frame - descent.epoch, longest_step))
            if descent.epoch > previous:
                part.snapshots.append(recorder.snapshot(descent.epoch, descent.net))
            if descent.has_diverged:
                part.diverged = why_diverged(descent.epoch, self.rate, self.weight_decay)
                break
        yield part

    def sketch(self, epoch: int, plane_limits: Limits | None) -> "Training":
        """The same run as far as `epoch`, in few frames, on a plane that is given."""
        every = max(self.every, epoch // _FRAMES_OF_A_SKETCH)
        return replace(self, epochs=epoch, every=every, plane_limits=plane_limits)

    def frame_epochs(self) -> list[int]:
        """The epochs that get a frame. The last falls short of `epochs` if they take too long."""
        last = min(self.epochs, max(int(_SECONDS_ALLOWED / self._seconds_per_epoch()), 1))
        stride = self.every
        while last / stride > (200 if sum(self.hidden) + self._inputs > 42 else 500):
            stride *= 2
        return sorted({*range(min(_SINGLE_EPOCHS, last)), *range(0, last, stride), last})

    def problem(self) -> core.Problem:
        self._check_size()
        if self.table is None:
            data = core.make_dataset(self.dataset, self.n, self.noise, self.seed)
        elif coding := self._loaded_coding:
            own = self.table.value
            data = core.Dataset.from_coding(own.table.loc[own.examples.index], coding)
        else:
            data = self.table.value.dataset(self.task)
        if data.classes:
            limits.PAGE_CLASSES.check("The number of classes", len(data.classes))
        return core.Problem(data, self.features, self.test_share, self.seed)

    def first_network(self, problem: core.Problem) -> core.MLP:
        if self.loaded is None:
            mlp = problem.network(self._drawn, self.activation, self.steepness, self.seed)
        else:
            mlp = problem.from_data_units(self.loaded.value)
        for layer, cells in self._resized.items():
            mlp = mlp.resized(layer, cells, self.seed)
        return mlp

    def rule(self, has_classes: bool) -> dict[str, Any]:
        """The arguments of `core.train` that hold for the whole run."""
        names = ("rate", "batch_size", "seed", "momentum", "weight_decay")
        loss = self.loss if has_classes else "squared"
        return {name: getattr(self, name) for name in names} | {"loss": loss}

    def code(self, epoch: int, has_classes: bool) -> str:
        """Python that gives the state at `epoch`."""
        data = f"{self.dataset!r}, n={self.n}, noise={self.noise!r}, seed={self.seed}"
        data = f"data = core.make_dataset({data})\n"
        if self.table and self._loaded_coding:
            arguments = "table.loc[examples.index], saved.preparation.coding"
            data = f"{self.table.value.code}data = core.Dataset.from_coding({arguments})\n"
        elif self.table:
            data = self.table.value.dataset_code(self.task)
        first = (
            f"problem.network({list(self._drawn)}, {self.activation!r}, "
            f"steepness={self.steepness!r}, seed={self.seed})"
        )
        if self.loaded:
            data = f'saved = core.load_network("network.json")  # the file loaded\n{data}'
            first = "problem.from_data_units(saved)"
        first += "".join(f".resized({L}, {n}, seed={self.seed})" for L, n in self._resized.items())
        rule = self.rule(has_classes)
        return (
            f"\n{data}problem = core.Problem(data, features={list(self.features)}, "
            f"test_share={self.test_share!r}, seed={self.seed})\n"
            f"mlp = {first}\n"
            f"run = core.train(mlp, *problem.train, epochs={epoch},\n                 "
            f"{', '.join(f'{name}={value!r}' for name, value in rule.items())})\n"
            "for x, target in (problem.train, problem.test):\n"
            "    if len(x):\n"
            f"        print(run.mlp.error(x, target, {rule['loss']!r}), "
            "problem.score(run.mlp, x, target))\n"
            "network = problem.to_data_units(run.mlp)  # takes raw rows; this is what is saved"
        )

    @property
    def _drawn(self) -> tuple[int, ...]:
        return self.drawn if len(self.drawn) == len(self.hidden) else self.hidden

    @property
    def _resized(self) -> dict[int, int]:
        pairs = enumerate(zip(self._drawn, self.hidden, strict=True), start=1)
        return {layer: cells for layer, (drawn, cells) in pairs if cells != drawn}

    @property
    def _loaded_coding(self) -> core.Coding | None:
        prepared = self.loaded.value.preparation if self.loaded else None
        return prepared.coding if prepared else None

    @property
    def _rows(self) -> int:
        if self.table:
            return len(self.table.value.examples)
        return 150 if self.dataset == "iris" else self.n

    @property
    def _inputs(self) -> int:
        if self.table and self.loaded:
            return self.loaded.value.shape[0]
        built_in = ["x"] * {"iris": 4, "wave": 1}.get(self.dataset, 2)
        return len(
            feature_names(self.table.value.inputs if self.table else built_in, self.features)
        )

    def _check_size(self) -> None:
        limits.PAGE_INPUTS.check("The number of input columns, extra ones included,", self._inputs)
        if self._inputs * self._rows > limits.PAGE_TABLE_VALUES:
            raise core.InputError(
                f"Rows times inputs must be at most {limits.PAGE_TABLE_VALUES:,} here, not "
                f"{self._inputs * self._rows:,}. Choose fewer inputs, or train from Python."
            )

    def _seconds_per_epoch(self) -> float:
        """A rough cost. It depends on the settings alone, so that a link always gives one run."""
        sizes = [self._inputs, *self.hidden, 3]
        weights, rows = (
            sum(m * (n + 1) for n, m in pairwise(sizes)),
            self._rows * (1 - self.test_share),
        )
        per_step, per_row = 2e-7 + 6e-9 * weights, 2e-10 * weights + 5e-9 * sum(sizes)
        return per_step * (1 + rows / self.batch_size) + per_row * rows
