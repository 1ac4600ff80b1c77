"""What is sampled and fitted: its jobs, what they cost, and the same work as lines of Python."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import core
from core.arrays import Array
from core.limits import InputError
from core.selection.model import parameter_count
from ui.kit.settings import Values
from ui.selection.fields import PATH_SIZES, input_df_of
from ui.selection.teacher_fields import teacher_code, teacher_of
from ui.site import layout

QUICK_WORK = 150_000_000  # the presets' paths are under this
FIRST_LOOK_WORK = 3_000_000  # a single fit that barely delays the path
MOST_WORK = 6_000_000_000  # some tens of default studies


@dataclass(frozen=True)
class Experiment:
    teacher: core.Regressor  # with no unit to spare, so that its k is k⁰
    sigma: float
    seed: int
    input_df: int | None
    min_units: int
    max_units: int
    estimate_sigma: bool
    bound: float
    eta: float

    @classmethod
    def of(cls, values: Values, teacher: core.Regressor | None = None) -> "Experiment":
        return cls(
            teacher or core.minimal_form(teacher_of(values)),
            values["sigma"],
            values["seed"],
            input_df_of(values),
            values.get("min_units", 1),
            values["max_units"],
            values.get("estimate_sigma", False),
            values["bound"],
            values["eta"],
        )

    def check(self) -> None:
        core.check_teacher(self.teacher, self.sigma, self.bound, self.eta, self.input_df)

    def work(self, sizes: Sequence[int]) -> int:
        """The cost of one growing sample: rows times parameters, summed over n and k."""
        counts = [parameter_count(k, self.teacher.d) for k in range(1, self.max_units + 1)]
        return sum(n + 500 for n in sizes) * sum(count + count**2 // 16 for count in counts)

    def check_work(self, sizes: Sequence[int], replicates: int) -> None:
        share = replicates * self.work(sizes) / MOST_WORK
        if share > 1:
            raise InputError(
                f"{replicates:,} samples at these settings are {share:,.1f} times the work that a "
                "shared server allows. Ask for fewer samples, or use Python."
            )

    def sample(self, n: int) -> tuple[Array, Array]:
        return core.draw_sample(self.teacher, n, self.sigma, self.seed, input_df=self.input_df)

    @property
    def path_sizes(self) -> tuple[int, ...]:
        """The sizes of the player, from the first that can fit one unit."""
        return tuple(n for n in PATH_SIZES if n >= parameter_count(1, self.teacher.d) + 3)

    def path_options(self) -> dict[str, Any]:
        sigma = None if self.estimate_sigma else self.sigma
        return {"sigma": sigma, "activation": self.teacher.activation} | self._options()

    def study_options(self) -> dict[str, Any]:
        own = {"sigma": self.sigma, "estimate_sigma": self.estimate_sigma}
        return own | {"input_df": self.input_df} | self._options()

    def sample_code(self, n: int) -> str:
        drawing = _keywords({"sigma": self.sigma, "seed": self.seed, "input_df": self.input_df})
        return f"{teacher_code(self.teacher)}x, y = core.draw_sample(teacher, {n}, {drawing})\n"

    def path_code(self, n: int) -> str:
        sizes = [size for size in self.path_sizes if size <= n]
        return (
            f"{self.sample_code(n)}"
            f"sizes = {sizes}\n"
            f"*_, choice = core.select_along(\n"
            f"    x, y, sizes, {_keywords(self.path_options())}\n)\n"
        )

    def study_code(self, sizes: Sequence[int], replicates: int) -> str:
        return (
            f"{teacher_code(self.teacher)}"
            f"study = core.consistency_study(\n"
            f"    teacher, sizes={list(sizes)}, replicates={replicates},\n"
            f"    {_keywords(self.study_options())},\n)\n"
        )

    def _options(self) -> dict[str, Any]:
        names = ("min_units", "max_units", "bound", "eta", "seed")
        return {name: getattr(self, name) for name in names}


def remarks(values: Values) -> Iterator[str]:
    """What a visitor may not expect of these settings."""
    written, k0 = teacher_of(values).k, Experiment.of(values).teacher.k
    if k0 < written:
        yield f"The teacher has {written} units, but its function needs only k⁰ = {k0}."
    if k0 > values["max_units"]:
        yield f"M is below k⁰ = {k0}, so k̂ cannot reach it."
    if k0 < values["min_units"]:
        yield "Set the fewest units to 0, or k̂ cannot reach k⁰."


def download_sample(experiment: Experiment, n: int) -> None:
    def table() -> pd.DataFrame:
        x, y = experiment.sample(n)
        return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])]).assign(y=y)

    layout.download_csv(f"Download the sample of {n:,} points as CSV", "sample.csv", table)


def path_job(experiment: Experiment) -> Iterator[core.Selection]:
    sizes = experiment.path_sizes
    return core.select_along(*experiment.sample(sizes[-1]), sizes, **experiment.path_options())


def previewed_path_job(experiment: Experiment, n: int) -> Iterator[core.Selection | None]:
    """A first look at n points, if that is cheap, and then the path.

    The path reaches n only through every smaller size, since each search starts from the last.
    """
    is_cheap = n > experiment.path_sizes[0] and experiment.work([n]) <= FIRST_LOOK_WORK
    options = experiment.path_options()
    yield core.select_hidden_units(*experiment.sample(n), **options) if is_cheap else None
    yield from path_job(experiment)


def study_job(
    experiment: Experiment, sizes: Sequence[int], replicates: int
) -> Iterator[core.Study]:
    options = experiment.study_options()
    return core.study_batches(experiment.teacher, sizes=sizes, replicates=replicates, **options)


def _keywords(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())
