"""A network in words: what it is, what it learnt from, and how it takes a table's columns."""

from collections.abc import Sequence

from .analysis.words import counted, listed
from .backprop import MLP
from .coding import Coding
from .limits import quoted
from .selection import Regressor

_NAMES_SHOWN = 8


def describe_network(network: MLP | Regressor) -> str:
    """A few sentences of plain text. They hold users' names, so show them as text."""
    if isinstance(network, Regressor):
        what = f"A network of {counted(network.k, f'hidden {network.activation} unit')}"
        if network.k == 0 or network.activation == "linear":
            what = "A straight line" if network.k else "A constant"
        return f"{what}. {_by_name(network.coding) if network.coding else _by_position(network.d)}"
    what = f"A {'–'.join(map(str, network.shape))} perceptron with {network.activation} cells"
    if (prepared := network.preparation) is None:
        return f"{what}. {_by_position(network.shape[0], network.input_names)}"
    data = "a table" if prepared.built_in is None else str(prepared.built_in)
    sentences = [f"{what}, for {data}.", _by_name(prepared.coding)]
    if prepared.features:
        sentences.append(f"It adds their {_listed(prepared.features)}.")
    if prepared.is_scaled:
        sentences.append("Its weights are in standard units, to which it converts the columns.")
    return " ".join(sentences)


def _by_name(coding: Coding) -> str:
    target = quoted(coding.target.name)
    if coding.target.log_shift is not None:
        target += ", through its logarithm,"
    names = [quoted(column.name) for column in coding.inputs]
    columns = f"column{'s' * (len(names) > 1)} {_listed(names)}"
    return f"It predicts {target} from the {columns}, matched by name."


def _by_position(count: int, labels: Sequence[str] = ()) -> str:
    order = f", in the order {_listed([*map(quoted, labels)])}" if labels else ""
    return f"It takes {counted(count, 'input')} by position, not by name{order}."


def _listed(items: Sequence[str]) -> str:
    """One name more takes no more room than "1 more"."""
    return listed(items, _NAMES_SHOWN + (len(items) == _NAMES_SHOWN + 1))
