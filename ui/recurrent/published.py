"""The thesis's figures and tables, recomputed by its own protocol."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

import core
from core.plots.exports import Cell
from core.plots.numbers import Measured, Rounded
from core.plots.views import Chart, Table
from core.recurrent.published import PRINTED, PRINTED_NETWORKS
from ui.kit import address
from ui.recurrent import figures
from ui.recurrent.experiment import U_BINS, Experiment, Summary, summarise

_U_EDGES = np.linspace(-3, 3, U_BINS + 1)


@dataclass(frozen=True)
class Column:
    """One column of a figure: the published setting, with `parameter` at the value it has here."""

    parameter: str
    g: int = 4
    theta_bar: float = 0
    t_m: int = 20

    @property
    def title(self) -> str:
        symbol = "θ̄" if self.parameter == "theta_bar" else self.parameter
        return f"{symbol} = {getattr(self, self.parameter):g}"

    @property
    def key(self) -> str:
        return f"{self.parameter}-{getattr(self, self.parameter):g}"

    def experiment(self, seed: int) -> Experiment:
        net = core.RandomNetwork(self.g, self.theta_bar)
        return Experiment(net, self.t_m, PRINTED_NETWORKS, pooled=False, seed=seed)

    def query(self, seed: int) -> dict[str, object]:
        place = {"g": self.g, "theta_bar": self.theta_bar, "t_m": self.t_m}
        return place | {"pooled": "false", "seed": seed}


BY_TIME = [Column("t_m", t_m=t_m) for t_m in (1, 2, 100)]
BY_GAIN = [Column("g", g=g) for g in (2, 4, 6)]
BY_THRESHOLD = [Column("theta_bar", theta_bar=theta_bar) for theta_bar in (0, 0.1, 0.2)]
COLUMNS = BY_GAIN + BY_THRESHOLD + BY_TIME  # the slowest last


@dataclass(frozen=True)
class Recomputed:
    column: Column
    sample: core.Sample
    summary: Summary
    comparison: pd.DataFrame | None

    def charts(self) -> list[Chart]:
        law = self.summary.experiment.law
        drawn = {"u": figures.u_histogram(self.summary, law)}
        if self.comparison is None:
            note = f"Standard deviation {self.summary.u_spread:.2f}; the text says “about 0.7”."
            drawn["u"] = replace(drawn["u"], note=note)
        else:
            drawn["x"] = figures.x_histogram(self.summary, law)
        paired = len(drawn) == 2
        # In large type, two charts and their table fit the screen only side by side.
        stacked = paired and not address.presenting()
        return [
            replace(
                chart,
                key=f"{chart.key}-{self.column.key}",
                title=f"{symbol} at {self.column.title}",
                height=135 if stacked else 170,
                span=6 if paired and not stacked else 12,
                paired=paired,
            )
            for symbol, chart in drawn.items()
        ]

    def tables(self, name: str) -> list[Table]:
        if self.comparison is None:
            return []
        rows: list[list[Cell]] = [
            [label, Rounded(printed, 4), Measured(value, error), Rounded(distance, 1)]
            for label, (printed, value, error, distance) in zip(
                figures.ROW_LABELS, self.comparison.to_numpy(), strict=True
            )
        ]
        misprinted = (self.column.g, self.column.theta_bar) == (4, 0)
        return [
            Table(
                f"table-{self.column.key}",
                f"{name}, {self.column.title}",
                ["Moment", "Printed", "Ours", "Distance"],
                rows,
                marked=[figures.ROW_LABELS.index("Skewness")] if misprinted else [],
                note="The skewness printed here is likely a misprint." if misprinted else "",
            )
        ]


def recompute_job(seed: int) -> Iterator[Recomputed]:
    run = cache(Experiment.run)  # the two tables share a column
    for column in COLUMNS:
        experiment = column.experiment(seed)
        sample = run(experiment)
        comparison = None if column in BY_TIME else core.compare_with_printed(sample)
        yield Recomputed(column, sample, summarise(experiment, sample, _U_EDGES), comparison)


def samples_table(results: Iterable[Recomputed]) -> pd.DataFrame:
    """The samples behind the tables, each once."""
    samples = {each.sample.net: each.sample for each in results if each.comparison is not None}
    return pd.concat(
        pd.DataFrame({"u": sample.u.ravel(), "x": sample.x.ravel()})
        .reset_index(names="network")
        .assign(g=net.g, theta_bar=net.theta_bar)
        for net, sample in samples.items()
    )


def code(seed: int) -> str:
    return (
        f"for g, theta_bar in {list(PRINTED)}:\n"
        f"    sample = core.simulate(core.RandomNetwork(g=g, theta_bar=theta_bar), seed={seed})\n"
        "    print(core.compare_with_printed(sample))"
    )
