"""The theorem and its hypotheses, checked for the current teacher, input law and penalty."""

from collections.abc import Mapping
from html import escape

import streamlit as st

import core
from core.arrays import Array
from core.limits import InputError
from core.plots.selection import hypotheses as figures
from core.plots.views import Markup, Table
from core.selection import hypotheses
from core.selection.hypotheses import Check
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.settings import Values
from ui.labs.bic import parts, python
from ui.labs.bic.settings import SETTINGS as BIC
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.teachers import as_edited, teacher_of
from ui.labs.identifiability.settings import SETTINGS
from ui.labs.identifiability.tasks import Evidence
from ui.site import layout, navigation

_SOUND = ("teacher", "activation", "input_df", "penalty", "c", "alpha", "max_units", "bound", "eta")
PRESETS: dict[str, Values] = {
    "Break H-1": as_edited(core.Regressor(0, [1, -0.5], [0.5, -0.5], [2, -2])),
    "Break H-2": {"input_df": "4"},
    "Break H-3": as_edited(core.Regressor(0, [1, 0.5], [0.5, 0.5], [2, 2])),
    "Break H-4": {"penalty": "AIC", "c": 1.0, "alpha": 0.0},
    "Mend all": {},
}


def controls() -> None:
    if address.chosen_controls() is None:  # presets would change settings that the link hides
        sound = {name: SETTINGS.fields[name].default for name in _SOUND}
        with st.container(horizontal=True, gap="xsmall", key="presets"):
            for label, changes in PRESETS.items():
                st.button(label, on_click=SETTINGS.apply_preset, args=(sound | changes,))
    SETTINGS.controls(*parts.teacher_controls(SETTINGS), "input_df")
    parts.penalty_controls(SETTINGS)
    SETTINGS.controls(folded=("activation", "max_units", "bound", "eta"))
    parts.edit_button(SETTINGS)


def picture() -> None:
    SETTINGS.follow_drags(_draw)


def take_away() -> None:
    values, experiment = SETTINGS.values, experiment_of(SETTINGS.values)
    shared = {name: values[name] for name in BIC.fields if name in values}
    own = {name: BIC.fields[name].default for name in ("n", "replicates")} | {"study": True}
    query = BIC.write_link(BIC.read_link({})[0] | shared | own)
    navigation.link("bic", "See what k̂ does with these settings", query)
    if evidence := compute(Evidence(teacher_of(values), experiment.input_df)).last:
        rows = [[name, each.verdict, each.finding] for name, each in _checks(evidence[0]).items()]
        board("checks", Table("checks", "The checks", ["Hypothesis", "Verdict", "Finding"], rows))
    layout.reproduce(
        f"{python.teacher_code(teacher_of(values))}"
        f"checks = core.check_hypotheses(teacher, input_df={experiment.input_df}, "
        f"penalty={python.penalty_code(penalty_of(values))})\n"
        "print(*checks.items(), sep='\\n')"
    )
    parts.download_sample(experiment, values["n"])


def _draw() -> None:
    teacher, input_df = teacher_of(SETTINGS.values), experiment_of(SETTINGS.values).input_df
    if (evidence := compute(Evidence(teacher, input_df)).last) is None:
        return board("hypotheses", status="Checking…")
    spectrum, sixth_moments = evidence
    checks = _checks(spectrum)
    board(
        "hypotheses",
        _theorem(checks),
        figures.units_chart(teacher, checks["H-1"]),
        figures.moment_chart(sixth_moments, input_df, checks["H-2"]),
        figures.spectrum_chart(spectrum, checks["H-3"]),
        figures.penalty_chart(penalty_of(SETTINGS.values), checks["H-4"]),
    )


def _checks(spectrum: Array | None) -> dict[str, Check]:
    values = SETTINGS.values
    input_df = experiment_of(values).input_df
    return hypotheses.checks_given(spectrum, teacher_of(values), input_df, penalty_of(values))


def _theorem(checks: Mapping[str, Check]) -> Markup:
    experiment = experiment_of(SETTINGS.values)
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
