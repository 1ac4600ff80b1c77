"""A visitor's table as tasks receive it. Workers import this, so it does not import Streamlit.

Give it to a task only inside a `Private`. Its names are a user's text.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

import core
from core.tables.reader import column_type
from ui.compute.task import Private


@dataclass(frozen=True, eq=False)
class OwnTable:
    """`examples` is `core.table_examples`' result: complete rows, numeric inputs, target last."""

    name: str
    examples: pd.DataFrame
    key: str  # changes whenever `examples` does, and tells nothing of its content
    code: str  # lines of Python that define `examples`
    table: pd.DataFrame  # the whole of it, as it was read

    @cached_property
    def private(self) -> "Private[OwnTable]":
        return Private(replace(self))  # a copy, or a cycle would delay forgetting it

    @property
    def inputs(self) -> list[str]:
        return list(self.examples.columns[:-1])

    @property
    def target(self) -> str:
        return self.examples.columns[-1]

    @property
    def task(self) -> str:
        """A text target means classes. A page may also take a numeric one as classes."""
        return "classes" if column_type(self.examples[self.target]) == "text" else "regression"

    def dataset(self, task: str = "") -> core.Dataset:
        return core.Dataset.from_table(self.examples, self.inputs, self.target, task or self.task)

    def dataset_code(self, task: str = "") -> str:
        """Lines of Python that define `data` as `dataset(task)` does."""
        return (
            f"{self.code}*inputs, target = examples.columns\n"
            f'data = core.Dataset.from_table(examples, inputs, target, "{task or self.task}")\n'
        )
