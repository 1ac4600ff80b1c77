"""Drawing exercises."""

from collections.abc import Iterator
from dataclasses import dataclass

import core


@dataclass(frozen=True)
class Exercises:
    students: range
    shape: tuple[int, ...]
    activation: str
    difficulty: str

    def run(self) -> Iterator[core.Exercise]:
        for student in self.students:
            yield core.make_exercise(student, self.shape, self.activation, self.difficulty)
