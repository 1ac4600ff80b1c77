"""The theorem's conditions, one at a time: its picture, its part in the proof, and what k̂ does."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from pathlib import Path

import numpy as np
import streamlit as st

import core
from core.limits import InputError
from core.plots.selection import hypotheses as figures
from core.plots.selection.study import shares_charts
from core.plots.views import Chart, Markup, Table
from core.selection import hypotheses
from core.selection.hypotheses import Check
from core.selection.teachers import input_values
from ui.kit import address
from ui.kit.board import board
from ui.kit.compute import compute
from ui.kit.settings import Values
from ui.labs.bic import parts, python
from ui.labs.bic.settings import SETTINGS as BIC
from ui.labs.bic.settings import experiment_of, penalty_of
from ui.labs.bic.tasks import Experiment, ManySamples
from ui.labs.bic.teachers import as_edited, teacher_of
from ui.labs.identifiability.settings import SETTINGS
from ui.labs.identifiability.tasks import Evidence, Gather
from ui.site import layout, navigation

_PROOF = tomllib.loads(Path(__file__).with_name("proof.toml").read_text(encoding="utf-8"))
_SIZES, _SAMPLES = (50, 200, 800, 3200, 12_800), 40
_MOSTLY = 0.9  # the share of samples from which k̂ is said to find k⁰
_RESET = ("activation", "input_df", "penalty", "c", "alpha", "max_units", "bound", "eta")
# With three true units, k̂ has room to err on both sides.
SOUND = {name: SETTINGS.fields[name].default for name in _RESET} | {"teacher": "three-steps"}
_MIRRORED = core.Regressor(0, [0.8, -0.4, -1.2], [2, -2, -1], [2.5, -2.5, 2.5])
PRESETS: dict[str, Values] = {
    "Break H-1": {"hypothesis": "H-1"} | as_edited(_MIRRORED),
    "Break H-2": {"hypothesis": "H-2", "input_df": "4"},
    "Break H-3": {"hypothesis": "H-3", "input_df": "5-values"},
    "Break H-4: too light": {"hypothesis": "H-4", "penalty": "AIC", "c": 1.0, "alpha": 0.0},
    "Break H-4: too heavy": {"hypothesis": "H-4", "penalty": "linear", "c": 0.2, "alpha": 1.0},
    "Mend all": {},
}


def controls() -> None:
    if address.chosen_controls() is None:  # presets would change settings that the link hides
        with st.container(horizontal=True, gap="xsmall", key="presets"):
            for label, changes in PRESETS.items():
                st.button(label, on_click=SETTINGS.apply_preset, args=(SOUND | changes,))
    of_the_set = ("bound", "eta")
    shown = of_the_set if SETTINGS["hypothesis"] == "Θ" else ()
    rare = [name for name in ("activation", "sigma", "max_units", *of_the_set) if name not in shown]
    teacher, penalty = parts.teacher_controls(SETTINGS), parts.penalty_controls(SETTINGS)
    SETTINGS.controls(*shown, *teacher, "input_df", *penalty, folded=rare)
    parts.edit_button(SETTINGS)


def picture() -> None:
    SETTINGS.follow_drags(_draw)


def take_away() -> None:
    values, experiment = SETTINGS.values, _experiment(SETTINGS.values)
    shared = {name: values[name] for name in BIC.fields if name in values}
    own = {name: BIC.fields[name].default for name in ("n", "replicates")}
    own |= {"study": True, "min_units": experiment.min_units}
    query = BIC.write_link(BIC.read_link({})[0] | shared | own)
    navigation.link("bic", "See what k̂ does under every penalty", query)
    if evidence := compute(Gather(teacher_of(values), experiment.law)).last:
        rows = [[name, each.verdict, each.finding] for name, each in _checks(evidence).items()]
        board("checks", Table("checks", "The checks", ["Hypothesis", "Verdict", "Finding"], rows))
    options = python.keywords(experiment.law)
    layout.reproduce(
        f"{python.study_code(ManySamples(experiment, _SIZES, _SAMPLES), _SAMPLES)}"
        f"penalty = {python.penalty_code(penalty_of(values))}\n"
        'print(study.rescored({"chosen": penalty}).shares())\n'
        f"{python.teacher_code(teacher_of(values)) * (teacher_of(values) != experiment.teacher)}"
        f"checks = core.check_hypotheses(teacher, penalty=penalty, {options})\n"
        "print(*checks.items(), sep='\\n')"
    )
    parts.download_sample(experiment, values["n"])


def _draw() -> None:
    experiment = _experiment(SETTINGS.values)
    if (evidence := compute(Gather(teacher_of(SETTINGS.values), experiment.law)).last) is None:
        return board("hypotheses", status="Checking…")
    checks = _checks(evidence) | {"Θ": _check_set(experiment)}
    doubted = [name for name, check in checks.items() if check.verdict != "holds"]
    name = SETTINGS["hypothesis"] if SETTINGS["hypothesis"] in checks else [*doubted, "H-4"][0]
    at_rest, study = _experiment(SETTINGS.at_rest), None
    outcome = "No study is made of a teacher outside Θ_k."
    if not _refusal(at_rest):
        answer = compute(ManySamples(at_rest, _SIZES, _SAMPLES))
        study = core.Study.combine(answer.items) if answer.items else None
        outcome = f"Fitting: {parts.sample_count(answer.items)} of {_SAMPLES} samples…"
        if study and answer.done:
            outcome = _outcome(study, checks)
    charts = _charts(name, evidence, study)
    if study:
        (shares,) = shares_charts(study, {"chosen": penalty_of(SETTINGS.values)})
        charts.append(replace(shares, title="Does k̂ find k⁰?", note="", height=figures.HEIGHT))
    board(
        "hypotheses",
        _menu(checks, name),
        *(replace(chart, span=12 // len(charts)) for chart in charts),
        _explanation(name, checks[name], outcome, doubted),
        on_pick=lambda event: SETTINGS.edit({"edits": {"hypothesis": event["pick"]}}),
    )


def _charts(name: str, evidence: Evidence, study: core.Study | None) -> list[Chart]:
    teacher, experiment = teacher_of(SETTINGS.values), experiment_of(SETTINGS.values)
    levels = input_values(experiment.input_levels) if experiment.input_levels else np.empty(0)
    match name:
        case "H-1":
            return [figures.units_chart(teacher), figures.same_function_chart(teacher)]
        case "H-2":
            moment = hypotheses.sixth_moment(**experiment.law)
            return [figures.moment_chart(evidence.sixth_moments, moment)]
        case "H-3":
            return [
                figures.functions_chart(teacher, levels),
                figures.spectrum_chart(evidence.spectrum),
            ]
        case "H-4":
            return [figures.price_chart(study, penalty_of(SETTINGS.values))] if study else []
    units = np.c_[experiment.teacher.b, experiment.teacher.w]
    return [figures.set_chart(units, experiment.bound, experiment.eta)]


def _outcome(study: core.Study, checks: Mapping[str, Check]) -> str:
    """What k̂ did at the largest size, and what that does and does not show."""
    k0, count, penalty = study.teacher.k, len(study.replicates), penalty_of(SETTINGS.values)
    errors = study.k_hat(penalty)[:, -1] - k0
    right, few, many = (errors == 0).sum(), (errors < 0).sum(), (errors > 0).sum()
    found = f"at n = {study.sizes[-1]:,} it is k⁰ = {k0} in {right} of {count} samples"
    verdicts = {check.verdict for check in checks.values()}
    _, price_grows, _ = core.penalty_clauses(penalty).values()
    if right < _MOSTLY * count:
        text = f"k̂ misses: {found}, too small in {few} and too large in {many}."
        if verdicts == {"holds"}:
            text += " The theorem speaks of the limit, which is further off."
    elif "fails" not in verdicts:
        text = f"k̂ is right: {found}."
    elif not price_grows and k0 < study.units[-1]:
        text = f"k̂ is mostly right: {found}. But no n removes its small chance of too many units."
    else:
        text = f"k̂ survives: {found}. The hypotheses are sufficient, not necessary."
    return " ".join([text, *parts.remarks(SETTINGS.values, study.units)])


def _menu(checks: Mapping[str, Check], chosen: str) -> Markup:
    buttons = "".join(
        f'<button data-pick="{name}" aria-pressed="{str(name == chosen).lower()}" '
        f'aria-label="{name}: {check.verdict}"><b class="{check.verdict}">'
        f"{parts.MARKS[check.verdict]}</b> {name}<span> {_PROOF[name]['subject']}</span></button>"
        for name, check in checks.items()
    )
    return Markup("conditions", "", f'<div class="conditions">{buttons}</div>')


def _explanation(name: str, check: Check, outcome: str, doubted: list[str]) -> Markup:
    words = _PROOF[name]
    promise = (
        f'<b class="fails">It promises nothing here</b>: see {", ".join(doubted)}.'
        if doubted
        else '<b class="holds">Every check passes here.</b>'
    )
    verdict = "is undecided" if check.verdict == "undecided" else check.verdict
    roles = {"It says": "says", "In the proof": "proof", "Without it": "without"}
    columns = "".join(f"<p><b>{title}.</b> {words[key]}</p>" for title, key in roles.items())
    text = (
        f'<p role="status"><b class="{check.verdict}">{name} {verdict}.</b> '
        f'{escape(check.finding)}<br>{escape(outcome)}</p><div class="roles">{columns}</div>'
        '<p class="statement"><b>Theorem.</b> Under these five conditions, the chance that '
        f"k̂\u00a0=\u00a0k⁰ tends to 1 as n grows. {promise}</p>"
    )
    return Markup(
        "theorem", "", f'<div class="theorem">{text.replace("Θ_k", "Θ<sub>k</sub>")}</div>'
    )


def _experiment(values: Values) -> Experiment:
    experiment = experiment_of(values)
    return replace(experiment, min_units=min(experiment.teacher.k, 1))


def _checks(evidence: Evidence) -> dict[str, Check]:
    values = SETTINGS.values
    teacher, law = teacher_of(values), experiment_of(values).law
    return hypotheses.checks_given(evidence.spectrum, teacher, penalty_of(values), **law)


def _refusal(experiment: Experiment) -> str:
    try:
        experiment.check()
    except InputError as error:
        return str(error)
    return ""


def _check_set(experiment: Experiment) -> Check:
    """What the theorem assumes besides H-1 to H-4."""
    if refusal := _refusal(experiment):
        return Check("fails", refusal)
    if experiment.teacher.k > experiment.max_units:
        return Check("fails", f"k⁰ = {experiment.teacher.k} is above M.")
    if experiment.input_levels:
        return Check(
            "fails", "The teacher is inside, but the theorem also needs inputs with a density."
        )
    return Check("holds", "The teacher is inside Θ_k, and k⁰ ≤ M.")
