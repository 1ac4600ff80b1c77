"""Which model the held-out rows support.

The answer is never a larger network than BIC's. Where the noise is as BIC assumes, its choice has
the benefit of the doubt. Anywhere else, the held-out rows must ask for every unit.
"""

import numpy as np

from ..arrays import Array
from .held_out import LINE, MEAN, HeldOut

DOUBT = 1.0  # standard errors within which two models predict equally well
PROOF = 1.5  # those by which a larger network must lead when BIC cannot be trusted
_BENEFIT = 1.25  # a wide standard error excuses no rmse beyond this many times a simpler model's


def supported(held_out: HeldOut, scores: Array, chosen: int, trusts_bic: bool) -> int:
    """The place of the model to recommend. `scores` are BIC's, and `chosen` its own choice."""
    rmse = held_out.rmse
    bic_wants_line = trusts_bic and scores[LINE] > scores[MEAN]
    plain = LINE if held_out.lead(LINE, MEAN) > (0 if bic_wants_line else DOUBT) else MEAN
    networks = [place for place in range(LINE + 1, chosen + 1) if rmse[place] < rmse[plain]]
    if not networks:
        return plain
    candidates = [plain, *networks]
    if trusts_bic and scores[chosen] > scores[LINE]:
        for place in reversed(networks):
            simpler = min((other for other in candidates if other < place), key=rmse.__getitem__)
            is_close = rmse[place] <= _BENEFIT * rmse[simpler]
            if is_close and held_out.lead(simpler, place) <= DOUBT:
                return place
    least = candidates[np.argmin(rmse[candidates])]
    return next(place for place in candidates if held_out.lead(least, place) <= PROOF)
