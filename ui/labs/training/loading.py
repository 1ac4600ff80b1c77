"""What a run takes from the session: the visitor's table, and a network that they loaded."""

from dataclasses import dataclass, field, fields, replace

import core
from core.backprop import limits
from core.backprop.preparation import FEATURES, feature_names
from ui.compute.task import Private
from ui.kit.session import session
from ui.kit.settings import Values
from ui.labs.backprop.fields import check_size
from ui.labs.training.tasks import OWN, Training
from ui.site import own_table

# A loaded network is used for as long as these are as loading left them, and on the same table.
_DESCRIBING = ("dataset", "task", "features", "activation", "steepness")


@dataclass
class Loaded:
    network: Private[core.MLP] | None = None
    settings: Values = field(default_factory=dict)
    table_key: str | None = None

    def is_used(self, values: Values) -> bool:
        return (
            self.network is not None
            and all(values[name] == self.settings[name] for name in _DESCRIBING)
            and (values["drawn"] or values["hidden"]) == self.settings["hidden"]
            and len(values["hidden"]) == len(self.settings["hidden"])
            and _table_key(values) == self.table_key
        )


def loaded() -> Loaded:
    return session().own(Loaded)


def forget() -> None:
    session().own[Loaded] = Loaded()


def training_of(values: Values) -> Training:
    return _training(values, loaded().network if loaded().is_used(values) else None)


def what_is_private(values: Values) -> str:
    parts = ["your table"] * bool(_table_key(values))
    return " and ".join(parts + ["a loaded network"] * loaded().is_used(values))


def load(mlp: core.MLP, values: Values) -> Values:
    """Keep `mlp` and return the settings that show it, or else raise an `InputError`."""
    check_size(mlp)
    changes: Values = {
        "hidden": mlp.shape[1:-1],
        "drawn": (),
        "activation": mlp.activation,
        "steepness": mlp.steepness,
        "epoch": 0,
        "play": False,
    }
    changes |= _its_data(mlp.preparation) if mlp.preparation else _data_by_names(mlp, values)
    network, values = Private(mlp), values | changes
    training = _training(values, network)
    training.first_network(training.problem())
    kept = {name: values[name] for name in (*_DESCRIBING, *changes)}
    session().own[Loaded] = Loaded(network, kept, _table_key(values))
    return kept


def _training(values: Values, network: Private[core.MLP] | None) -> Training:
    names = {each.name for each in fields(Training)} & values.keys()
    training = Training(**{name: values[name] for name in names}, loaded=network)
    if training.dataset != OWN:
        return training
    if (table := own_table.current()) is None:
        raise core.InputError("Choose a table, its inputs and its target on the page “Your data”.")
    task = table.task if training.task == "auto" else training.task
    return replace(training, table=table.private, task=task)


def _its_data(prepared: core.Preparation) -> Values:
    changes: Values = {name: getattr(prepared, name) for name in ("features", "test_share", "seed")}
    if data := prepared.built_in:
        n = limits.PAGE_POINTS.check("The number of points that it was trained on", data.n)
        return changes | {"dataset": data.name, "n": n, "noise": data.noise, "seed": data.seed}
    if own_table.current() is None:
        names = ", ".join(each.name for each in (*prepared.coding.inputs, prepared.coding.target))
        raise core.InputError(
            f"It was trained on a table with the columns {names}. Bring that table to the page "
            "“Your data” first."
        )
    task = "classes" if prepared.coding.target.categories else "regression"
    return changes | {"dataset": OWN, "task": task}


def _data_by_names(mlp: core.MLP, values: Values) -> Values:
    """A file of version 1 tells at most its inputs' names, and so which extra ones it takes."""
    if not mlp.input_names:
        return {}
    names = _training(values | {"features": ()}, None).problem().input_names
    extra = set(mlp.input_names) - set(names)
    return {"features": tuple(f for f in FEATURES if extra & set(feature_names(names, [f])))}


def _table_key(values: Values) -> str | None:
    table = own_table.current()
    return table.key if table and values["dataset"] == OWN else None
