"""The work of the two model-selection pages, as lines of Python."""

from typing import Any

import core
from ui.labs.bic.tasks import Experiment, ManySamples


def teacher_code(teacher: core.Regressor) -> str:
    for name, preset in core.TEACHERS.items():
        if preset == teacher:
            return f'teacher = core.TEACHERS["{name}"]\n'
    w = teacher.w.tolist() if teacher.k else f"core.random_teacher(0, {teacher.d}).w"
    return (
        f"teacher = core.Regressor(\n    beta={teacher.beta},\n    a={teacher.a.tolist()},\n"
        f'    b={teacher.b.tolist()},\n    w={w},\n    activation="{teacher.activation}",\n)\n'
    )


def penalty_code(penalty: core.Penalty) -> str:
    names = (f'"{name}"' for name, known in core.PENALTIES.items() if known == penalty)
    return next(names, f"core.Penalty(c={penalty.c}, alpha={penalty.alpha})")


def sample_code(experiment: Experiment, n: int) -> str:
    drawing = f"core.draw_sample(teacher, {n}, {keywords(experiment.sample_options)})"
    return f"{teacher_code(experiment.teacher)}x, y = {drawing}\n"


def choice_code(experiment: Experiment, n: int, penalty: core.Penalty) -> str:
    return (
        f"{sample_code(experiment, n)}choice = core.select_hidden_units(\n"
        f"    x, y, penalty={penalty_code(penalty)},\n    {keywords(experiment.fit_options)},\n)\n"
        "print(choice.k_hat, choice.table, sep='\\n')"
    )


def study_code(task: ManySamples, replicates: int) -> str:
    return (
        f"{teacher_code(task.experiment.teacher)}study = core.consistency_study(\n"
        f"    teacher, sizes={list(task.sizes)}, replicates={replicates},\n"
        f"    {keywords(task.experiment.study_options)},\n)\n"
    )


def keywords(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())
