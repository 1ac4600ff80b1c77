"""Signs that a sample holds too few of the networks that decide its moments.

At a high threshold most networks fall silent, and the few that stay active carry the moments. A
sample that holds none of them looks precise and is wrong. It gives itself away in one of two ways:

- one network holds much of the spread of a statistic, or of a higher moment;
- on the way to t_m, one network stood far from all the others. Such a straggler may have joined
  them since, but in another sample it would not have.

The constants were set on some 330 settings. `benchmarks/error_bars.py` checks them on others.
"""

import math

import numpy as np

from ..arrays import Array

FEWEST_NETWORKS = 10  # with fewer, the spread itself is too uncertain to give an error
LARGEST_SHARE = 0.12  # of the squared deviations, for one network
STRAGGLERS_SHARE = 0.06  # lower, because they may come in small groups
ANOTHER_STATE = 0.03  # the least gap in mean activity that counts as straggling


def is_decided_by_few(deviations: Array, *, above_only: bool = False) -> Array:
    """By row, whether the networks' deviations from their mean are too uneven for an error."""
    networks, total = deviations.shape[-1], np.vecdot(deviations, deviations)
    if networks < FEWEST_NETWORKS:
        return np.asarray(total > 0)
    largest = (deviations if above_only else abs(deviations)).max(axis=-1)
    # A small sample is allowed more: the largest of n Gaussian deviations holds about 2 ln n / n.
    return np.asarray(largest**2 > max(LARGEST_SHARE, 3 * math.log(networks) / networks) * total)


def tally(activity: Array) -> Array:
    """What `straggles` needs of a block's mean activities, which have a row per step."""
    sums = activity.sum(axis=1), np.vecdot(activity, activity)
    return np.array([*sums, activity.min(axis=1), activity.max(axis=1)])


def straggles(tallies: Array, networks: int) -> Array:
    """By step, the widest gap so far between a lone network's mean activity and the ensemble's."""
    sums, squares, lows, highs = tallies.swapaxes(0, 1)
    mean = sums.sum(axis=0) / networks
    spread = squares.sum(axis=0) - networks * mean**2
    gap = np.maximum(highs.max(axis=0) - mean, mean - lows.min(axis=0))
    is_alone = gap**2 > STRAGGLERS_SHARE * spread
    return np.maximum.accumulate(gap * is_alone)


def is_another_state(straggle: float, variance: float) -> bool:
    """Whether a network that kept such a gap would stand out from activations of this variance."""
    return straggle > max(ANOTHER_STATE, 2 * math.sqrt(variance))
