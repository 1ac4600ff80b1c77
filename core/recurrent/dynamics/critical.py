"""The gain at which large networks leave their fixed point, according to the mean field."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Array
from ...limits import InputError
from ...results import Result
from ..limits import NETWORK
from ..network import RandomNetwork
from .stationary import Phase, is_steady, phases

_TOP = NETWORK["g"].high
_SCAN = np.append(0, np.geomspace(0.01, _TOP, 160))
_SCANNED_AT_A_TIME = 16
_PRECISION = 1e-6  # relative
_SPLIT_PRECISION = 1e-3  # where the mean splits, its iteration is too slow to tell more
_AROUND = np.array([0.999, 1.001])  # far enough from a fold for the iteration to converge
_JUMP = 0.05  # in ρ, between those two shares of the gain


@dataclass(frozen=True, repr=False)
class Transition(Result):
    """What first happens as g rises, and at which gain.

    `coexists` says that the mean field has a second stable state there.
    """

    kind: Literal["continuous", "jump", "none", "bistable", "alternating"]
    gain: float
    coexists: bool = False

    def __str__(self) -> str:
        if self.kind == "none":
            return f"There is no critical gain: ρ stays below 1 at every gain up to {_TOP:,.0f}."
        if self.kind in ("bistable", "alternating"):
            does = "has two stable states" if self.kind == "bistable" else "can alternate"
            return (
                f"No critical gain applies: from about g = {self.gain:.3g}, before ρ reaches 1, "
                f"the mean activity {does}."
            )
        text = f"The critical gain is {self.gain:#.4g}: ρ "
        text += "passes through 1." if self.kind == "continuous" else "jumps over 1 (first order)."
        if self.coexists:
            text += " This holds for the uniform start; another start can lead to another state."
        return text

    def _headline(self) -> str:
        return str(self)


def radius_decides(net: RandomNetwork, phase: Array) -> Array:
    """Whether ρ = 1 marks the transition. With J̄ = 0 the mean potential cannot move, so it does
    even beside a second state, for the one that the uniform start reaches."""
    return is_steady(phase) | (net.j_bar == 0)


def transition(net: RandomNetwork) -> Transition:
    """Scan the gains upwards, then narrow down the first change. `net.g` plays no part."""
    theta_bar = np.array(net.theta_bar)

    def first_change(gains: Array) -> tuple[Array, Array] | None:
        """The two gains around it, and the phase after. Nothing has happened at `gains[0]`."""
        phase, radius = phases(net, gains[1:], theta_bar)
        changed = np.flatnonzero((radius > 1) | ~radius_decides(net, phase))
        return (gains[changed[0] : changed[0] + 2], phase[changed[0]]) if changed.size else None

    starts = range(0, len(_SCAN) - 1, _SCANNED_AT_A_TIME)
    scans = (first_change(_SCAN[start : start + _SCANNED_AT_A_TIME + 1]) for start in starts)
    change = next((found for found in scans if found is not None), None)
    if change is None:
        return Transition("none", math.inf)
    ends, phase = change
    while np.ptp(ends) > ends[1] * (_PRECISION if radius_decides(net, phase) else _SPLIT_PRECISION):
        narrower = first_change(np.linspace(ends[0], ends[1], 6))
        assert narrower is not None  # the change has happened by the last of these gains
        ends, phase = narrower

    gain = float(ends.mean())
    if not radius_decides(net, phase):
        return Transition("bistable" if phase == Phase.BISTABLE else "alternating", gain)
    (_, beyond), radii = phases(net, ends[1] * _AROUND, theta_bar)
    jumps = radii[1] - radii[0] > _JUMP
    return Transition("jump" if jumps else "continuous", gain, not is_steady(beyond))


def critical_gain(net: RandomNetwork) -> float:
    """The smallest gain at which ρ exceeds 1, or infinity if there is none up to 1,000.

    Where `j_bar` makes the mean bistable or alternating first, the formula does not apply and this
    raises an error; `transition` describes those cases.

    >>> round(core.critical_gain(core.RandomNetwork()), 3)
    5.136
    """
    found = transition(net)
    if found.kind in ("bistable", "alternating"):
        raise InputError(f"{found} Bring j_bar closer to 0, or use transition().")
    return found.gain
