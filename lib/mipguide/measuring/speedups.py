"""Speed-ups, with paired bootstrap intervals over instances."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 5_000
FEWEST_FOR_INTERVAL = 5
"""With fewer instances, a bootstrap interval is far narrower than the truth."""


class Speedup(NamedTuple):
    """A ratio of times, and its value on each bootstrap sample."""

    value: float
    resampled: np.ndarray

    @property
    def columns(self) -> dict[str, float]:
        low, high = np.quantile(self.resampled, [0.025, 0.975])
        return {"speedup": self.value, "speedup_low": low, "speedup_high": high}


def speedup(default: np.ndarray, method: np.ndarray, shift: float, seed: int = 0) -> Speedup:
    """The ratio of shifted geometric means, from each instance's mean of log(time + shift)."""

    def ratio(picks: np.ndarray) -> np.ndarray:
        means = [np.exp(logs[picks].mean(axis=-1)) - shift for logs in (default, method)]
        return means[0] / means[1]

    count = len(default)
    value = float(ratio(np.arange(count)))
    if count < FEWEST_FOR_INTERVAL:
        return Speedup(value, np.full(RESAMPLES, np.nan))
    return Speedup(
        value, ratio(np.random.default_rng(seed).integers(count, size=(RESAMPLES, count)))
    )


def overall(speedups: list[Speedup]) -> Speedup:
    """The geometric mean over families, each resampled on its own."""
    values, resampled = (np.exp(np.log(part).mean(axis=0)) for part in zip(*speedups, strict=True))
    return Speedup(float(values), resampled)
