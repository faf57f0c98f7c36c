"""The finalist's solves beside the default solvers, on instances that the search never saw."""

import math
from collections import defaultdict
from itertools import combinations
from operator import methodcaller
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from mipguide.fitting import schedule
from mipguide.fitting.state import Fit
from mipguide.fitting.surrogate import Surrogate
from mipguide.fitting.trial import Candidate, Trial, TrialResult
from mipguide.fitting.workers import Job
from mipguide.measuring.speedups import FEWEST_FOR_INTERVAL
from mipguide.policy.parts import LEARNED
from mipguide.solvers.space import DEFAULT

FIRST_SEED = 1_000_000
"""Each pass over the instances has a seed of its own."""


class SeededInstance(NamedTuple):
    """One comparison of the gate: every candidate solves this instance with this seed."""

    seed: int
    instance: int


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
    instances = {result.trial.instance for result in fit.results}
    better, *slower = fit.defaults
    typical = median(surrogate.seconds(better, instance) for instance in instances)
    limit = min(max(schedule.LIMIT_OVER_TYPICAL * typical, fit.limit / 3), fit.limit)
    limit = fit.goal.time_limit or limit

    def cost(instance: int) -> float:
        if fit.goal.time_limit is not None:
            return limit * len([*fit.defaults, *variants(fit.finalist)])
        cap = min(schedule.SLOWER_CAP * surrogate.seconds(better, instance), limit)
        caps = dict.fromkeys([better, *variants(fit.finalist)], limit) | dict.fromkeys(slower, cap)
        return sum(min(surrogate.seconds(c, instance), most) for c, most in caps.items())

    one_pass = schedule.MEAN_OVER_PREDICTED * fmean(map(cost, instances)) * len(fit.aside)
    share = one_pass / fit.cores / fit.cpu_share / fit.budget
    return limit, fit.budget * min(max(share, schedule.LEAST_GATE), schedule.MOST_GATE)


class Gate:
    """Hands out its solves instance by instance, so that all candidates meet the same machine."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._queue: list[Trial] = []
        # After an interruption, unfinished comparisons are solved again; the ledger has their runs.
        kept = measured(fit)
        fit.checks = [result for own in kept for result in own.values()]
        self._pending = iter(seeded_instances(fit)[len(kept) :])
        self._started = len(kept)

    def draw(self) -> Job | None:
        fit = self.fit
        if not self._queue and self._has_time() and (seeded := next(self._pending, None)):
            self._started += 1
            candidates = [fit.defaults[0], *variants(fit.finalist)]
            order = np.random.default_rng(seeded).permutation(len(candidates))
            if fit.until(1) < fit.gate_limit:  # the end of the budget should rather cut a default
                order = np.arange(len(candidates))[::-1]
            self._queue += [
                Trial(candidates[i], seeded.instance, seeded.seed, fit.gate_limit) for i in order
            ]
        if not self._queue:
            return None
        trial = self._queue.pop(0)
        end = schedule.HARD_END if trial.seed == FIRST_SEED else schedule.END
        trial = trial._replace(cap=min(trial.cap, max(fit.until(end) * fit.cpu_share, 1e-3)))
        policy = fit.policy(trial.candidate, trial.instance)
        return Job(methodcaller("time", trial, policy, fit.cpu_share), self._record)

    def _has_time(self) -> bool:
        fit = self.fit
        if self._started < FEWEST_FOR_INTERVAL:
            return fit.until(schedule.HARD_END) > 0
        return fit.until(1 if self._started < len(fit.aside) else schedule.END) > 0

    def _record(self, result: TrialResult) -> None:
        fit, trial = self.fit, result.trial
        fit.record(result if trial.seed == FIRST_SEED else result._replace(bounds=()))
        if trial.candidate == fit.defaults[0]:
            cap = min(schedule.SLOWER_CAP * result.seconds + 0.01, fit.gate_limit)
            cap = fit.goal.time_limit or cap
            self._queue[:0] = [
                trial._replace(candidate=default, cap=cap) for default in _slower(fit, trial.seed)
            ]


def seeded_instances(fit: Fit) -> list[SeededInstance]:
    passes = max(
        schedule.FEWEST_PASSES,
        math.ceil(schedule.GATE_SOLVES_PER_CORE * fit.cores / len(fit.aside))
        * schedule.SLOWER_EVERY,
    )
    return [
        SeededInstance(FIRST_SEED + index, instance)
        for index in range(passes)
        for instance in fit.aside
    ]


def measured(fit: Fit) -> list[dict[Candidate, TrialResult]]:
    """The results by seeded instance, in order, up to the first that the budget's end cut short.

    Going on past it would keep the quick ones and drop the slow.
    """
    found: dict[tuple[int, int], dict[Candidate, TrialResult]] = defaultdict(dict)
    for result in fit.checks:
        found[result.trial.seed, result.trial.instance][result.trial.candidate] = result
    whole: list[dict[Candidate, TrialResult]] = []
    for seeded in seeded_instances(fit) if fit.defaults else ():
        own = found[seeded]
        needed = [fit.defaults[0], *variants(fit.finalist)]
        if not all(c in own for c in (*needed, *_slower(fit, seeded.seed))):
            break
        cut = [c for c in needed if not own[c].finished and own[c].trial.cap < fit.gate_limit]
        # In the first pass a variant's such solve stays, and `verdict` counts it against it.
        # Leaving out a default's can only understate the gain.
        only_default = cut == [fit.defaults[0]] and len(whole) >= FEWEST_FOR_INTERVAL
        if only_default or (cut and seeded.seed != FIRST_SEED):
            break
        whole.append(own)
    return whole


def _slower(fit: Fit, seed: int) -> list[Candidate]:
    return fit.defaults[1:] if (seed - FIRST_SEED) % schedule.SLOWER_EVERY == 0 else []
