"""How often each criterion finds k⁰, over many growing samples of one teacher."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..limits import InputError
from ..progress import progress_bar
from ..results import Result
from ..steps import finish
from ..threads import usable_cores
from . import limits
from .checks import increasing_sizes
from .criteria import PENALTIES, PenaltyLike, penalty_named, penalty_values
from .estimator import Estimator
from .model import Regressor, parameter_count
from .space import Space
from .teachers import check_teacher, draw_sample

SIZES = (25, 50, 100, 200, 400, 800, 1600, 3200)
Z_95 = 1.959964
BATCH_WORK = 14_000_000  # in the units of `_batch_size`: about a tenth of a second


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    """Maximum log-likelihoods of many samples, and the k that each criterion takes from them.

    The arrays are (replicates, sizes, units). A k with too many parameters to estimate σ from
    n rows has log-likelihood −∞.
    """

    teacher: Regressor
    estimator: Estimator
    sizes: tuple[int, ...]
    criteria: Mapping[str, PenaltyLike]
    replicates: Array  # their numbers, as `draw_sample` takes them
    log_likelihood: Array
    converged: Array
    at_bound: Array

    @property
    def units(self) -> range:
        return range(self.estimator.min_units, self.estimator.max_units + 1)

    def k_hat(self, penalty: PenaltyLike = "BIC") -> Array:
        """The choices under any penalty, as (replicates, sizes)."""
        scores, sigma_known = self.log_likelihood.copy(), self.estimator.sigma is not None
        for column, n in enumerate(self.sizes):
            units = self.estimator.units(n)
            values = penalty_values(penalty, n, units, self.teacher.d, sigma_known)
            scores[:, column, : len(units)] -= values
        return np.asarray(scores.argmax(axis=-1) + self.units.start)

    def _choices(self) -> Array:
        """k̂ as (replicates, sizes, criteria)."""
        return np.stack([self.k_hat(penalty) for penalty in self.criteria.values()], axis=-1)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per n, replicate and criterion, with k_hat."""
        levels: list[Any] = [self.sizes, self.replicates, list(self.criteria)]
        index = pd.MultiIndex.from_product(levels, names=["n", "replicate", "criterion"])
        return pd.DataFrame({"k_hat": self._choices().swapaxes(0, 1).ravel()}, index).reset_index()

    def described_table(self) -> pd.DataFrame:
        """`table`, with the true number of units and the c and α of each row's penalty."""
        named = {n: penalty_named(p) if isinstance(p, str) else p for n, p in self.criteria.items()}
        terms = {
            term: self.table.criterion.map({n: getattr(p, term, np.nan) for n, p in named.items()})
            for term in ("c", "alpha", "log_power", "log_log_power")
        }
        return self.table.assign(k0=self.teacher.k, **terms)

    def shares(self) -> pd.DataFrame:
        """A row per criterion and n: the shares of k̂ `below`, `at` and `above` k⁰.

        Each has a 95% Wilson interval, as in `at_low` and `at_high`.
        """
        errors, count = self._choices().T - self.teacher.k, len(self.replicates)
        columns: dict[str, Any] = {
            "criterion": np.repeat(list(self.criteria), len(self.sizes)),
            "n": np.tile(self.sizes, len(self.criteria)),
            "replicates": count,
        }
        pull = Z_95**2 / count
        for name, hits in {"below": errors < 0, "at": errors == 0, "above": errors > 0}.items():
            share = hits.mean(axis=-1).ravel()
            centre = (share + pull / 2) / (1 + pull)
            half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
            columns[name] = share
            columns[f"{name}_low"] = np.clip(centre - half, 0, share)
            columns[f"{name}_high"] = np.clip(centre + half, share, 1)
        return pd.DataFrame(columns)

    def likelihood_ratios(self, k: int | None = None) -> Array:
        """2 (l_n(k + 1) − l_n(k)) as (replicates, sizes), at k = k⁰ unless told."""
        k = self.teacher.k if k is None else k
        fitted = self.estimator.units(self.sizes[0])
        if k not in fitted[:-1]:
            raise InputError(f"k and k + 1 must be from {fitted[0]} to {fitted[-1]}, not {k!r}.")
        return np.asarray(2 * np.diff(self.log_likelihood)[..., fitted.index(k)])

    def rescored(self, criteria: Mapping[str, PenaltyLike]) -> Study:
        """The same fits under other penalties, given by name."""
        return replace(self, criteria=_checked(criteria, self.estimator, self.sizes[0]))

    @staticmethod
    def combine(batches: Iterable[Study]) -> Study:
        """Join batches of one study."""
        parts = list(batches)
        if len({(part.teacher, part.estimator, part.sizes) for part in parts}) != 1:
            raise InputError("batches must be one or more parts of the same study.")
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("replicates", "log_likelihood", "converged", "at_bound")
        }
        return replace(parts[0], **arrays)

    def to_frame(self) -> pd.DataFrame:
        """A copy of `table`."""
        return self.table.copy()

    def _headline(self) -> str:
        return f"the share of {len(self.replicates):,} samples in which k̂ = k⁰ = {self.teacher.k}"

    def _overview(self) -> pd.DataFrame:
        return self.shares().pivot(index="n", columns="criterion", values="at")[list(self.criteria)]


