"""From a score for each cut to the cuts that are added."""

import numpy as np

from mipguide.guidance import Cuts
from mipguide.learning.cuts.bags import count_of


def top(cuts: Cuts, scores: np.ndarray, share: float) -> Cuts:
    """The best `share` of the cuts, best first."""
    return cuts[np.argsort(-scores, kind="stable")[: count_of(share, len(cuts))]]


def diverse(cuts: Cuts, count: int, max_cosine: float) -> Cuts:
    """Up to `count` cuts, in order, passing over any that is nearly parallel to an earlier one."""
    norms = np.sqrt(cuts.matrix.power(2).sum(axis=1))
    available = np.ones(len(cuts), dtype=bool)
    chosen: list[int] = []
    while len(chosen) < count and available.any():
        chosen.append(row := int(available.argmax()))
        cosines = cuts.matrix @ cuts.matrix[[row]].toarray()[0] / (norms * norms[row])
        available &= cosines <= max_cosine
        available[row] = False
    return cuts[np.array(chosen, dtype=np.int64)]
