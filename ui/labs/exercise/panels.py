"""The parts of /exercise."""

from urllib.parse import urlencode

import streamlit as st

import core
from core.backprop.exercise import STUDENT
from core.plots.exercise import worksheet
from core.plots.exercise.handouts import class_pack
from ui.kit import address
from ui.kit.compute import compute
from ui.kit.panels import main_panel, panel
from ui.kit.widget import mount
from ui.labs.backprop import fields
from ui.labs.backprop import settings as stepper
from ui.labs.exercise.settings import OF_THE_EXERCISE
from ui.labs.exercise.settings import SETTINGS as settings
from ui.labs.exercise.tasks import Exercises
from ui.site import layout


@main_panel
def lab() -> None:
    controls, picture = layout.controls_and_picture(docked=False)
    with controls:
        settings.controls("student", folded=OF_THE_EXERCISE[1:], fold_label="For the teacher")
    with picture:
        if exercise := compute(_exercises(settings["student"], 1)).last:
            mount("exercise", "sheet", _describe(exercise), settings.edit)
        else:
            st.caption("Drawing your network…")
        st.caption(
            "This is practice, not an examination: nothing is recorded, and every answer can be "
            "shown. Your numbers stay in this page's link until you choose another exercise."
        )


@panel
def for_the_class() -> None:
    fold = st.expander("Sheets for a class", key="class", on_change="rerun")
    if not fold.open:
        return
    controls, download = fold.columns([1, 3.6], gap="medium")
    with controls:
        settings.controls("first_student", "class_size")
    task = _exercises(settings["first_student"], settings["class_size"])
    with download:
        st.caption(
            f"A sheet and a worked key for each of the students {task.students[0]} to "
            f"{task.students[-1]}: pages to print from a browser, and the same as LaTeX."
        )
        drawn = compute(task)
        st.download_button(
            "Download the sheets and keys",
            lambda: class_pack(drawn.items),
            f"exercises-{settings['shape']}-{task.activation}-{task.difficulty}.zip",
            "application/zip",
            on_click="ignore",
            icon=":material/download:",
            disabled=not drawn.done,
        )


def _exercises(first: int, count: int) -> Exercises:
    students = range(first, min(first + count, int(STUDENT.high) + 1))
    shape = fields.read_counts(settings["shape"])
    return Exercises(students, shape, settings["activation"], settings["difficulty"])


def _describe(exercise: core.Exercise) -> dict[str, object]:
    """What `exercise.js` shows."""
    step, shape = exercise.step, exercise.step.mlp.shape
    typed = dict(zip(exercise.questions, settings["answers"], strict=False))
    marks = exercise.mark(typed)
    example = {"x": step.states[0], "target": step.target}
    values = stepper.values_for(step.mlp) | {"rate": step.rate}
    values |= {name: stepper.to_rows(row[None]) for name, row in example.items()}
    query = stepper.SETTINGS.write_link(stepper.SETTINGS.read_link({})[0] | values)
    questions = [
        {"typed": typed.get(question, ""), "move": worksheet.move_of(question, shape)}
        | (marks[question]._asdict() if question in marks else {})
        for question in exercise.questions
    ]
    return {
        "statement": worksheet.statement(exercise),
        "sheet": f"<style>{worksheet.STYLE}</style>{worksheet.worksheet(exercise)}",
        "questions": questions,
        "hints": worksheet.hints(step),
        "stepper": f"backprop?{urlencode(query | address.mode_query())}",
        "progress": _progress([mark.verdict for mark in marks.values()], len(questions)),
    }


def _progress(verdicts: list[str], total: int) -> str:
    right = verdicts.count("right") + verdicts.count("follows")
    slips = verdicts.count("wrong")
    if right == total:
        return f"Done: all {total} are right."
    return f"{right} of {total} right" + f", {slips} slip{'s' * (slips > 1)}" * (slips > 0)
