"""The settings of /bic. /identifiability takes the SHARED ones too."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import core
from core.limits import SEED, InputError, Range
from core.plots.selection.sample import handle_places
from core.plots.selection.study import CRITERIA, FAMILY
from core.selection import limits
from core.selection.checks import increasing_sizes
from core.selection.teachers import MOST_MYSTERY_UNITS
from ui.kit.fields import Choice, Field, Number, Slider, Tabs, Text, Toggle
from ui.kit.settings import Settings, Values
from ui.labs.bic.tasks import PATH_SIZES, Experiment
from ui.labs.bic.teachers import MYSTERY, UNITS, as_edited, teacher_fields, teacher_of, with_unit_at

REPLICATES = Range(2, 2000, whole=True)
BOUND_HELP = "On every parameter, once x and y are standardised."
_SIZE = Number("Sample size n", 400, Range(PATH_SIZES[0], PATH_SIZES[-1], whole=True))
_MOST_SIZES = 12
_STUDENT = {str(df): f"Student, {df} df" for df in (30, 20, 10, 9, 8, 7, 6, 5, 4, 3)}
_LEVELS = {f"{count}-values": f"Only {count} values" for count in (9, 5, 3)}
_GUESSES = {"none": "Not yet"} | {str(k + 1): str(k + 1) for k in range(MOST_MYSTERY_UNITS)}
_C_STOPS = (0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10)
_IN_THE_FAMILY = {
    name: {"c": float(penalty.c), "alpha": float(penalty.alpha)}
    for name, penalty in core.PENALTIES.items()
    if penalty == core.Penalty(penalty.c, penalty.alpha)
}
_SHOWN_FITS = {"best": "k̂, the choice"} | {str(k): f"k = {k}" for k in range(int(UNITS.high) + 1)}


@dataclass(frozen=True)
class _FamilySlider(Slider):
    """c or α. Moving it chooses the penalty that they define."""

    def implies(self, value: Any) -> Mapping[str, Any]:
        return {"penalty": FAMILY}


@dataclass(frozen=True)
class _StudyTabs(Toggle):
    def describe(self) -> dict[str, Any]:
        return Tabs(self.label, "", {"false": "One sample", "true": "Many samples"}).describe()


def _read_sizes(text: str) -> tuple[int, ...]:
    try:
        sizes = [int(_SIZE.parse(word)) for word in text.split(",")]
    except InputError as error:
        raise InputError(f"each size {error}") from None
    if len(sizes) > _MOST_SIZES:
        raise InputError(f"a study takes at most {_MOST_SIZES} sizes")
    return increasing_sizes(sizes)


def _write_sizes(sizes: tuple[int, ...]) -> str:
    return ", ".join(map(str, sizes))


SHARED: dict[str, Field] = {
    "sigma": Slider("Noise σ", 0.4, Range(0.01, 10), 0.01, (0.05, 2)),
    "max_units": Slider("Most units M", 6, UNITS),
    "eta": Number("Least weight η", limits.DEFAULT_ETA, limits.ETA),
    "seed": Number("Seed", 0, SEED),
    "input_df": Choice("Inputs", "gaussian", {"gaussian": "Gaussian"} | _STUDENT | _LEVELS),
    "penalty": Choice("Penalty", "BIC", CRITERIA, _IN_THE_FAMILY),
    "c": _FamilySlider("Factor c", 1.0, Range(0, 1000), stops=_C_STOPS),
    "alpha": _FamilySlider("Exponent α", 0.25, limits.PENALTY_POWER, 0.01, (0, 1.2)),
}


class _Settings(Settings):
    def changes_for(self, name: str, text: str) -> Values:
        if name == "handle":
            return as_edited(_dragged_teacher(self.at_rest, text))
        is_new_mystery = (name, text) == ("teacher", MYSTERY) or name == "teacher_seed"
        return super().changes_for(name, text) | ({"guess": "none"} if is_new_mystery else {})


SETTINGS = _Settings(
    "bic",
    study=_StudyTabs("One sample or many", False),
    **teacher_fields("three-steps", mystery="Mystery: guess k⁰"),
    guess=Choice("Your guess of k⁰", "none", _GUESSES | {"skip": "Just show me"}),
    handle=Text("A true unit", ""),  # never set: a drag's "unit x y" becomes the teacher's weights
    **SHARED,
    bound=Number("Bound", limits.DEFAULT_BOUND, limits.BOUND, help=BOUND_HELP),
    n=_SIZE,
    k=Choice("Show the fit of", "best", _SHOWN_FITS),
    along=Number("Slice along input", 1, limits.INPUTS),
    min_units=Number("Fewest units", 1, Range(0, 1, whole=True)),
    estimate_sigma=Toggle("Estimate σ", False),
    replicates=Number("Samples", 100, REPLICATES),
    sizes=Text("Sizes n", (25, 50, 100, 200, 400, 800, 1600, 3200), _read_sizes, _write_sizes),
)


def experiment_of(values: Values, teacher: core.Regressor | None = None) -> Experiment:
    law = values["input_df"]
    return Experiment(
        teacher or core.minimal_form(teacher_of(values)),
        input_df=int(law) if law in _STUDENT else None,
        input_levels=int(law.removesuffix("-values")) if law in _LEVELS else None,
        min_units=values.get("min_units", 1),
        estimate_sigma=values.get("estimate_sigma", False),
        **{name: values[name] for name in ("sigma", "seed", "max_units", "bound", "eta")},
    )


def along_of(values: Values, teacher: core.Regressor) -> int:
    return int(min(values["along"], teacher.d)) - 1


def is_secret(values: Values) -> bool:
    return bool(values["teacher"] == MYSTERY and values["guess"] == "none")


def _dragged_teacher(values: Values, text: str) -> core.Regressor:
    teacher, words = experiment_of(values).teacher, text.split()
    along = along_of(values, teacher)
    if len(words) != 3 or words[0] not in map(str, handle_places(teacher, along)[0]):
        raise InputError("has no handle there")
    x, y = map(Number("", 0, limits.VALUE).parse, words[1:])
    return with_unit_at(teacher, int(words[0]), along, x, y, values["bound"])


def criteria_of(values: Values) -> dict[str, core.Penalty]:
    """Every penalty on offer, by its word in links."""
    return core.PENALTIES | {FAMILY: core.Penalty(values["c"], values["alpha"])}


def penalty_of(values: Values) -> core.Penalty:
    return criteria_of(values)[values["penalty"]]
