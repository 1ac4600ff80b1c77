"""Networks as JSON files, which load back to identical predictions. See docs/your-data.md."""

from __future__ import annotations

import json
import os
from collections import Counter
from dataclasses import fields
from pathlib import Path
from types import UnionType
from typing import IO, Any, get_args, get_origin, get_type_hints

import numpy as np

from .analysis import Analysis
from .arrays import Array
from .backprop import MLP, Preparation
from .coding import Coding, Column
from .files import Source, read_bytes
from .limits import InputError, check_choice, quoted
from .selection import Regressor, Selection
from .selection.limits import INPUTS

FORMAT, VERSION = "neurarium-network", 2
MAX_MEGABYTES = 100

Network = MLP | Regressor

# Each kind's fields, with their types. The last one came with version 2.
_FIELDS: dict[str, dict[str, Any]] = {
    "mlp": {
        "activation": str,
        "output_activation": str,
        "steepness": float,
        "input_names": list[str],
        "output_names": list[str],
        "weights": list[list[list[float]]],
        "preparation": Preparation | None,
    },
    "regressor": {
        "activation": str,
        "d": float,
        "beta": float,
        "a": list[float],
        "b": list[float],
        "w": list[list[float]],
        "coding": Coding | None,
    },
}
_JSON_TYPES = {
    str: ((str,), "a string"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
}


def network_to_json(network: Network | Selection | Analysis) -> str:
    """The text of a saved network. Of a selection or an analysis, the chosen network is saved."""
    if isinstance(network, Selection | Analysis):
        network = network.model
    if not isinstance(network, Network):
        raise InputError(
            f"network must be an MLP, a Regressor or a Selection, not {type(network).__name__}."
        )
    kind = "mlp" if isinstance(network, MLP) else "regressor"
    content = {"format": FORMAT, "version": VERSION, "kind": kind}
    content |= {name: getattr(network, name) for name in _FIELDS[kind]}
    return _laid_out(json.loads(json.dumps(content, default=_plain))) + "\n"


def save_network(
    network: Network | Selection | Analysis, destination: str | os.PathLike[str] | IO[str]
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
    if type(version) is not int or not 1 <= version <= VERSION:
        raise InputError(
            f"The file's format version is {str(version)[:20]}, "
            f"and this release of Neurarium reads versions 1 to {VERSION}."
        )
    try:
        return _build(content, version)
    except InputError as error:
        raise InputError(f"The saved network is damaged: {str(error)[:300]}") from None


def preparation_to_json(preparation: Preparation) -> str:
    """The part of an MLP's file that says how it takes data, on one line."""
    return json.dumps(preparation, default=_plain, separators=(",", ":"))


def preparation_from_json(text: str) -> Preparation:
    preparation: Preparation = _read("preparation", _parse(text), Preparation)
    return preparation


def _plain(value: Any) -> object:
    """What JSON has no type for. A column lists only the fields that it uses."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    usual = {f.name: f.default for f in fields(Column)} if isinstance(value, Column) else {}
    return {name: v for name, v in vars(value).items() if name not in usual or v != usual[name]}


def _laid_out(value: object, indent: str = "") -> str:
    """JSON with a line for each field and each column, but not for each number."""
    inner = indent + "  "
    if isinstance(value, dict) and "name" not in value:
        lines = [f'{inner}"{name}": {_laid_out(item, inner)}' for name, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]"
    return json.dumps(value)


def _parse(data: bytes | str) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        for name, count in Counter(name for name, _ in pairs).items():
            if count > 1:
                raise ValueError(f"{quoted(name)} is given twice")
        return dict(pairs)

    try:
        return json.loads(data, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The file is damaged, or is not JSON ({error}).") from None


def _build(content: dict[str, Any], version: int) -> Network:
    kind = content.pop("kind", None)
    check_choice("kind", kind, _FIELDS)
    expected = dict(_FIELDS[kind])
    if version == 1:
        expected.popitem()
    content = _read_fields(content, expected)
    if kind == "mlp":
        return MLP(**content)
    d = INPUTS.check_int("d", content.pop("d"))
    if any(len(row) != d for row in content["w"]):
        raise InputError(f"each row of w must have d = {d} numbers.")
    w: Array = content.pop("w") or np.empty((0, d))
    return Regressor(w=w, **content)


def _read_fields(content: dict[str, Any], expected: dict[str, Any]) -> dict[str, Any]:
    if unknown := content.keys() - expected.keys():
        raise InputError(f"it has an unknown field {quoted(min(unknown))}.")
    if missing := expected.keys() - content.keys():
        raise InputError(f"{min(missing)} is missing.")
    return {name: _read(name, value, expected[name]) for name, value in content.items()}


def _read(name: str, value: Any, expected: Any) -> Any:
    """`value` as the type `expected`: an object becomes its dataclass, and a list a tuple."""
    if not _has_type(value, expected):
        raise InputError(f"{name} must be {_describe(expected)}.")
    return _converted(value, expected)


def _has_type(value: object, expected: Any) -> bool:
    if isinstance(expected, UnionType):
        return value is None or _has_type(value, get_args(expected)[0])
    if get_origin(expected):
        entry = get_args(expected)[0]
        return isinstance(value, list) and all(_has_type(item, entry) for item in value)
    return (
        type(value) in _JSON_TYPES[expected][0] if expected in _JSON_TYPES else type(value) is dict
    )


def _converted(value: Any, expected: Any) -> Any:
    if value is None or get_origin(expected) is list:
        return value
    if isinstance(expected, UnionType):
        return _converted(value, get_args(expected)[0])
    if get_origin(expected) is tuple:
        return tuple(_converted(item, get_args(expected)[0]) for item in value)
    if expected in _JSON_TYPES:
        return value
    types = get_type_hints(expected)
    if expected is Column:
        types = {name: kind for name, kind in types.items() if name == "name" or name in value}
    return expected(**_read_fields(value, types))


def _describe(expected: Any) -> str:
    if isinstance(expected, UnionType):
        return f"null or {_describe(get_args(expected)[0])}"
    if get_origin(expected):
        return f"a list, each entry {_describe(get_args(expected)[0])}"
    return _JSON_TYPES[expected][1] if expected in _JSON_TYPES else "an object"
