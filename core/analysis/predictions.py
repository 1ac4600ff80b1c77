"""A model that knows its inputs, applied to every row of a raw table."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ..selection import Regressor


def predictions(model: Regressor, table: pd.DataFrame) -> pd.DataFrame:
    """Each row's `prediction`, and its `residual` if the table has the target too."""
    assert model.coding
    target = replace(model.coding.target, log_shift=None)
    added = pd.DataFrame({"prediction": model.predict(table)}, table.index)
    if target.name in table:
        is_timed = target.kind in ("date", "duration")
        predicted = target.numbers(added["prediction"]) if is_timed else added["prediction"]
        added["residual"] = target.numbers(table[target.name]) - predicted
    return added


def compare(models: Mapping[str, Regressor], table: pd.DataFrame) -> pd.DataFrame:
    """For models of one target: their `units` and the `rows` that they can predict.

    If the table has the target, also their `rmse`, and the largest `gap` from the first model.
    """
    added = {name: predictions(model, table) for name, model in models.items()}
    first = next(iter(added.values()))
    rows = {}
    for name, own in added.items():
        units = 0 if models[name].activation == "linear" else models[name].k
        rows[name] = {"units": units, "rows": own["prediction"].count()}
        if "residual" in own and own["residual"].count():
            rows[name]["rmse"] = (own["residual"] ** 2).mean() ** 0.5
            if len(added) > 1:
                rows[name]["gap"] = (own["residual"] - first["residual"]).abs().max()
    return pd.DataFrame.from_dict(rows, "index")
