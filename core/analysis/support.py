"""Which model the held-out rows support.

The answer is never a larger network than BIC's. Where the noise is as BIC assumes, its choice has
the benefit of the doubt. Anywhere else, the held-out rows must ask for every unit.
"""

import numpy as np

from ..arrays import Array
from .held_out import LINE, MEAN, HeldOut

DOUBT = 1.0  # standard errors within which two models predict equally well
# Those by which a larger network must lead when BIC cannot be trusted. Blocks are few, and the
# standard error between them is itself unsure.
PROOF, PROOF_IN_BLOCKS = 1.5, 2.0
# A few rows can make a standard error so wide that it excuses anything. So it excuses a rmse only
# up to these many times another's: for the mean, for BIC's choice, and for fewer units.
_MOST_FOR_MEAN, _MOST_FOR_BIC, _MOST_FOR_FEWER = 1.1, 1.25, 3.0
_TYPICAL_GAIN = 0.75


def supported(
    held_out: HeldOut, scores: Array, chosen: int, trusts_bic: bool, in_blocks: bool
) -> int:
    """The place of the model to recommend. `scores` are BIC's, and `chosen` its own choice."""
    rmse = held_out.rmse

    def keeps_up(place: int, rival: int, errors: float, most: float) -> bool:
        return held_out.lead(rival, place) <= errors and rmse[place] <= most * rmse[rival]

    bic_wants_line = trusts_bic and scores[LINE] > scores[MEAN]
    plain = MEAN if keeps_up(MEAN, LINE, 0 if bic_wants_line else DOUBT, _MOST_FOR_MEAN) else LINE
    if in_blocks and held_out.lead(MEAN, LINE) <= DOUBT:
        # A block unlike the rest is extrapolated, and alone can sink a useful line.
        typical = np.median(np.abs(held_out.residuals[[MEAN, LINE]]), axis=1)
        plain = LINE if typical[LINE] < _TYPICAL_GAIN * typical[MEAN] else plain
    to_beat = min(rmse[MEAN], rmse[plain])
    networks = [place for place in range(LINE + 1, chosen + 1) if rmse[place] < to_beat]
    candidates = [plain, *networks]
    if trusts_bic and scores[chosen] > scores[LINE]:
        for place in reversed(networks):
            simpler = min((other for other in candidates if other < place), key=rmse.__getitem__)
            if keeps_up(place, simpler, DOUBT, _MOST_FOR_BIC):
                return place
    least = min(candidates, key=rmse.__getitem__)
    proof = PROOF_IN_BLOCKS if in_blocks else PROOF
    return next(place for place in candidates if keeps_up(place, least, proof, _MOST_FOR_FEWER))
