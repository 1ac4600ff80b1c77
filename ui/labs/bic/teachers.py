"""The settings that choose a teacher: a preset, a random one, or one typed in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import core
from core.limits import SEED, InputError, Range, check_choice
from core.plots.selection.sample import HANDLE, REACH, on_axis
from core.selection import limits
from core.selection.teachers import mystery_teacher
from ui.kit.fields import Choice, Field, Number, Text
from ui.kit.settings import Values

UNITS = Range(1, 10, whole=True)
_LAST_X = 0.97 * REACH  # a handle stays in the picture
_PARAMETER = Number("", 0.0, Range(-1e6, 1e6))
_PRESETS = {
    "one-step": "One step: easy",
    "bump": "Bump: easy",
    "three-steps": "Three steps: medium",
    "faint-step": "Faint fourth step: hard",
    "cross-2d": "Cross, d = 2: easy",
    "folds-2d": "Folds, d = 2: hard",
    "pair-5d": "Pair, d = 5: easy",
    "tangle-5d": "Tangle, d = 5: hard",
}
MYSTERY = "mystery"
RANDOM = ("teacher_k", "d", "teacher_seed")
WEIGHTS = ("beta", "a", "b", "w")

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class _Weights(Text):
    """Some of a teacher's parameters. Giving them makes the teacher an edited one."""

    def implies(self, value: Any) -> Mapping[str, Any]:
        return {"teacher": "edited"}


def teacher_fields(default: str, **more_teachers: str) -> dict[str, Field]:
    labels = {name: _PRESETS.get(name, name) for name in core.TEACHERS}
    presets = {name: _parameters(network) for name, network in core.TEACHERS.items()}
    start, each = presets[default], "One number for each unit, separated by commas."
    rows = "Units are separated by commas, and the inputs of one unit by spaces."
    options = labels | {"random": "Random", "edited": "Edited"} | more_teachers
    return {
        "teacher": Choice("Teacher", default, options, presets, help="The true network."),
        "teacher_k": Number("True units k⁰", 3, UNITS),
        "d": Number("Inputs d", 1, limits.INPUTS),
        "teacher_seed": Number("Teacher's seed", 0, SEED),
        "beta": _Weights("Offset β", start["beta"], _PARAMETER.parse_entry, _PARAMETER.format),
        "a": _Weights("Heights a", start["a"], _read_list, _write_list, help=each),
        "b": _Weights("Biases b", start["b"], _read_list, _write_list, help=each),
        "w": _Weights("Weights w", start["w"], _read_rows, _write_rows, help=rows),
        "activation": Choice("Activation φ", "tanh", {name: name for name in limits.ACTIVATIONS}),
    }


def teacher_of(values: Values) -> core.Regressor:
    name, activation = values["teacher"], values["activation"]
    if name == "random":
        k, d, seed = (values[name] for name in RANDOM)
        return core.random_teacher(k, d, seed, activation)
    if name == MYSTERY:
        return replace(mystery_teacher(values["teacher_seed"]), activation=activation)
    if name != "edited":
        return replace(core.TEACHERS[name], activation=activation)
    beta, a, b, w = (values[name] for name in WEIGHTS)
    if not len(a) == len(b) == len(w):
        raise InputError(
            f"The teacher needs one entry for each unit in a, b and w, which have {len(a)}, "
            f"{len(b)} and {len(w)}."
        )
    return core.Regressor(beta, a, b, w, activation)


def as_edited(network: core.Regressor) -> Values:
    """The settings that make `network` the teacher."""
    UNITS.check("A teacher's number of units", network.k)
    check_choice("A teacher's activation", network.activation, limits.ACTIVATIONS)
    largest = max(
        abs(network.beta), *(abs(part).max() for part in (network.a, network.b, network.w))
    )
    _PARAMETER.allowed.check("Each of a teacher's parameters", largest)
    return _parameters(network) | {"teacher": "edited", "activation": network.activation}


def with_unit_at(
    teacher: core.Regressor, unit: int, along: int, x: float, y: float, bound: float
) -> core.Regressor:
    """The teacher with one unit shifted and stretched, so that its handle is at (x, y)."""
    a, b = teacher.a.copy(), teacher.b.copy()
    b[unit] = np.clip(
        HANDLE - teacher.w[unit, along] * np.clip(x, -_LAST_X, _LAST_X), -bound, bound
    ).round(2)
    place = on_axis(np.array([HANDLE - b[unit]]) / teacher.w[unit, along], along, teacher.d)
    shifted = replace(teacher, b=b)
    per_height = replace(shifted, a=np.ones(teacher.k)).unit_outputs(place)[0, unit]
    a[unit] = round(a[unit] + (y - shifted.predict(place)[0]) / per_height, 2)
    return replace(shifted, a=a)


def _parameters(network: core.Regressor) -> Values:
    a, b, w = network.a.tolist(), network.b.tolist(), network.w.tolist()
    return {"beta": network.beta, "a": tuple(a), "b": tuple(b), "w": tuple(map(tuple, w))}


def _read_rows(text: str) -> tuple[Numbers, ...]:
    rows = tuple(tuple(map(_PARAMETER.parse_entry, row.split())) for row in text.split(","))
    UNITS.check("the number of units", len(rows))
    if len({len(row) for row in rows}) > 1:
        raise InputError("every unit needs as many numbers as the others")
    limits.INPUTS.check("the count of numbers in a unit", len(rows[0]))
    return rows


def _read_list(text: str) -> Numbers:
    rows = _read_rows(text)
    if len(rows[0]) > 1:
        raise InputError("units are separated by commas")
    return tuple(row[0] for row in rows)


def _write_list(numbers: Numbers) -> str:
    return ", ".join(map(_PARAMETER.format, numbers))


def _write_rows(rows: tuple[Numbers, ...]) -> str:
    return ", ".join(" ".join(map(_PARAMETER.format, row)) for row in rows)
