"""Examples to learn from: drawn at random, the iris flowers, or any table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Array, finite_array
from ..coding import Coding, Column, labels_of, raw_columns
from ..limits import SEED, InputError, check_choice
from ..results import Result
from . import limits

TASKS = ("regression", "classes")
_EDGE = 5.0  # without noise, drawn inputs lie within ± this


@dataclass(frozen=True)
class BuiltIn:
    """The arguments of `make_dataset` that give a data set."""

    name: str
    n: int
    noise: float
    seed: int

    def __post_init__(self) -> None:
        check_choice("name", self.name, DATASETS)
        for name, allowed in (("n", limits.POINTS), ("noise", limits.NOISE), ("seed", SEED)):
            vars(self)[name] = allowed.check(name, getattr(self, name))

    def __str__(self) -> str:
        drawn = f" ({self.n:,} points, noise {self.noise:g}, seed {self.seed})"
        return f"the data set “{self.name}”{'' if self.name == 'iris' else drawn}"


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Result):
    """`x` has a row per example. `y` holds numbers, or indices into `classes` if there are any."""

    x: Array
    y: Array
    input_names: tuple[str, ...]
    target_name: str
    classes: tuple[str, ...] = ()
    coded_by: Coding | None = field(default=None)  # if the numbers came from a table
    built_in: BuiltIn | None = None

    def __post_init__(self) -> None:
        x, y = finite_array("x", self.x), finite_array("y", self.y)
        if y.ndim != 1 or not len(y) or x.shape != (len(y), len(self.input_names)):
            raise InputError(
                "x and y must have a row per example, and x a column per input name, "
                f"not shapes {x.shape} and {y.shape}."
            )
        if self.classes and not np.isin(y, range(len(self.classes))).all():
            raise InputError(f"y must hold indices into the {len(self.classes)} classes.")
        vars(self).update(x=x, y=y.astype(int) if self.classes else y)

    @property
    def coding(self) -> Coding:
        """How a table's raw columns give `x` and `y`."""
        kind = "category" if self.classes else "number"
        target = Column(self.target_name, kind, categories=self.classes)
        return self.coded_by or Coding(tuple(map(Column, self.input_names)), target)

    @classmethod
    def from_coding(cls, table: pd.DataFrame, coding: Coding) -> Dataset:
        """The complete rows of a raw table, coded as another table was."""
        examples, classes = coding.examples(table), coding.target.categories
        if len(examples) < 2:
            raise InputError("table must have at least two rows with every column used filled in.")
        x, y = examples.iloc[:, :-1].to_numpy(), examples.iloc[:, -1]
        numbers = coding.target.numbers(y) if classes else y.to_numpy()
        return cls(x, numbers, coding.input_names, str(y.name), classes, coding)

    @classmethod
    def from_table(
        cls, table: pd.DataFrame, inputs: Sequence[str], target: str, task: str = "regression"
    ) -> Dataset:
        """The named columns of a table. Classes are the target's distinct values, in order."""
        check_choice("task", task, TASKS)
        names = [*inputs, target]
        if (
            len(names) < 2
            or any(name not in table for name in names)
            or len(set(names)) < len(names)
        ):
            raise InputError("inputs and target must name different columns of the table.")
        if len(table) < 2 or table[names].isna().any(axis=None):
            raise InputError(
                "table must have at least two rows, and no missing cell in those used."
            )
        x = np.column_stack([finite_array(f"Input “{name}”", table[name]) for name in inputs])
        if task == "regression":
            y = finite_array(f"For regression, “{target}”", table[target])
            (output,) = raw_columns(table[[target]])
        else:
            classes = labels_of(table[target])
            limits.CLASSES.check(f"The number of classes in “{target}”", len(classes))
            output = Column(str(target), "category", categories=classes)
            y = output.numbers(table[target])
        coding = Coding(raw_columns(table[list(inputs)]), output)
        return cls(x, y, coding.input_names, str(target), output.categories, coding)

    def to_frame(self) -> pd.DataFrame:
        """A row per example: the inputs, then the target or its class."""
        table = pd.DataFrame(self.x, columns=list(self.input_names))
        target = np.array(self.classes)[self.y] if self.classes else self.y
        table.insert(table.shape[1], self.target_name, target, allow_duplicates=True)
        return table

    def _headline(self) -> str:
        return f"{len(self.y):,} examples"


