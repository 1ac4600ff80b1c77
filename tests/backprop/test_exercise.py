"""Exercises: how they are drawn, how they are marked, and the sheets for a class."""

import io
import itertools
import math
import shutil
import subprocess
import zipfile

import numpy as np
import pytest

import core
from core.backprop import marking
from core.backprop.exercise import DIFFICULTIES, SHAPES
from core.backprop.marking import Question
from core.plots.exercise.handouts import class_pack

PHI = {
    "logistic": (lambda s: 1 / (1 + math.exp(-s)), lambda y: y * (1 - y)),
    "tanh": (math.tanh, lambda y: 1 - y * y),
    "relu": (lambda s: max(s, 0), lambda y: float(y > 0)),
    "linear": (lambda s: s, lambda y: 1),
}
KINDS = list(itertools.product(SHAPES, PHI, DIFFICULTIES))


def by_hand(exercise, written=lambda value: f"{value:.4f}", slip="", at=None):
    """A student, who goes on from each number as written and may make one slip."""
    step, answers = exercise.step, {}
    w, (phi, slope) = step.mlp.weights, PHI[step.mlp.activation]

    def write(value, *question):
        here = slip if Question(*question) == at else ""
        answers[Question(*question)] = written(-value if here == "sign" else value)
        return float(answers[Question(*question)])

    def makes(name, *question):
        return (slip, at) == (name, Question(*question))

    y = [[*step.states[0], 1]]
    for n, layer in enumerate(w):
        sums = [
            write(row @ y[n] - row[-1] * makes("threshold", "s", n, i), "s", n, i)
            for i, row in enumerate(layer)
        ]
        y.append([*(write(phi(s), "y", n, i) for i, s in enumerate(sums)), 1])
    back = np.subtract(y[-1][:-1], step.target)
    write(back @ back / 2, "E")
    above = []
    for n in reversed(range(len(w))):
        deltas = []
        for i in range(len(w[n])):
            if makes("too soon", "δ", n, i):
                back[i] = sum(
                    d * (w[n + 1][m, i] - step.rate * d * y[n + 1][i]) for m, d in enumerate(above)
                )
            factor = 1 if makes("slope", "δ", n, i) else float(written(slope(y[n + 1][i])))
            deltas.append(write(back[i] * factor, "δ", n, i))
        for i, j in np.ndindex(w[n].shape):
            change = step.rate * write(deltas[i] * y[n][j], "gradient", n, i, j)
            write(
                w[n][i, j] + change * (1 if makes("uphill", "weight", n, i, j) else -1),
                "weight",
                n,
                i,
                j,
            )
        above, back = deltas, deltas @ w[n][:, :-1]
    return answers


def verdicts(exercise, answers):
    return {question: mark.verdict for question, mark in exercise.mark(answers).items()}


def test_a_student_always_gets_the_same_exercise():
    """Sheets that are already printed depend on this."""
    step = core.make_exercise(7).step
    assert [layer.tolist() for layer in step.mlp.weights] == [
        [[-1.5, 0.5, -1.0], [-1.0, 1.5, -1.5]],
        [[-0.5, -0.5, -1.0]],
    ]
    assert (step.states[0].tolist(), step.target.tolist(), step.rate) == ([0.5, 1.0], [1.0], 2)


def test_no_two_students_of_a_class_share_their_weights():
    drawn = [core.make_exercise(student, activation="linear") for student in range(300)]
    assert len({str(exercise.step.mlp.weights) for exercise in drawn}) == 300


@pytest.mark.parametrize(("shape", "activation", "difficulty"), KINDS, ids=str)
def test_nothing_is_degenerate_and_rounding_is_allowed(shape, activation, difficulty):
    exercise = core.make_exercise(21_904_512, shape, activation, difficulty)
    step = exercise.step
    assert abs(np.concatenate(step.deltas)).min() >= 0.005
    assert np.concatenate(step.slopes).min() >= 0.1
    assert step.updated.error(step.states[0], step.target) < step.error
    exact = by_hand(exercise, lambda value: repr(float(value)))
    for question in exercise.questions:
        assert float(exact[question]) == pytest.approx(exercise.answer(question), abs=1e-12)
    from_memory = {
        question: f"{float(text):.3f}".replace(".", ",") for question, text in exact.items()
    }
    for answers in (
        from_memory,
        by_hand(exercise),
        by_hand(exercise, lambda value: f"{value:.3f}"),
        by_hand(exercise, lambda value: f"{math.trunc(1e4 * value + 1e-9) / 1e4:.4f}"),
    ):
        assert list(verdicts(exercise, answers).values()) == ["right"] * len(exercise.questions)


