"""From the bags' times to labels: 1, 0, or NaN for a bag that stays unlabelled."""

import numpy as np

from mipguide.learning.timings import Timings
from mipguide.problem import Floats

NOISE, NOISE_SHARE = 0.01, 0.05
"""In seconds, and relative to the fastest bag."""


def all_alike(seconds: Floats) -> bool:
    """Whether the times differ by no more than repeats of one solve do."""
    return len(seconds) < 2 or bool(np.ptp(seconds) <= max(NOISE, NOISE_SHARE * seconds.min()))


def by_normalised_time(seconds: Floats, lambda_1: float, lambda_2: float) -> Floats:
    """Equation 3 gives the fastest bag 1 and the slowest 0; the middle stays unlabelled."""
    if all_alike(seconds):
        return np.full(len(seconds), np.nan)
    normalised = 1 - (seconds - seconds.min()) / np.ptp(seconds)
    return np.select([normalised > lambda_1, normalised < lambda_2], [1, 0], np.nan)


def by_median(seconds: Floats) -> Floats:
    """Cut Ranking's rule: the faster half. Bags that tie at a cap all count as slow."""
    if all_alike(seconds):
        return np.full(len(seconds), np.nan)
    return ((seconds <= np.median(seconds)) & (seconds < seconds.max())).astype(float)


def remark(timings: Timings, wanted: int) -> str:
    """What is unusual about an instance's bags, or ""."""
    bags, pool = timings.bags.shape
    remarks = {
        "no cuts": pool == 0,
        "a tiny pool, with fewer bags than were asked for": 0 < bags < wanted,
        "no labels: its bags all take the same time": bags and all_alike(timings.seconds),
        "some bags were stopped at their cap": not timings.finished.all(),
    }
    return "; ".join(text for text, applies in remarks.items() if applies)
