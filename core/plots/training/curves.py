"""Errors, scores and gradients along a run, as charts and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ...arrays import Array
from ..numbers import UNDEFINED, Rounded, fixed, significant
from ..views import SERIES, Chart, Table, axis, line
from .scene import Scene, Snapshot

_SETS = ("Train", "Test")
_MOST_DECADES = 20


def error_chart(run: Sequence[Snapshot], last_epoch: int, height: int) -> Chart:
    curves = {name: [each.errors[n] for each in run] for n, name in enumerate(_sets(run[0]))}
    return log_chart(
        "learning", "", "Mean E", _epochs(run), curves, SERIES[::3], last_epoch, height
    )


def gradient_chart(run: Sequence[Snapshot], last_epoch: int, height: int) -> Chart:
    sizes = np.array([each.gradient_sizes for each in run]).T
    names = [*(f"Layer {number}" for number in range(1, len(sizes))), "Output"]
    curves = dict(zip(names, sizes.tolist(), strict=True))
    title = "Gradient size per layer"
    chart = log_chart("gradients", title, "RMS", _epochs(run), curves, SERIES, last_epoch, height)
    gap = "Where a curve is missing its gradient is 0, and that layer has stopped learning."
    return replace(chart, note=gap * bool((sizes == 0).any()))


def error_title(now: Snapshot) -> str:
    return _by_set("Error", [significant(error, 3) for error in now.errors])


def score_title(scene: Scene, now: Snapshot) -> str:
    def shown(score: float | None) -> str:
        if score is None:
            return UNDEFINED
        if scene.classes:
            return f"{fixed(100 * score, 1)} %"
        return fixed(score, 3) if score > -100 else significant(score, 3)

    return _by_set(_score_name(scene), list(map(shown, now.scores)))


def results_table(scene: Scene, now: Snapshot) -> Table:
    rows: list[list[str | Rounded]] = [
        [name, Rounded(error, 6), UNDEFINED if score is None else Rounded(score, 4)]
        for name, error, score in zip(_SETS, now.errors, now.scores, strict=False)
    ]
    note = "" if scene.classes else "E is measured on the target scaled to variance 1."
    if scene.classes and (count := scene.test_rows):
        right = round(count * (now.scores[1] or 0))  # Clopper and Pearson's interval
        low = betaincinv(right, count - right + 1, 0.025) if right else 0
        high = betaincinv(right + 1, count - right, 0.975) if right < count else 1
        note = (
            f"{right:,} of {count:,} test points are right. At 95 % confidence, the accuracy on "
            f"new points lies between {fixed(float(low), 3)} and {fixed(float(high), 3)}."
        )
    columns = ["Set", "Mean E", _score_name(scene)]
    return Table("results", f"At epoch {now.epoch:,}", columns, rows, note=note, span=6)


def history(scene: Scene, run: Sequence[Snapshot]) -> pd.DataFrame:
    score = "accuracy" if scene.classes else "r2"
    columns = ["epoch", "train_error", "test_error", f"train_{score}", f"test_{score}"]
    columns += [f"gradient_layer_{n + 1}" for n in range(len(run[0].gradient_sizes))]
    gap = [None] * (not scene.test_rows)
    rows = [(s.epoch, *s.errors, *gap, *s.scores, *gap, *s.gradient_sizes) for s in run]
    return pd.DataFrame(rows, columns=columns)


def _sets(snapshot: Snapshot) -> tuple[str, ...]:
    return _SETS[: len(snapshot.errors)]


def _score_name(scene: Scene) -> str:
    return "Accuracy" if scene.classes else "R²"


def _by_set(name: str, shown: list[str]) -> str:
    return f"{name}: " + ", ".join(f"{s.lower()} {t}" for s, t in zip(_SETS, shown, strict=False))


def _epochs(run: Sequence[Snapshot]) -> Array:
    return np.array([each.epoch for each in run], dtype=np.float32)


def log_chart(
    key: str,
    title: str,
    quantity: str,
    epochs: Array,
    curves: dict[str, list[float]],
    colours: Sequence[str],
    last_epoch: int,
    height: int,
) -> Chart:
    values = np.array(list(curves.values()))
    values[~(np.isfinite(values) & (values > 0))] = np.nan  # no logarithmic axis can show them
    low, high = _decades(values[~np.isnan(values)])
    up = axis(quantity, (low - 0.05, high), type="log", dtick=float(np.ceil((high - low) / 4)))
    layout = {"xaxis": axis("Epoch", (0, max(last_epoch, 1))), "yaxis": up, "margin": {"l": 58}}
    traces = [line(epochs, *each) for each in zip(values, colours, curves, strict=False)]
    return Chart(key, title, traces, layout, height=height)


def _decades(values: Array) -> tuple[float, float]:
    powers = np.log10(values) if len(values) else np.zeros(1)
    low = np.floor(max(powers.min(), powers.max() - _MOST_DECADES))
    return low, max(powers.max() + 0.1, low + 1.05)
