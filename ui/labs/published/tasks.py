"""The thesis's experiments, by its own protocol."""

from collections.abc import Iterator
from dataclasses import dataclass

import core
from core.recurrent import draws
from core.recurrent.published import PRINTED, Recomputed


@dataclass(frozen=True)
class Recompute:
    seed: int

    def run(self) -> Iterator[Recomputed]:
        """The tables' five settings, and then the three times, the slowest last."""
        for g, theta_bar in PRINTED:
            yield Recomputed.of(core.simulate(core.RandomNetwork(g, theta_bar), seed=self.seed))
        for t_m in (1, 2, 100):
            yield Recomputed.of(core.simulate(core.RandomNetwork(), t_m, seed=self.seed))
        draws.forget_draws()  # 88 MB, which the cached result makes needless
