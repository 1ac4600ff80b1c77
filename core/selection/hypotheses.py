"""The hypotheses H-1 to H-4 of the consistency theorem, for one teacher, input law and penalty.

H-1, H-2 and H-4 are read off the parameters. H-3 is a numerical check, not a proof.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..threads import serial_blas
from . import limits
from .criteria import Penalty, penalty_named
from .model import Regressor
from .teachers import TEACHERS, draw_sample, input_values

Verdict = Literal["holds", "fails", "undecided"]

SAME = 1e-9  # parameters closer than this are equal
MOMENT_SIZES = np.unique(np.geomspace(10, 100_000, 120).astype(int))
GRAM_ROWS = 20_000
ROUNDING = 1e-12  # an eigenvalue below this cannot be told from zero
_GRAM_BLOCK = 1000
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    finding: str


def check_hypotheses(
    teacher: Regressor,
    input_df: float | None = None,
    penalty: str | Penalty = "BIC",
    *,
    input_levels: int | None = None,
) -> dict[str, Check]:
    """The four checks, by name. `input_df` and `input_levels` are those of `draw_sample`."""
    spectrum = gram_spectrum(teacher, input_df, input_levels)
    return checks_given(spectrum, teacher, penalty, input_df, input_levels)


def checks_given(
    spectrum: Array | None,
    teacher: Regressor,
    penalty: str | Penalty,
    input_df: float | None = None,
    input_levels: int | None = None,
) -> dict[str, Check]:
    """`check_hypotheses`, once its slow part, `gram_spectrum`, is known."""
    return {
        "H-1": check_identifiable(teacher),
        "H-2": check_moment(input_df, input_levels),
        "H-3": _check_law(teacher, input_df, input_levels) or check_independent(teacher, spectrum),
        "H-4": check_penalty(penalty),
    }


def minimal_form(network: Regressor) -> Regressor:
    """The same function with the fewest units, k⁰: the network itself if it has none to spare."""
    signed = network.canonical()
    units, a = np.c_[signed.b, signed.w], signed.a.copy()
    flat = _is_flat(signed)
    beta = signed.beta + signed.unit_outputs(np.zeros((1, signed.d)))[0, flat].sum()
    a[flat] = 0
    for later, earlier in np.argwhere(np.tril(_equal(units, units), -1)):
        a[earlier], a[later] = a[earlier] + a[later], 0
    kept = np.abs(a) > SAME
    if kept.all():
        return network
    return replace(signed, beta=beta, a=a[kept], b=signed.b[kept], w=signed.w[kept])


def check_identifiable(teacher: Regressor) -> Check:
    """H-1. It lets a unit be split in two or weigh nothing, but not be constant or mirrored."""
    units = np.c_[teacher.b, teacher.w]
    active, k0 = np.abs(teacher.a) > SAME, minimal_form(teacher).k
    if (flat := np.flatnonzero(_is_flat(teacher) & active)).size:
        return Check("fails", f"Unit {flat[0] + 1} has w = 0, so it can trade places with β.")
    if (pairs := np.argwhere(np.triu(_equal(units, -units), 1) & np.outer(active, active))).size:
        first, second = pairs[0] + 1
        return Check(
            "fails",
            f"Units {first} and {second} are mirror images, so other units give the same "
            f"function: k⁰ = {k0}.",
        )
    spare = f" The function needs only k⁰ = {k0}." if k0 < teacher.k else ""
    return Check("holds", f"No unit is constant or the mirror image of another.{spare}")


def sixth_moment(input_df: float | None = None, input_levels: int | None = None) -> float:
    """E x⁶ for one input of `draw_sample`."""
    if input_levels is not None:
        return float(np.mean(input_values(input_levels) ** 6))
    if input_df is None:
        return 15.0
    df = limits.INPUT_DF.check("input_df", input_df)
    return 15 * (df - 2) ** 2 / ((df - 4) * (df - 6)) if df > 6 else math.inf


def running_sixth_moments(input_df: float | None = None, input_levels: int | None = None) -> Array:
    """The mean of x⁶ over the first MOMENT_SIZES inputs, in each of four samples."""
    draw = partial(draw_sample, input_df=input_df, input_levels=input_levels)
    inputs = [draw(TEACHERS["one-step"], MOMENT_SIZES[-1], replicate=r)[0][:, 0] for r in range(4)]
    return np.asarray(np.cumsum(np.square(inputs) ** 3, axis=1)[:, MOMENT_SIZES - 1] / MOMENT_SIZES)


def check_moment(input_df: float | None, input_levels: int | None = None) -> Check:
    """H-2."""
    moment = sixth_moment(input_df, input_levels)
    if math.isinf(moment):
        return Check(
            "fails", f"E x⁶ is infinite with {input_df:g} degrees of freedom, as with any up to 6."
        )
    return Check("holds", f"E x⁶ = {moment:.3g} for each input.")


def derivative_functions(teacher: Regressor, x: Array) -> Array:
    """H-3's functions as (rows, units, kinds): each x_k x_l φ″, then φ″, each x_k φ′, and φ′."""
    phi, one = ACTIVATIONS[teacher.activation], np.ones(len(x))
    outputs = phi.function(teacher.b + x @ teacher.w.T)[..., None]
    first, second = np.tril_indices(teacher.d)
    bent = phi.curvature(outputs) * np.c_[x[:, first] * x[:, second], one][:, None]
    return np.concatenate([bent, phi.slope(outputs) * np.c_[x, one][:, None]], axis=2)


