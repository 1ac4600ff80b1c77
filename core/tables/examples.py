"""From a table to examples that a network can learn from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ..coding import Coding
from ..limits import check_choice

SAMPLE_TABLES = ("motorcycle", "weight_loss", "iris")


def sample_table(name: str) -> Path:
    """The path of a table that comes with the package."""
    check_choice("name", name, SAMPLE_TABLES)
    return Path(__file__).parents[1] / "data" / f"{name}.csv"


def table_examples(
    table: pd.DataFrame,
    inputs: Sequence[str],
    target: str,
    missing_codes: Mapping[str, Sequence[float]] | None = None,
    log_target: bool = False,
) -> pd.DataFrame:
    """The complete rows, under their labels in `table`: the inputs as numbers, then the target.

    Dates become days since the earliest. A text input becomes a 0/1 column for each of its values
    but the first. A text target stays text. A network fitted to the result also takes raw tables.
    """
    return Coding.of(table, inputs, target, missing_codes, log_target).examples(table)
