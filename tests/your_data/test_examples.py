"""Examples from a table."""

import numpy as np
import pandas as pd
import pytest

import core

TABLE = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-02-28", "2024-03-01", "2024-03-02", "2024-03-05"]),
        "kind": ["a", "b", "a", "c"],
        "y": [1, 2, np.nan, 4],
        "same": 1,
    }
)


def test_examples_are_the_complete_rows_as_numbers():
    examples = core.table_examples(TABLE, ["day", "kind"], "y")
    assert list(examples.columns) == ["day (days since 2024-02-28)", "kind = b", "kind = c", "y"]
    assert list(examples.index) == [0, 1, 3]
    assert examples.to_numpy().tolist() == [[0, 0, 0, 1], [2, 1, 0, 2], [6, 0, 1, 4]]
    assert list(core.table_examples(TABLE, ["y"], "kind")["kind"]) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([], "at least one"),
        (["z"], "no column 'z'"),
        (["y"], "different"),
        (["same"], "same value"),
    ],
)
def test_unusable_columns_are_named(inputs, message):
    with pytest.raises(core.InputError, match=message):
        core.table_examples(TABLE, inputs, "y")
