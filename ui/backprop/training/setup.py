"""Everything that decides a run, and nothing that only decides how it is shown."""

import dataclasses
from dataclasses import dataclass, replace
from typing import Any

import joblib
import numpy as np

import core
from core.backprop import limits
from core.backprop.descent import epoch_order
from core.backprop.preparation import FEATURES, feature_names
from core.limits import InputError
from ui.backprop.training.settings import OWN
from ui.kit.settings import Values
from ui.labs.backprop.settings import to_rows, values_for
from ui.site.own_table import OwnTable

_SECONDS_ALLOWED = 30
_SINGLE_EPOCHS = 10
_NUMBERS_TO_INSPECT = 200  # they travel in a link


@dataclass(frozen=True)
class Setup:
    """`loaded` is a network in the data's own units to start from, instead of a random one."""

    dataset: str
    task: str
    n: int
    noise: float
    features: tuple[str, ...]
    test_share: float
    hidden: tuple[int, ...]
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
    table: OwnTable | None = None
    loaded: core.MLP | None = None

    @classmethod
    def of(cls, values: Values, table: OwnTable | None = None) -> "Setup":
        names = [field.name for field in dataclasses.fields(cls) if field.name in values]
        setup = cls(**{name: values[name] for name in names})
        if setup.dataset != OWN:
            return setup
        if table is None:
            raise InputError("Choose a table, its inputs and its target on the page “Your data”.")
        limits.PAGE_INPUTS.check("The number of input columns", len(table.inputs))
        inputs = len(feature_names(table.inputs, setup.features))
        limits.PAGE_INPUTS.check("The number of inputs, extra ones included,", inputs)
        if inputs * len(table.examples) > limits.PAGE_TABLE_VALUES:
            raise InputError(
                f"Rows times inputs must be at most {limits.PAGE_TABLE_VALUES:,} here, not "
                f"{inputs * len(table.examples):,}. Choose fewer inputs, or train from Python."
            )
        return replace(setup, table=table, task=table.task if setup.task == "auto" else setup.task)

    @property
    def key(self) -> str:
        return str(joblib.hash(vars(self) | {"table": self.table and self.table.key}))

    @property
    def is_private(self) -> bool:
        return self.table is not None or self.loaded is not None

    def problem(self) -> core.Problem:
        if self.table is None:
            data = core.make_dataset(self.dataset, self.n, self.noise, self.seed)
        else:
            data = self.table.dataset(self.task)
        if data.classes:
            limits.PAGE_CLASSES.check("The number of classes", len(data.classes))
        return core.Problem(data, self.features, self.test_share, self.seed)

    def features_of(self, mlp: core.MLP) -> tuple[str, ...]:
        """The extra inputs that a saved network names, or else the current ones."""
        names = self.table.inputs if self.table else core.make_dataset(self.dataset).input_names
        used = [
            f
            for f in FEATURES
            if set(feature_names(names, [f])) & set(mlp.input_names) - set(names)
        ]
        return tuple(used) if mlp.input_names else self.features

    def first_network(self, problem: core.Problem) -> core.MLP:
        if self.loaded is not None:
            return problem.from_data_units(self.loaded)
        return problem.network(self.hidden, self.activation, self.steepness, self.seed)

    def rule(self, has_classes: bool) -> dict[str, Any]:
        """The arguments of `core.train` that hold for the whole run."""
        names = ("rate", "batch_size", "seed", "momentum", "weight_decay")
        loss = self.loss if has_classes else "squared"
        return {name: getattr(self, name) for name in names} | {"loss": loss}

    def seconds_per_epoch(self) -> float:
        """A rough cost. It depends on the settings alone, so that a link always gives one run."""
        rows = self.n if self.table is None else len(self.table.examples)
        inputs = 8 if self.table is None else len(feature_names(self.table.inputs, self.features))
        sizes = np.array([inputs, *self.hidden, 4])
        steps = rows * (1 - self.test_share) / self.batch_size + 10
        per_row = 1e-7 + 5e-10 * sizes[:-1] @ sizes[1:] + 5e-9 * sizes.sum()
        return float(4e-6 * len(sizes) * steps + rows * per_row)

    def frame_epochs(self) -> list[int]:
        """The epochs that get a frame. The last falls short of `epochs` if they take too long."""
        last = min(self.epochs, max(int(_SECONDS_ALLOWED / self.seconds_per_epoch()), 1))
        is_wide = sum(self.hidden) > 40 or (self.table is not None and len(self.table.inputs) > 8)
        stride = self.every
        while last / stride > (200 if is_wide else 500):
            stride *= 2
        return sorted({*range(min(_SINGLE_EPOCHS, last)), *range(0, last, stride), last})

    def stepper_values(self, mlp: core.MLP, epoch: int) -> Values:
        """The settings of /backprop for `mlp`, with the examples that training takes next."""
        problem = self.problem()
        x, target = problem.train
        count = min(_NUMBERS_TO_INSPECT // (x.shape[1] + target.shape[1]), 10)
        rows = epoch_order(len(x), self.seed, epoch)[:count]
        return values_for(mlp) | {
            "x": to_rows(x[rows]),
            "target": to_rows(target[rows]),
            "rate": self.rate,
            "loss": self.rule(bool(problem.data.classes))["loss"],
        }

    def code(self, epoch: int, has_classes: bool) -> str:
        """Python that gives the state at `epoch`."""
        data = (
            f"data = core.make_dataset({self.dataset!r}, n={self.n}, noise={self.noise!r}, "
            f"seed={self.seed})\n"
        )
        first = (
            f"problem.network({list(self.hidden)}, {self.activation!r}, "
            f"steepness={self.steepness!r}, seed={self.seed})"
        )
        if self.loaded is not None:
            first = 'problem.from_data_units(core.load_network("network.json"))  # the file loaded'
        rule = self.rule(has_classes)
        return (
            f"\n{data if self.table is None else self.table.dataset_code(self.task)}"
            f"problem = core.Problem(data, features={list(self.features)}, "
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
