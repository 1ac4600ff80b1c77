"""The likelihood ratio of k⁰ + 1 against k⁰, simulated under each bound."""

from dataclasses import replace
from functools import partial

import core
from core.plots.selection import ratios as figures
from ui.kit import address
from ui.kit.board import board
from ui.labs.bic import parts, python
from ui.labs.bic.settings import experiment_of
from ui.labs.bic.tasks import ManySamples
from ui.labs.identifiability.settings import BOUNDS, SETTINGS, SIZES
from ui.labs.identifiability.tasks import Ratios
from ui.site import layout


def controls() -> None:
    rare = ("sigma", "replicates", "seed", "eta", "activation", "input_df")
    SETTINGS.controls("bound", "n", *parts.teacher_controls(SETTINGS), folded=rare)
    parts.edit_button(SETTINGS)


def picture() -> None:
    task = _task()
    done = parts.sample_count([next(iter(each.values())) for each in parts.follow(task).items])
    k0 = task.study.experiment.teacher.k
    caption = f"Each is fitted with k⁰ = {k0} and {k0 + 1} units."
    parts.progress(task, done, task.study.replicates, caption)
    SETTINGS.follow_drags(_draw)


def take_away() -> None:
    if studies := _studies():
        bound = SETTINGS["bound"]
        layout.reproduce(
            f"{python.study_code(_task().under(bound), len(studies[bound].replicates))}"
            "ratios = study.likelihood_ratios()\nprint(core.ratio_table(study))"
        )
        table = partial(figures.every_ratio, studies)
        layout.download_csv("Download every ratio as CSV", "ratios.csv", table)


def _draw() -> None:
    studies, bound, n = _studies(), SETTINGS["bound"], SETTINGS["n"]
    if not studies or len(studies[bound].replicates) < 2:
        return board("ratios", status="Too few samples are finished yet.")
    charts = figures.histogram(studies, bound, n), figures.means(studies, bound, n)
    if address.presenting():
        board("ratios", *(replace(chart, height=380) for chart in charts))
    else:
        board("ratios", *charts, figures.rejections(studies, bound))


def _task() -> Ratios:
    """It holds every stop of the two sliders, so that moving them fits nothing again."""
    values = SETTINGS.at_rest
    base = experiment_of(values | {"bound": BOUNDS[-1]})
    base = replace(base, min_units=base.teacher.k, max_units=base.teacher.k + 1)
    study = ManySamples(base, tuple(sorted({*SIZES, values["n"]})), values["replicates"])
    return Ratios(study, tuple(sorted({*BOUNDS, values["bound"]})))


def _studies() -> dict[float, core.Study]:
    task = _task()
    task.under(SETTINGS["bound"]).experiment.check()
    rounds = parts.follow(task).items
    bounds = rounds[0] if rounds else ()
    return {bound: core.Study.combine(batches[bound] for batches in rounds) for bound in bounds}
