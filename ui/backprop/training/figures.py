"""The views of /training, and what each frame changes in them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.arrays import Array
from core.plots.numbers import UNDEFINED, Rounded, fixed, significant
from core.plots.views import SERIES, Chart, Markup, Patch, Spec, Table, View, axis, line
from ui.backprop.training.fit import Scene, fit_chart
from ui.backprop.training.job import Snapshot
from ui.kit.player import Frame

_SETS = ("Train", "Test")
_SMALLEST = 1e-12  # on a logarithmic axis


def score_name(scene: Scene) -> str:
    return "Accuracy" if scene.classes else "R²"


def views(
    scene: Scene,
    snapshots: Sequence[Snapshot],
    last_epoch: int,
    show_test: bool,
    sharp: bool,
    large_type: bool = False,
) -> list[View]:
    epochs = np.array([snapshot.epoch for snapshot in snapshots], dtype=np.float32)
    errors = _curves([snapshot.errors[: 1 + bool(len(scene.test))] for snapshot in snapshots])
    sizes = _curves([snapshot.gradient_sizes for snapshot in snapshots])
    names = [*(f"Layer {number}" for number in range(1, len(sizes))), "Output"]
    across = {"xaxis": axis("Epoch", (0, max(last_epoch, 1))), "margin": {"l": 58}}
    return [
        Markup("units", "", "", is_figure=True, span=7),
        fit_chart(scene, show_test, sharp, height=245 if large_type else 310),
        Chart(
            "gradients",
            "Gradient size per layer",
            [line(epochs, y, SERIES[n], names[n], width=1.5) for n, y in enumerate(sizes)],
            across | {"yaxis": _log_axis("RMS", sizes)},
            height=125 if large_type else 150,
            span=7,
        ),
        Chart(
            "learning",
            "",
            [line(epochs, y, SERIES[3 * n], _SETS[n]) for n, y in enumerate(errors)],
            across | {"yaxis": _log_axis("Mean E", errors)},
            height=125 if large_type else 150,
            span=5,
        ),
    ]


def frame(scene: Scene, snapshot: Snapshot, index: int) -> Frame:
    def pair(name: str, shown: list[str]) -> str:
        sets = _SETS[: 1 + bool(len(scene.test))]
        return f"{name}: " + ", ".join(
            f"{s.lower()} {t}" for s, t in zip(sets, shown, strict=False)
        )

    def score(value: float | None) -> str:
        if value is None:
            return UNDEFINED
        if scene.classes:
            return f"{fixed(100 * value, 1)} %"
        return fixed(value, 3) if value > -100 else significant(value, 3)

    errors = [significant(error, 3) for error in snapshot.errors if error is not None]
    has_faded = max(abs(layer[:, :-1]).max() for layer in snapshot.mlp.weights) < 0.02
    title = (
        "Every weight has shrunk to nearly 0" if has_faded else "Weights, and each unit's output"
    )
    legend = (
        '<div class="legend"><span><i class="swatch area positive"></i>Positive</span>'
        '<span><i class="swatch area negative"></i>Negative</span>'
        "<span>Width: size of a weight</span><span>Dashed: thresholds</span></div>"
    )
    changes: dict[str, View | Patch] = {
        "units": Markup("units", title, legend + snapshot.diagram, is_figure=True, span=7),
        "fit": Patch(
            snapshot.traces,
            title=pair(score_name(scene), list(map(score, snapshot.scores))),
        ),
        "gradients": Patch(upto=dict.fromkeys(range(len(snapshot.gradient_sizes)), index + 1)),
        "learning": Patch(
            upto=dict.fromkeys(range(len(errors)), index + 1),
            title=pair("Error", errors),
        ),
    }
    return Frame(f"Epoch {snapshot.epoch:,}", changes)


def results_table(scene: Scene, snapshot: Snapshot) -> Table:
    rows: list[list[str | Rounded]] = [
        [name, Rounded(error, 6), UNDEFINED if score is None else Rounded(score, 4)]
        for name, error, score in zip(_SETS, snapshot.errors, snapshot.scores, strict=True)
        if error is not None
    ]
    note = "" if scene.classes else "E is measured on the target scaled to variance 1."
    columns = ["Set", "Mean E", score_name(scene)]
    return Table("results", f"At epoch {snapshot.epoch:,}", columns, rows, note=note, span=6)


def history(scene: Scene, snapshots: Sequence[Snapshot]) -> pd.DataFrame:
    score = "accuracy" if scene.classes else "r2"
    columns = ["epoch", "train_error", "test_error", f"train_{score}", f"test_{score}"]
    columns += [f"gradient_layer_{n + 1}" for n in range(len(snapshots[0].gradient_sizes))]
    rows = [(s.epoch, *s.errors, *s.scores, *s.gradient_sizes) for s in snapshots]
    return pd.DataFrame(rows, columns=columns)


def _curves(rows: Sequence[Sequence[float | None]]) -> Array:
    return np.array(rows, dtype=float).T.clip(_SMALLEST)


def _log_axis(title: str, values: Array) -> Spec:
    low, high = np.floor(np.log10(values.min())), np.log10(values.max()) + 0.1
    high = max(high, low + 1.05)
    return axis(title, (low - 0.05, high), type="log", dtick=float(np.ceil((high - low) / 4)))