def gram_spectrum(
    teacher: Regressor, input_df: float | None = None, input_levels: int | None = None
) -> Array | None:
    """The eigenvalues, largest first, of the normalised Gram matrix of H-3's functions.

    Their inner products are means over GRAM_ROWS inputs. None means that some unit turns on too
    few of those to tell its own functions apart.
    """
    x = draw_sample(teacher, GRAM_ROWS, input_df=input_df, input_levels=input_levels)[0]
    phi, per_unit = ACTIVATIONS[teacher.activation], _functions_per_unit(teacher.d)
    slopes = phi.slope(phi.function(teacher.b + x @ teacher.w.T))
    if ((slopes > 0.01 * phi.slope(phi.function(np.zeros(1)))).sum(axis=0) < 5 * per_unit).any():
        return None
    gram = np.zeros((teacher.k * per_unit,) * 2)
    with serial_blas():
        for rows in np.split(x, GRAM_ROWS // _GRAM_BLOCK):
            functions = derivative_functions(teacher, rows).reshape(_GRAM_BLOCK, len(gram))
            gram += functions.T @ functions
        norms = np.sqrt(np.diag(gram))
        norms[norms == 0] = 1  # the zero function then gives a zero eigenvalue
        gram /= norms
        gram /= norms[:, None]
        return np.asarray(np.maximum(np.linalg.eigvalsh(gram)[::-1], 0))


def check_independent(teacher: Regressor, spectrum: Array | None) -> Check:
    """H-3, from `gram_spectrum`. Rounding alone never makes it fail."""
    units = np.c_[teacher.b, teacher.w]
    if _is_flat(teacher).any():
        return Check("fails", "A unit has w = 0, so its φ′ and φ″ are both constant.")
    if (pairs := np.argwhere(np.triu(_equal(units, units) | _equal(units, -units), 1))).size:
        first, second = pairs[0] + 1
        return Check("fails", f"Units {first} and {second} bring the same functions twice.")
    if spectrum is None:
        return Check("undecided", "A unit turns on too few inputs for this check to see it.")
    if not spectrum.size:
        return Check("holds", "A constant has no units, so there is nothing to check.")
    if spectrum[-1] < ROUNDING:
        return Check("undecided", "The smallest eigenvalue is too near 0 to tell from rounding.")
    power = str(round(math.log10(spectrum[-1]))).translate(_SUPERSCRIPTS)
    return Check("holds", f"The smallest eigenvalue is about 10{power}, above rounding.")


def penalty_clauses(penalty: str | Penalty) -> dict[str, bool]:
    """Whether each clause of H-4 holds."""
    if not isinstance(penalty, Penalty):
        penalty = penalty_named(penalty)
    grows = max(penalty.alpha, penalty.log_power, penalty.log_log_power) > 0
    return {
        "p_n(k) rises with k": penalty.c > 0,
        "p_n(k + 1) − p_n(k) → ∞": penalty.c > 0 and grows,
        "p_n(k) / n → 0": penalty.c == 0 or penalty.alpha < 1,
    }


def check_penalty(penalty: str | Penalty) -> Check:
    """H-4."""
    rises, diverges, vanishes = penalty_clauses(penalty).values()
    if not rises:
        return Check("fails", "Units cost nothing, so the largest k wins.")
    if not diverges:
        return Check("fails", "The price stays bounded, so chance keeps paying for a unit.")
    if not vanishes:
        return Check("fails", "The price keeps up with n, so a true unit may never pay.")
    return Check("holds", "All three clauses hold.")


def _check_law(
    teacher: Regressor, input_df: float | None, input_levels: int | None
) -> Check | None:
    """The failures of H-3 that the law of the inputs makes certain."""
    count = teacher.k * _functions_per_unit(teacher.d)
    if input_levels is not None and (places := input_levels**teacher.d) < count:
        return Check("fails", f"{count} functions cannot be independent on only {places} inputs.")
    # A unit that ignores an input does not damp its square, whose own square needs a fourth moment.
    if input_df is not None and input_df <= 4 and (np.abs(teacher.w) <= SAME).any():
        return Check(
            "fails", "A unit ignores an input x with no fourth moment: x² φ″ is not in L²."
        )
    return None


def _functions_per_unit(d: int) -> int:
    return d * (d + 1) // 2 + d + 2


def _is_flat(network: Regressor) -> Array:
    return np.asarray(np.abs(network.w).max(axis=1) <= SAME)


def _equal(units: Array, others: Array) -> Array:
    """Which rows of `units` equal which rows of `others`."""
    return np.asarray((np.abs(units[:, None] - others) <= SAME).all(axis=2))
