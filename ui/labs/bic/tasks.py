"""What is sampled and fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import core
from core.arrays import Array
from core.selection.model import parameter_count

_DECADE = (20, 22, 25, 28, 32, 36, 40, 45, 50, 56, 63, 71, 80, 90, 100, 112, 125, 140, 160, 180)
PATH_SIZES = (*(n * scale for scale in (1, 10, 100) for n in _DECADE), 20_000)


@dataclass(frozen=True)
class Experiment:
    teacher: core.Regressor  # with no unit to spare, so that its k is k⁰
    sigma: float
    seed: int
    input_df: int | None
    input_levels: int | None
    min_units: int
    max_units: int
    estimate_sigma: bool
    bound: float
    eta: float

    def check(self) -> None:
        core.check_teacher(self.teacher, self.sigma, self.bound, self.eta, **self.law)

    def sample(self, n: int) -> tuple[Array, Array]:
        return core.draw_sample(self.teacher, n, **self.sample_options)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The sizes of the player, from the first that can fit one unit."""
        return tuple(n for n in PATH_SIZES if n >= parameter_count(1, self.teacher.d) + 3)

    @property
    def law(self) -> dict[str, Any]:
        """The options that make the inputs other than Gaussian."""
        return {name: n for name, n in self._named("input_df", "input_levels").items() if n}

    @property
    def sample_options(self) -> dict[str, Any]:
        return self._named("sigma", "seed") | self.law

    @property
    def fit_options(self) -> dict[str, Any]:
        sigma = None if self.estimate_sigma else self.sigma
        options = self._named("min_units", "max_units", "bound", "eta", "seed")
        return {"sigma": sigma, "activation": self.teacher.activation} | options

    @property
    def study_options(self) -> dict[str, Any]:
        options = self._named("estimate_sigma", "min_units", "max_units", "bound", "eta")
        return self.sample_options | options

    def _named(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Fits:
    """The selection on the first n points of one sample, for each n in `sizes`."""

    experiment: Experiment
    sizes: tuple[int, ...]

    def run(self) -> Iterator[core.Selection | None]:
        self.experiment.check()
        x, y = self.experiment.sample(max(self.sizes))
        for n in self.sizes:
            yield (yield from core.select_in_steps(x[:n], y[:n], **self.experiment.fit_options))


@dataclass(frozen=True)
class ManySamples:
    """A study, a few samples at a time."""

    experiment: Experiment
    sizes: tuple[int, ...]
    replicates: int

    def run(self) -> Iterator[core.Study | None]:
        teacher, options = self.experiment.teacher, self.experiment.study_options
        return core.study_in_steps(teacher, sizes=self.sizes, replicates=self.replicates, **options)
