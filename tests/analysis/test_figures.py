"""The views of an analysis, for every kind of column."""

import numpy as np
import pandas as pd
import pytest

import core
from core.analysis.predictions import compare, predictions
from core.plots import analysis as plots

RNG = np.random.default_rng(0)
N = 60
TABLE = pd.DataFrame(
    {
        "day": pd.Timestamp("2024-03-01") + pd.to_timedelta(RNG.permutation(N), "D"),
        "wait": pd.to_timedelta(RNG.uniform(0, 600, N).round(), "min"),
        "kind": RNG.choice(["<a>", "b", "c"], N),
        "tiny": RNG.normal(size=N) * 1e-9,
        "dose": RNG.uniform(0, 5, N),
    }
).assign(y=lambda table: 3 * table["dose"] + 5 * (table["kind"] == "c") + RNG.normal(size=N))


@pytest.mark.parametrize("target", ["y", "day", "wait", "tiny"])
def test_each_column_of_the_errors_has_one_format_and_every_input_a_chart(target):
    found = core.analyse(TABLE, target, max_units=1)
    views = {view.key: view.describe() for view in plots.overview(found)}
    assert views.keys() == {"held-out", *(f"effect-{place}" for place in range(1, 6))}
    _, _, errors, margins = zip(*views["held-out"]["rows"], strict=True)
    assert len({len(cell.partition(".")[2]) for cell in errors + margins}) == 1
    assert list(map(float, errors)) == pytest.approx(list(found.errors["rmse"]), rel=0.05, abs=0)
    residuals = plots.residual_chart(found).data[0]["y"]
    assert residuals == pytest.approx(predictions(found.model, TABLE)["residual"], abs=1e-6)


def test_the_strongest_effect_comes_first_and_axes_keep_the_tables_terms():
    charts = {chart.title: chart for chart in plots.effect_charts(core.analyse(TABLE, max_units=1))}
    assert list(charts)[:2] == ["Effect of dose", "Effect of kind"]
    assert charts["Effect of kind"].layout["xaxis"]["ticktext"] == ["&lt;a&gt;", "b", "c"]
    assert min(charts["Effect of day"].data[0]["x"]) == "2024-03-01T00:00:00"


def test_a_thinned_analysis_keeps_the_farthest_rows():
    found = core.analyse(TABLE, "y", ["dose"], max_units=1)
    thin = found.thinned(10)
    assert len(thin.sample.y) <= 16 and np.ptp(thin.sample.y) == np.ptp(found.sample.y)
    assert f"of {N})" in plots.effect_charts(thin)[0].data[0]["name"]


def test_models_are_compared_on_the_rows_that_have_the_target():
    line = core.analyse(TABLE, "y", ["dose", "kind"], max_units=1).model
    table = TABLE.assign(y=TABLE["y"].mask(TABLE.index < 10))
    error = np.sqrt(np.mean((TABLE["y"] - line.predict(TABLE))[10:] ** 2))
    assert list(compare({"a": line}, table).iloc[0]) == pytest.approx([0, N, error])
    assert list(compare({"a": line}, table.drop(columns="y"))) == ["units", "rows"]
