"""Likelihood surfaces, likelihood ratios, and the evidence on the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import core
from core.arrays import Array
from core.limits import InputError
from core.plots.selection.valleys import HEIGHTS, OFFSETS, WEIGHTS
from core.selection import hypotheses, identifiability
from ui.labs.bic.tasks import Experiment, ManySamples


@dataclass(frozen=True)
class Surface:
    """A sample, and the gain in log-likelihood around a network of two units."""

    experiment: Experiment
    n: int
    is_melting: bool
    held: float  # the parameter that the map leaves as it is: w₂ if melting, or else b₂

    def run(self) -> Iterator[tuple[Array, Array, Array]]:
        (x, y), sigma = self.experiment.sample(self.n), self.experiment.sigma
        if self.is_melting:
            yield x, y, identifiability.melting_surface(x, y, sigma, OFFSETS, HEIGHTS, self.held)
        else:
            yield x, y, identifiability.split_surface(x, y, sigma, HEIGHTS, self.held, WEIGHTS)


@dataclass(frozen=True)
class Ratios:
    """The same samples under each of the bounds that hold the teacher, a batch at a time."""

    study: ManySamples
    bounds: tuple[float, ...]

    def under(self, bound: float) -> ManySamples:
        return replace(self.study, experiment=replace(self.study.experiment, bound=bound))

    def run(self) -> Iterator[dict[float, core.Study] | None]:
        studies = {}
        for bound in self.bounds:
            with suppress(InputError):  # the visitor is told on choosing that bound
                self.under(bound).experiment.check()
                studies[bound] = self.under(bound).run()
        while studies:
            batches = {}
            for bound, steps in studies.items():
                for batch in steps:
                    if batch:
                        batches[bound] = batch
                        break
                    yield None
                else:
                    return
            yield batches


class Evidence(NamedTuple):
    spectrum: Array | None  # for H-3
    sixth_moments: Array  # for H-2


@dataclass(frozen=True)
class Gather:
    """The evidence on the hypotheses that takes a simulation."""

    teacher: core.Regressor
    law: dict[str, int]

    def run(self) -> Iterator[Evidence]:
        spectrum = hypotheses.gram_spectrum(self.teacher, **self.law)
        yield Evidence(spectrum, hypotheses.running_sixth_moments(**self.law))
