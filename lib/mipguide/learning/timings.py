"""The labels that timed solves give."""

from dataclasses import dataclass, field

import numpy as np

from mipguide.problem import Bools, Floats, Ints
from mipguide.runtime.store import Record


@dataclass(frozen=True)
class Timings(Record):
    """Options for guiding one instance, each timed beside the default solver."""

    priorities: Ints
    """(option, variable)."""
    seconds: Floats
    """For each option, the mean over seeds. A run that did not finish counts as its cap."""
    finished: Bools
    default_seconds: float
    remark: str = ""
    overhead_seconds: float = 0.0
    """What it took a method to propose the options; not part of `seconds`."""
    bags: Bools = field(default_factory=lambda: np.zeros((0, 0), dtype=bool))
    """(option, cut of the pool)."""
    cut_features: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    """(cut of the pool, feature), standardised."""
    fresh_seconds: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """For each fresh seed, if any: the default's time, and the best option's."""

    @property
    def ceiling(self) -> float:
        """The best option's speed-up on the fresh seeds, or NaN without any."""
        default, best = np.log(self.fresh_seconds.clip(1e-6)).T
        return float(np.exp((default - best).mean())) if len(best) else np.nan

    @property
    def candidates(self) -> list[tuple[int, ...]]:
        return [tuple(np.flatnonzero(row).tolist()) for row in self.priorities]
