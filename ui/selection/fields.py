"""The settings of the two model-selection pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import core
from core.limits import SEED, InputError, Range
from core.selection import limits
from core.selection.checks import increasing_sizes
from ui.kit.fields import Choice, Field, Number, Slider, Text, Toggle
from ui.kit.settings import Settings, Values
from ui.selection.teacher_fields import UNITS, teacher_fields

_DECADE = (20, 22, 25, 28, 32, 36, 40, 45, 50, 56, 63, 71, 80, 90, 100, 112, 125, 140, 160, 180)
PATH_SIZES = (*(n * scale for scale in (1, 10, 100) for n in _DECADE), 20_000)
RATIO_SIZES = (50, 200, 800, 3200)
RATIO_BOUNDS = (3.0, 10.0, 30.0, 100.0)
FAMILY = "family"
CRITERIA = {name: name for name in core.PENALTIES} | {"linear": "Linear in n", FAMILY: "c · D · nᵅ"}

_ROWS = Range(PATH_SIZES[0], PATH_SIZES[-1], whole=True)
_REPLICATES = Range(2, 2000, whole=True)
_MOST_SIZES = 12
_STUDENT = {str(df): f"Student, {df} df" for df in (30, 20, 10, 9, 8, 7, 6, 5, 4, 3)}


@dataclass(frozen=True)
class _FamilySlider(Slider):
    """c or α. Moving it chooses the penalty that they define."""

    def implies(self, value: Any) -> Mapping[str, Any]:
        return {"penalty": FAMILY}


def _read_sizes(text: str) -> tuple[int, ...]:
    size = Number("", 0, _ROWS)
    try:
        sizes = [int(size.parse(word)) for word in text.split(",")]
    except InputError as error:
        raise InputError(f"each size {error}") from None
    if len(sizes) > _MOST_SIZES:
        raise InputError(f"a study takes at most {_MOST_SIZES} sizes")
    return increasing_sizes(sizes)


_C_STOPS = (
    *(0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7),
    *(1, 1.5, 2, 3, 5, 10),
)
_IN_THE_FAMILY = {
    name: {"c": float(penalty.c), "alpha": float(penalty.alpha)}
    for name, penalty in core.PENALTIES.items()
    if penalty == core.Penalty(penalty.c, penalty.alpha)
}
_SHARED: dict[str, Field] = {
    "sigma": Slider("Noise σ", 0.4, Range(0.01, 10), 0.05, (0.05, 2)),
    "max_units": Slider("Most units M", 6, UNITS),
    "eta": Number("Least weight η", limits.DEFAULT_ETA, limits.ETA),
    "seed": Number("Seed", 0, SEED),
    "input_df": Choice("Inputs", "gaussian", {"gaussian": "Gaussian"} | _STUDENT),
    "penalty": Choice("Penalty", "BIC", CRITERIA, _IN_THE_FAMILY),
    "c": _FamilySlider("Factor c", 1.0, Range(0, 1000), stops=_C_STOPS),
    "alpha": _FamilySlider("Exponent α", 0.25, limits.PENALTY_POWER, 0.01, (0, 1.2)),
}
_BOUND_HELP = "On every parameter, once x and y are standardised."

BIC = Settings(
    "bic",
    study=Toggle("Study many samples", False),
    **teacher_fields("three-steps"),
    **_SHARED,
    bound=Number("Bound", limits.DEFAULT_BOUND, limits.BOUND, help=_BOUND_HELP),
    n=Number("Sample size n", 400, _ROWS),
    k=Choice(
        "Show the fit of",
        "best",
        {"best": "k̂, the choice"} | {str(k): f"k = {k}" for k in range(int(UNITS.high) + 1)},
    ),
    along=Slider("Slice along input", 1, limits.INPUTS, track=(1, 5)),
    min_units=Number("Fewest units", 1, Range(0, 1, whole=True)),
    estimate_sigma=Toggle("Estimate σ", False),
    replicates=Number("Samples", 100, _REPLICATES),
    sizes=Text(
        "Sizes n",
        (25, 50, 100, 200, 400, 800, 1600, 3200),
        _read_sizes,
        lambda sizes: ", ".join(map(str, sizes)),
    ),
)

VALLEYS = {"twins": "Twins: w₂ = w⁰", "silent": "Silent: a₂ = 0", "free": "Free to leave"}
TOPICS = {
    "valley": "Flat valleys",
    "melting": "Melting unit",
    "ratio": "Likelihood ratio",
    "hypotheses": "Hypotheses",
}
A_REACH, W_REACH = 1.5, 4.0

IDENTIFIABILITY = Settings(
    "identifiability",
    topic=Choice("Topic", "valley", TOPICS),
    valley=Choice("Valley", "twins", VALLEYS),
    a2=Slider("Second height a₂", 0.6, Range(-A_REACH, A_REACH), 0.01),
    w2=Slider("Second weight w₂", 1.0, Range(0, W_REACH), 0.01),
    b2=Slider("Second bias b₂", 0.0, Range(-3, 3), 0.05),
    **teacher_fields("one-step"),
    **_SHARED,
    bound=Slider("Bound", limits.DEFAULT_BOUND, limits.BOUND, stops=RATIO_BOUNDS, help=_BOUND_HELP),
    n=Slider("Sample size n", 200, Range(30, RATIO_SIZES[-1], whole=True), stops=RATIO_SIZES),
    replicates=Number("Samples", 400, _REPLICATES),
)


def input_df_of(values: Values) -> int | None:
    return None if values["input_df"] == "gaussian" else int(values["input_df"])


def criteria_of(values: Values) -> dict[str, core.Penalty]:
    """Every penalty on offer, by its word in links."""
    return core.PENALTIES | {FAMILY: core.Penalty(values["c"], values["alpha"])}


def penalty_of(values: Values) -> core.Penalty:
    return criteria_of(values)[values["penalty"]]


def penalty_code(values: Values, name: str) -> str:
    family = f"core.Penalty(c={values['c']}, alpha={values['alpha']})"
    return family if name == FAMILY else f'"{name}"'