@pytest.mark.parametrize("activation", ["logistic", "tanh"])
@pytest.mark.parametrize(
    ("slip", "at", "named"),
    [
        ("threshold", Question("s", 0, 1), "threshold is forgotten"),
        ("sign", Question("δ", 1, 0), "sign"),
        ("sign", Question("gradient", 0, 1, 0), "sign"),
        ("slope", Question("δ", 1, 0), "φ′(s) is missing"),
        ("slope", Question("δ", 0, 0), "φ′(s) is missing"),
        ("too soon", Question("δ", 0, 1), "already updated"),
        ("uphill", Question("weight", 0, 0, 2), "against its gradient"),
    ],
)
def test_a_classic_mistake_is_named_and_counts_once(activation, slip, at, named):
    for student in range(8):
        exercise = core.make_exercise(student, activation=activation, difficulty="medium")
        marks = exercise.mark(by_hand(exercise, slip=slip, at=at))
        assert [q for q, mark in marks.items() if mark.verdict not in ("right", "follows")] == [at]
        assert named in marks[at].message


def test_no_answer_that_is_a_little_off_passes():
    exercise = core.make_exercise(7)
    for question in exercise.questions:
        for off in (-0.002, 0.002):
            answer = f"{exercise.answer(question) + off:.4f}"
            assert verdicts(exercise, {question: answer}) == {question: "wrong"}


def test_blank_rough_and_unreadable_answers_are_not_slips():
    exercise, y = core.make_exercise(7), Question("y")
    assert exercise.mark({y: " "}) == {}
    assert verdicts(exercise, {y: f"{exercise.answer(y):.2f}"}) == {y: "rough"}
    for text in ("half", "nan", "1e999999999", "1,2,3", "<b>"):
        assert verdicts(exercise, {y: text}) == {y: "unread"}
    for text in ("999999", "-999999", "1e-999999", "0e999999"):
        answers = dict.fromkeys(exercise.questions, text)
        assert len(exercise.mark(answers)) == len(answers)
    assert exercise.mark({Question("weight", 0, 0, 2): exercise.step.mlp.weights[0][0, 2]}) == {
        Question("weight", 0, 0, 2): ("wrong", marking.NO_THRESHOLD)
    }


@pytest.mark.parametrize(
    "wrong", [{"student": -1}, {"shape": (9, 9)}, {"activation": "softmax"}, {"difficulty": "x"}]
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(core.InputError, match=next(iter(wrong))):
        core.make_exercise(**{"student": 1} | wrong)


def test_the_keys_hold_the_answers_and_the_sheets_do_not():
    exercises = [core.make_exercise(student) for student in (7, 8)]
    pack = zipfile.ZipFile(io.BytesIO(class_pack(exercises)))
    for name, exercise in itertools.product(pack.namelist(), exercises):
        text = pack.read(name).decode()
        assert f"student {exercise.student} " in text
        for question in exercise.questions:
            if question.kind != "s":  # a sum may be as round as a weight
                assert (f"{abs(exercise.answer(question)):.5g}" in text) == name.startswith("keys")


@pytest.mark.outside
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("name", ["sheets", "keys"])
def test_the_latex_compiles_to_a_page_for_each_student(name, tmp_path):
    exercises = [core.make_exercise(3, *kind) for kind in KINDS if kind[2] == "hard"]
    zipfile.ZipFile(io.BytesIO(class_pack(exercises))).extractall(tmp_path)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace").stdout
    assert f"({len(exercises)} pages" in log, log[-2000:]
    assert "Overfull" not in log
