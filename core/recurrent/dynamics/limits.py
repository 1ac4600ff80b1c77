"""What the study of single networks accepts, beyond the ranges of the network's parameters."""

from ...limits import InputError, Range

N_NEURONS = Range(2, 4000, whole=True)  # the N² weights are stored
STEPS = Range(200, 1_000_000, whole=True)
LAGS = Range(1, STEPS.high, whole=True)
WEIGHT = Range(-1e6, 1e6)  # in a network of one's own; its thresholds and start too
NUDGE = Range(1e-12, 0.01)
GRID_POINTS = Range(1, 1000, whole=True)  # gains in a sweep, or along a side of a diagram

MAX_VALUES_KEPT = 25_000_000

# What the page accepts: a server is shared, and a spectrum costs N³.
PAGE_N_NEURONS = 500
PAGE_STEPS = Range(1000, 50_000, whole=True)
PAGE_VALUES_KEPT = 5_000_000


def check_kept(steps: int, width: int, what: str, most: int = MAX_VALUES_KEPT) -> None:
    if steps * width > most:
        raise InputError(
            f"This would keep {steps * width:,} values, and the limit is {most:,}. "
            f"Reduce steps or {what}."
        )