def make_dataset(name: str, n: int = 500, noise: float = 0.05, seed: int = 0) -> Dataset:
    """One of `DATASETS`. Iris is always its 150 flowers as measured.

    Gaussian noise moves the points of a class by 2.5 × `noise`, or a regression's target, which
    spans about −1 to 1, by `noise`.

    >>> core.make_dataset("xor", n=200).x.shape
    (200, 2)
    """
    asked = BuiltIn(name, n, noise, seed)
    rng = np.random.default_rng([asked.seed, 0, 1])
    return replace(_drawn(name, asked.n, asked.noise, rng), built_in=asked)


def _drawn(name: str, n: int, noise: float, rng: np.random.Generator) -> Dataset:
    if name == "iris":
        table = pd.read_csv(Path(__file__).parents[1] / "data" / "iris.csv")
        return Dataset.from_table(table, list(table.columns[:-1]), "species", "classes")
    if name in _CLASSES:
        y = np.arange(n) % 2
        places = _CLASSES[name](rng, 2 * y - 1)
        x = np.column_stack([places.real, places.imag]) + rng.normal(0, 2.5 * noise, (n, 2))
        return Dataset(x, y, ("x₁", "x₂"), "class", ("0", "1"))
    input_names, function = _REGRESSIONS[name]
    x = rng.uniform(-_EDGE, _EDGE, (n, len(input_names)))
    return Dataset(x, function(*x.T) + rng.normal(0, noise, n), input_names, "y")


# Each takes the side, −1 or 1, of every point, and gives its place as a complex number.
def _xor(rng: np.random.Generator, side: Array) -> Array:
    across, up = rng.uniform(0.3, _EDGE, (2, len(side)))
    return np.asarray(rng.choice([-1, 1], len(side)) * (across - 1j * side * up))


def _circle(rng: np.random.Generator, side: Array) -> Array:
    share, turn = rng.random((2, len(side)))
    radius = np.where(side > 0, 2.3 * np.sqrt(share), _EDGE - 1.5 * share)
    return np.asarray(radius * np.exp(2j * np.pi * turn))


def _gaussians(rng: np.random.Generator, side: Array) -> Array:
    across, up = rng.standard_normal((2, len(side)))
    return np.asarray(side * (2 + 2j) + across + 1j * up)


def _moons(rng: np.random.Generator, side: Array) -> Array:
    radius = rng.uniform(2.7, 3.5, len(side))
    return np.asarray(side * (radius * np.exp(1j * np.pi * rng.random(len(side))) - 1.5 - 0.7j))


def _spiral(rng: np.random.Generator, side: Array) -> Array:
    share = np.sqrt(rng.uniform(0.005, 1, len(side)))  # evenly spread along each arm
    return np.asarray(side * _EDGE * share * np.exp(3.5j * np.pi * share))


def _bumps(x1: Array, x2: Array) -> Array:
    hill, hollow = (np.exp(-((x1 - at) ** 2 + (x2 - at / 2) ** 2) / 6) for at in (2.2, -2.2))
    return np.asarray(hill - hollow)


_CLASSES = {
    "xor": _xor,
    "circle": _circle,
    "gaussians": _gaussians,
    "moons": _moons,
    "spiral": _spiral,
}
_REGRESSIONS: dict[str, tuple[tuple[str, ...], Callable[..., Array]]] = {
    "wave": (("x",), np.sin),
    "bumps": (("x₁", "x₂"), _bumps),
}
DATASETS = (*_CLASSES, *_REGRESSIONS, "iris")
