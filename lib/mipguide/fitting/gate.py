"""The finalist's solves beside the default solvers, on instances that the search never saw."""

import math
from collections import defaultdict
from itertools import combinations
from operator import methodcaller
from statistics import fmean, median

import numpy as np

from mipguide.fitting import schedule
from mipguide.fitting.state import Fit
from mipguide.fitting.surrogate import Surrogate
from mipguide.fitting.trial import LEARNED, Candidate, Timing, Trial
from mipguide.fitting.workers import Job
from mipguide.solvers.space import DEFAULT

FIRST_SEED, FEWEST_PASSES = 1_000_000, 20
"""Each pass over the instances has a seed of its own. More cores make more passes."""
LIMIT_OVER_TYPICAL = 5
"""A solve stops at this many times the typical default's, so that one instance cannot eat the
gate's time, though never before a third of the fit's own limit."""
SLOWER_CAP, SLOWER_EVERY = 2.5, 3
"""The default that lost in the search stops at this many times the other's, and is solved only in
every third pass: the gain over it needs no precision."""
MEAN_OVER_PREDICTED = 1.2
"""The surrogate predicts medians."""

Slot = tuple[int, int]
"""A seed and an instance."""


def variants(finalist: Candidate | None) -> list[Candidate]:
    """The finalist with every subset of its learned parts, the whole first."""
    if finalist is None:
        return []
    parts = [part for part in LEARNED if part in finalist.choices]
    subsets = (subset for size in range(len(parts) + 1) for subset in combinations(parts, size))
    every = (finalist.changed(dict.fromkeys(subset, DEFAULT)) for subset in subsets)
    return [variant for variant in every if variant.changes]


def plan(fit: Fit, surrogate: Surrogate) -> tuple[float, float]:
    """The limit for the gate's solves, and the wall seconds to keep for it."""
    instances = {timing.trial.instance for timing in fit.timings}
    better, *slower = fit.defaults
    typical = median(surrogate.seconds(better, instance) for instance in instances)
    limit = min(max(LIMIT_OVER_TYPICAL * typical, fit.limit / 3), fit.limit)

    def cost(instance: int) -> float:
        cap = min(SLOWER_CAP * surrogate.seconds(better, instance), limit)
        caps = dict.fromkeys([better, *variants(fit.finalist)], limit) | dict.fromkeys(slower, cap)
        return sum(min(surrogate.seconds(c, instance), most) for c, most in caps.items())

    one_pass = MEAN_OVER_PREDICTED * fmean(map(cost, instances)) * len(fit.aside)
    share = one_pass / fit.cores / fit.cpu_share / fit.budget
    return limit, fit.budget * min(max(share, schedule.LEAST_GATE), schedule.MOST_GATE)


class Gate:
    """Hands out its solves slot by slot, so that all candidates meet the same machine."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._queue: list[Trial] = []
        # After an interruption, unfinished slots are solved again; the ledger has their runs.
        kept = measured(fit)
        fit.checks = [timing for own in kept for timing in own.values()]
        self._slots = iter(slots(fit)[len(kept) :])
        self._started = len(kept)

    def draw(self) -> Job | None:
        fit = self.fit
        if not self._queue and self._has_time() and (slot := next(self._slots, None)):
            self._started += 1
            candidates = [fit.defaults[0], *variants(fit.finalist)]
            order = np.random.default_rng(slot).permutation(len(candidates))
            self._queue += [Trial(candidates[i], slot[1], slot[0], fit.gate_limit) for i in order]
        if not self._queue:
            return None
        trial = self._queue.pop(0)
        end = schedule.HARD_END if trial.seed == FIRST_SEED else schedule.END
        trial = trial._replace(cap=min(trial.cap, max(fit.until(end) * fit.cpu_share, 1e-3)))
        return Job(
            methodcaller("time", trial, fit.policy(trial.candidate), fit.cpu_share), self._record
        )

    def _has_time(self) -> bool:
        fit = self.fit
        if self._started < schedule.FEWEST_ASIDE:
            return fit.until(schedule.HARD_END) > 0
        return fit.until(1 if self._started < len(fit.aside) else schedule.END) > 0

    def _record(self, timing: Timing) -> None:
        fit, trial = self.fit, timing.trial
        fit.checks.append(timing)
        if trial.candidate == fit.defaults[0]:
            cap = min(SLOWER_CAP * timing.seconds + 0.01, fit.gate_limit)
            self._queue[:0] = [
                trial._replace(candidate=default, cap=cap) for default in _slower(fit, trial.seed)
            ]


def slots(fit: Fit) -> list[Slot]:
    passes = max(FEWEST_PASSES, math.ceil(8 * fit.cores / len(fit.aside)) * SLOWER_EVERY)
    return [(FIRST_SEED + index, instance) for index in range(passes) for instance in fit.aside]


def measured(fit: Fit) -> list[dict[Candidate, Timing]]:
    """The slots in their order, up to the first that the end of the budget cut short.

    Going on past it would keep the quick ones and drop the slow.
    """
    found: dict[Slot, dict[Candidate, Timing]] = defaultdict(dict)
    for timing in fit.checks:
        found[timing.trial.seed, timing.trial.instance][timing.trial.candidate] = timing
    whole = []
    for slot in slots(fit) if fit.defaults else ():
        own = found[slot]
        needed = [fit.defaults[0], *variants(fit.finalist)]
        if not all(c in own for c in (*needed, *_slower(fit, slot[0]))):
            break
        cut = [c for c in needed if not own[c].finished and own[c].trial.cap < fit.gate_limit]
        # In the first pass such a solve stays, and `verdict` counts it against the finalist.
        if cut and slot[0] != FIRST_SEED:
            break
        whole.append(own)
    return whole


def _slower(fit: Fit, seed: int) -> list[Candidate]:
    return fit.defaults[1:] if (seed - FIRST_SEED) % SLOWER_EVERY == 0 else []
