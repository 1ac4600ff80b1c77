"""Networks as JSON files, which load back to identical predictions. See docs/your-data.md."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import IO, Any

import numpy as np

from .arrays import Array
from .backprop import MLP
from .files import Source, read_bytes
from .limits import InputError, check_choice
from .selection import Regressor, Selection
from .selection.limits import INPUTS

FORMAT, VERSION = "neurarium-network", 1
MAX_MEGABYTES = 100

Network = MLP | Regressor

# Each kind's fields, with their JSON types. A list holds one type: its first entry here.
_FIELDS: dict[str, dict[str, Any]] = {
    "mlp": {
        "activation": str,
        "output_activation": str,
        "steepness": float,
        "input_names": [str],
        "output_names": [str],
        "weights": [[[float]]],
    },
    "regressor": {
        "activation": str,
        "d": float,
        "beta": float,
        "a": [float],
        "b": [float],
        "w": [[float]],
    },
}


def network_to_json(network: Network | Selection) -> str:
    """The text of a saved network. Of a selection, the chosen network is saved."""
    if isinstance(network, Selection):
        network = network.model
    if not isinstance(network, Network):
        raise InputError(
            f"network must be an MLP, a Regressor or a Selection, not {type(network).__name__}."
        )
    kind = "mlp" if isinstance(network, MLP) else "regressor"
    content = {"format": FORMAT, "version": VERSION, "kind": kind}
    content |= {name: getattr(network, name) for name in _FIELDS[kind]}
    lines = (
        f'  "{name}": {json.dumps(value, default=np.ndarray.tolist)}'
        for name, value in content.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def save_network(
    network: Network | Selection, destination: str | os.PathLike[str] | IO[str]
) -> None:
    """Write a network to a path, replacing any file there, or to an open text file."""
    text = network_to_json(network)
    if len(text) > MAX_MEGABYTES * 2**20:
        raise InputError(f"network would take more than {MAX_MEGABYTES} MB, which is the limit.")
    if isinstance(destination, str | os.PathLike):
        Path(destination).write_text(text, encoding="utf-8")
    else:
        destination.write(text)


def load_network(source: Source) -> Network:
    """Read a network from a path, bytes or a file object. Anything amiss is an `InputError`."""
    content = _parse(read_bytes(source, MAX_MEGABYTES))
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise InputError(f'This is not a saved network: it lacks "format": "{FORMAT}".')
    version = content.pop("version", None)
    if type(version) is not int or version != VERSION:
        raise InputError(
            f"The file's format version is {str(version)[:20]}, "
            f"and this release of Neurarium reads version {VERSION}."
        )
    try:
        return _build(content)
    except InputError as error:
        raise InputError(f"The saved network is damaged: {str(error)[:300]}") from None


def _parse(data: bytes) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        for name, count in Counter(name for name, _ in pairs).items():
            if count > 1:
                raise ValueError(f"“{name[:40]}” is given twice")
        return dict(pairs)

    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The file is damaged, or is not JSON ({error}).") from None


def _build(content: dict[str, Any]) -> Network:
    kind = content.pop("kind", None)
    check_choice("kind", kind, _FIELDS)
    if unknown := content.keys() - _FIELDS[kind].keys():
        raise InputError(f"it has an unknown field “{min(unknown)}”.")
    for name, expected in _FIELDS[kind].items():
        if name not in content:
            raise InputError(f"{name} is missing.")
        if not _has_type(content[name], expected):
            raise InputError(f"{name} must be {_describe(expected)}.")
    if kind == "mlp":
        return MLP(**content)
    d = INPUTS.check_int("d", content.pop("d"))
    if any(len(row) != d for row in content["w"]):
        raise InputError(f"each row of w must have d = {d} numbers.")
    w: Array = content.pop("w") or np.empty((0, d))
    return Regressor(w=w, **content)


def _has_type(value: object, expected: Any) -> bool:
    if isinstance(expected, list):
        return isinstance(value, list) and all(_has_type(item, expected[0]) for item in value)
    return type(value) in ((int, float) if expected is float else (str,))


def _describe(expected: Any) -> str:
    if isinstance(expected, list):
        return f"a list, each entry {_describe(expected[0])}"
    return "a number" if expected is float else "a string"
