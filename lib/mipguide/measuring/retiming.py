"""Further solves of an instance's fastest options, since one solve is much a matter of luck."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from mipguide.guidance import Guidance
from mipguide.learning.timings import Timings
from mipguide.measuring.ledger import Ledger
from mipguide.runtime.validated import Validated

RACE_SEED, CEILING_SEED = 4_000_000, 5_000_000
"""Above the seeds of a config and of a fit."""


class Retiming(Validated):
    """By default there is none."""

    best: int = Field(0, ge=0)
    """So many options must still be the fastest once they have had their `repeats`."""
    repeats: int = Field(2, ge=1, le=100)
    ceiling_seeds: int = Field(0, ge=0, le=100)

    def raced(
        self, timings: Timings, solves: Ledger, options: Sequence[Guidance], cap: float
    ) -> Timings:
        """A leader that was lucky falls back, and the next gets its turn.

        It makes no more solves than there are options.
        """
        seconds, finished = timings.seconds.copy(), timings.finished.copy()
        repeats = np.zeros(len(options), int)
        for _ in options:
            leaders = np.lexsort((seconds, ~finished))[: self.best]
            due = leaders[finished[leaders] & (repeats[leaders] < self.repeats)]
            if not len(due):
                break
            i = due[repeats[due].argmin()]
            run = solves.solve(options[i], cap, RACE_SEED + int(repeats[i]))
            repeats[i] += 1
            finished[i] = run.status == "optimal"
            seconds[i] += ((run.seconds if finished[i] else cap) - seconds[i]) / (repeats[i] + 1)
        return replace(timings, seconds=seconds, finished=finished)

    def with_ceiling(
        self, timings: Timings, solves: Ledger, options: Sequence[Guidance], limit: float
    ) -> Timings:
        """The best option beside the default, on seeds that had no part in choosing it."""
        if not (options and self.ceiling_seeds):
            return timings
        best = options[np.lexsort((timings.seconds, ~timings.finished))[0]]
        runs = [
            [solves.solve(own, limit, CEILING_SEED + seed) for own in (Guidance(), best)]
            for seed in range(self.ceiling_seeds)
        ]
        seconds = [[limit if run.fault else run.seconds for run in pair] for pair in runs]
        return replace(timings, fresh_seconds=np.array(seconds))
