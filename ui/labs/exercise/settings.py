"""The settings of /exercise. The student's answers are among them, so a reload keeps them."""

from core.backprop.exercise import DIFFICULTIES, SHAPES, STUDENT
from core.limits import Range
from ui.kit.fields import Choice, Number, Text
from ui.kit.settings import Settings, Values
from ui.labs.backprop import fields

_SHAPES = ["-".join(map(str, shape)) for shape in SHAPES]
OF_THE_EXERCISE = ("student", "shape", "activation", "difficulty")


class _ExerciseSettings(Settings):
    def changes_for(self, name: str, text: str) -> Values:
        changes = super().changes_for(name, text)
        is_another = name in OF_THE_EXERCISE and changes[name] != self.at_rest[name]
        return changes | {"answers": ()} if is_another else changes


SETTINGS = _ExerciseSettings(
    "exercise",
    student=Number("Student number", 1, STUDENT),
    shape=Choice("Shape", _SHAPES[0], {shape: shape for shape in _SHAPES}),
    activation=fields.activation("logistic"),
    difficulty=Choice(
        "Difficulty",
        "easy",
        dict(
            zip(DIFFICULTIES, ("Easy: halves", "Medium: tenths", "Hard: hundredths"), strict=True)
        ),
    ),
    first_student=Number("First student number", 1, STUDENT),
    class_size=Number("Students in the class", 30, Range(1, 100, whole=True)),
    answers=Text(
        "Answers",
        (),
        lambda text: tuple(text.rstrip(";").split(";")),
        ";".join,
        longest=2000,
    ),
)
