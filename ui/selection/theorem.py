"""The theorem and its hypotheses, checked for the current teacher, input law and penalty."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
import streamlit as st

import core
from core.arrays import Array
from core.limits import InputError
from core.plots.views import Markup, Table
from core.selection import hypotheses
from core.selection.hypotheses import Check
from core.selection.identifiability import ONE_UNIT
from ui import jobs
from ui.kit import address
from ui.kit.board import board
from ui.kit.settings import Values
from ui.selection import hypothesis_figures as figures
from ui.selection.experiment import Experiment, download_sample
from ui.selection.fields import BIC, input_df_of, penalty_code, penalty_of
from ui.selection.fields import IDENTIFIABILITY as settings
from ui.selection.running import SLOT, offer
from ui.selection.teacher_fields import as_edited, teacher_code, teacher_of
from ui.site import layout, navigation

_SOUND = ("teacher", "activation", "input_df", "penalty", "c", "alpha", "max_units", "bound", "eta")
PRESETS: dict[str, Values] = {
    "Break H-1": as_edited(core.Regressor(0, [1, -0.5], [0.5, -0.5], [2, -2])),
    "Break H-2": {"input_df": "4"},
    "Break H-3": as_edited(core.Regressor(0, [1, 0.5], [0.5, 0.5], [2, 2])),
    "Break H-4": {"penalty": "AIC", "c": 1.0, "alpha": 0.0},
    "Mend all": {},
}
_MOMENT_SIZES = np.unique(np.geomspace(10, 100_000, 120).astype(int))
_QUICK_SIZE = 1000  # units times inputs squared


@dataclass(frozen=True)
class Evidence:
    spectrum: Array | None
    sixth_powers: Array  # their running means in a few samples, at _MOMENT_SIZES


def evidence_job(teacher: core.Regressor, input_df: int | None) -> Iterator[Evidence]:
    samples = [
        core.draw_sample(ONE_UNIT, _MOMENT_SIZES[-1], replicate=number, input_df=input_df)[0][:, 0]
        for number in range(4)
    ]
    sums = np.cumsum(np.square(samples) ** 3, axis=1)[:, _MOMENT_SIZES - 1]
    yield Evidence(hypotheses.gram_spectrum(teacher, input_df), sums / _MOMENT_SIZES)


def preset_buttons() -> None:
    """Each preset starts from settings under which the theorem applies."""
    if address.chosen_controls() is not None:  # they would change settings that the link hides
        return
    sound = {name: settings.fields[name].default for name in _SOUND}
    with st.container(horizontal=True, gap="xsmall", key="presets"):
        for label, changes in PRESETS.items():
            st.button(label, on_click=settings.update, kwargs=sound | changes)


def show() -> None:
    values = settings.values
    teacher, input_df, penalty = teacher_of(values), input_df_of(values), penalty_of(values)
    key, heavy = f"{teacher_code(teacher)}{input_df}", teacher.k * teacher.d**2 > _QUICK_SIZE
    progress = jobs.follow(SLOT, evidence_job, teacher, input_df, key=key, long=heavy, wait=0.2)
    if not progress.items:
        board("hypotheses", status=progress.status("Checking"))
        offer(partial(_take_away, values, {}), complete=False)
        return
    evidence = progress.items[0]
    checks = {
        "H-1": hypotheses.check_identifiable(teacher),
        "H-2": hypotheses.check_moment(input_df),
        "H-3": hypotheses.check_independent(teacher, evidence.spectrum),
        "H-4": hypotheses.check_penalty(penalty),
    }
    board(
        "hypotheses",
        _theorem(Experiment.of(values), checks),
        figures.units_chart(teacher, checks["H-1"]),
        figures.moment_chart(_MOMENT_SIZES, evidence.sixth_powers, input_df, checks["H-2"]),
        figures.spectrum_chart(evidence.spectrum, checks["H-3"]),
        figures.penalty_chart(penalty, checks["H-4"]),
    )
    offer(partial(_take_away, values, checks))


def _theorem(experiment: Experiment, checks: Mapping[str, Check]) -> Markup:
    doubts = [
        f"{name} {'fails' if check.verdict == 'fails' else 'is undecided'}."
        for name, check in checks.items()
        if check.verdict != "holds"
    ]
    if experiment.teacher.k > experiment.max_units:
        doubts.append(f"k⁰ = {experiment.teacher.k} is above M.")
    try:
        experiment.check()
    except InputError as error:
        doubts.append(str(error))
    verdict = (
        f'<b class="fails">It promises nothing here.</b> {escape(" ".join(doubts))}'
        if doubts
        else '<b class="holds">Every check passes here.</b>'
    )
    text = (
        "<b>Theorem.</b> If H-1 to H-4 hold, k⁰ ≤ M and the teacher is inside the bound, "
        "the chance that k̂\u00a0=\u00a0k⁰ tends to 1 as n grows."
    )
    return Markup("theorem", "", f'<p class="notice theorem" role="status">{text}<br>{verdict}</p>')


def _take_away(values: Values, checks: Mapping[str, Check]) -> None:
    shared = {name: values[name] for name in BIC.fields if name in values and name != "replicates"}
    defaults = BIC.read_link({})[0]
    query = BIC.write_link(defaults | shared | {"study": True, "n": defaults["n"]})
    navigation.link("bic", "See what k̂ does with these settings", query)
    rows = [[name, check.verdict, check.finding] for name, check in checks.items()]
    table = Table("checks", "The checks", ["Hypothesis", "Verdict", "Finding"], rows)
    board("checks", *([table] if rows else []))
    layout.reproduce(
        f"{teacher_code(teacher_of(values))}"
        f"checks = core.check_hypotheses(teacher, input_df={input_df_of(values)}, "
        f"penalty={penalty_code(values, values['penalty'])})\n"
        "print(*checks.items(), sep='\\n')"
    )
    download_sample(Experiment.of(values), values["n"])