def study_batches(
    teacher: Regressor,
    sigma: float = 0.4,
    sizes: Iterable[int] = SIZES,
    replicates: int = 100,
    seed: int = 0,
    executor: Executor | None = None,
    **options: Any,
) -> Generator[Study, None, None]:
    """Yield a study a few replicates at a time, in order. Closing the generator cancels the rest.

    `study_in_steps` lists the options. Neither `executor` nor `batch_size` changes any result.
    """
    steps = study_in_steps(teacher, sigma, sizes, replicates, seed, executor, **options)
    return (batch for batch in steps if batch is not None)


def study_in_steps(
    teacher: Regressor,
    sigma: float = 0.4,
    sizes: Iterable[int] = SIZES,
    replicates: int = 100,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    min_units: int = 1,
    max_units: int = 6,
    estimate_sigma: bool = False,
    criteria: Mapping[str, PenaltyLike] = PENALTIES,
    bound: float = limits.DEFAULT_BOUND,
    eta: float = limits.DEFAULT_ETA,
    input_df: float | None = None,
    input_levels: int | None = None,
    batch_size: int | None = None,
) -> Generator[Study | None, None, None]:
    """Yield the batches of a study, and None at each pause in the work of this thread.

    Each replicate is one sample of `teacher`, read at every size. The fits are told σ unless
    `estimate_sigma` is set.
    """
    check_teacher(teacher, sigma, bound, eta, input_df, input_levels)
    sizes = increasing_sizes(sizes)
    replicates = limits.REPLICATES.check_int("replicates", replicates)
    space = Space(teacher.d, teacher.activation, bound, eta)
    estimator = Estimator((space,), min_units, max_units, None if estimate_sigma else sigma, seed)
    estimator.check_rows(sizes[0])
    criteria = _checked(criteria, estimator, sizes[0])
    if not (executor is None or isinstance(executor, Executor)):
        raise InputError(
            "executor must be None or a concurrent.futures.Executor (for Dask, "
            f"client.get_executor()), not {type(executor).__name__}."
        )
    if batch_size is None:
        batch_size = _batch_size(estimator, sizes)
    batch_size = limits.REPLICATES.check_int("batch_size", batch_size)
    batches = [range(replicates)[i : i + batch_size] for i in range(0, replicates, batch_size)]
    draw = partial(draw_sample, teacher, sigma=sigma, input_df=input_df, input_levels=input_levels)
    task = (draw, estimator, sizes)

    def run() -> Generator[Study | None, None, None]:
        results = (
            executor.map(partial(_fit_at_once, *task), batches) if executor is not None else None
        )
        for batch in batches:
            arrays = next(results) if results else (yield from _fit_replicates(*task, batch))
            yield Study(teacher, estimator, sizes, criteria, np.array(batch), *arrays)

    return run()


def consistency_study(
    teacher: Regressor,
    sigma: float = 0.4,
    sizes: Iterable[int] = SIZES,
    replicates: int = 100,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    progress: bool = False,
    **options: Any,
) -> Study:
    """Select k on many growing samples of `teacher`. `study_in_steps` lists the options.

    Without an `executor`, the work is shared among threads, one for each usable core.

    >>> study = core.consistency_study(core.TEACHERS["one-step"], sizes=[800], replicates=3)
    >>> study.k_hat("BIC").ravel().tolist()
    [1, 1, 1]
    """
    with ThreadPoolExecutor(usable_cores()) as threads:
        executor = threads if executor is None else executor
        batches = study_batches(teacher, sigma, sizes, replicates, seed, executor, **options)
        parts = []
        with progress_bar(progress, replicates, "replicates") as advance:
            for batch in batches:
                parts.append(batch)
                advance(len(batch.replicates))
        return Study.combine(parts)


def _batch_size(estimator: Estimator, sizes: tuple[int, ...]) -> int:
    """How many replicates make about BATCH_WORK."""
    counts = [parameter_count(k, estimator.d) for k in range(estimator.max_units + 2)]
    each = sum(n + 1500 for n in sizes) * sum(count + count**2 // 16 for count in counts)
    return max(1, BATCH_WORK // each)


def _checked(
    criteria: Mapping[str, PenaltyLike], estimator: Estimator, n: int
) -> dict[str, PenaltyLike]:
    if not isinstance(criteria, Mapping) or not criteria:
        raise InputError(f"criteria must map one or more names to penalties, not {criteria!r}.")
    for penalty in criteria.values():
        penalty_values(penalty, n, estimator.units(n), estimator.d, sigma_known=True)
    return dict(criteria)


def _fit_at_once(*task: Any) -> tuple[Array, Array, Array]:
    return finish(_fit_replicates(*task))


def _fit_replicates(
    draw: Callable[..., tuple[Array, Array]],
    estimator: Estimator,
    sizes: tuple[int, ...],
    replicates: range,
) -> Generator[None, None, tuple[Array, Array, Array]]:
    """One batch. It draws its own samples, and the estimator sees nothing else."""
    shape = (len(replicates), len(sizes), estimator.max_units - estimator.min_units + 1)
    arrays = np.full(shape, -np.inf), np.zeros(shape, bool), np.zeros(shape, bool)
    for row, r in enumerate(replicates):
        x, y = draw(sizes[-1], seed=estimator.seed, replicate=r)
        for column, n in enumerate(sizes):
            found = (yield from estimator.fit(np.ascontiguousarray(x[:n].T), y[:n])).columns
            parts = (found.log_likelihood, found.converged, found.at_bound)
            for array, values in zip(arrays, parts, strict=True):
                array[row, column, : len(values)] = values
    return arrays
