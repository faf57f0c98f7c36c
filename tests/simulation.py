"""A whole fit on planted solve times and a simulated clock, so that the truth is known."""

import heapq
import math
import zlib
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from mipguide.fitting.loop import Loop
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import TrialResult
from mipguide.fitting.verdict import decide


@dataclass
class Family:
    """Stands in for a fit's `Timer`. Each option multiplies the time by its effect."""

    seconds: dict
    """Each solver's typical default time."""
    effects: dict = field(default_factory=dict)
    """By solver, knob and option."""
    profile: dict = field(default_factory=dict)
    noise: float = 0.3
    spread: float = 0.5
    """Of the instances' log times."""
    seed: int = 0
    cpu_share: float = 1
    """Below 1, the machine is busy."""
    elapsed: float = 0

    def truth(self, candidate):
        effects = (self.effects.get((candidate.solver, *pair), 1) for pair in candidate.changes)
        return self.seconds[candidate.solver] * math.prod(effects)

    def needed(self, trial):
        size = np.random.default_rng([self.seed, trial.instance]).lognormal(0, self.spread)
        luck = np.random.default_rng([self.seed, zlib.crc32(repr(trial[:3]).encode())])
        return self.truth(trial.candidate) * size * luck.lognormal(0, self.noise)

    def traits(self, instance):
        self.elapsed += 0.01
        return {"number of variables": 100}

    def past_solution(self, instance):
        return None

    def time(self, trial, policy, cpu_share=1):
        needed = self.needed(trial)
        had = min(needed, trial.cap * self.cpu_share / cpu_share)
        self.elapsed += had / self.cpu_share + 0.01
        finished = needed <= min(had, trial.cap)
        return TrialResult(
            trial,
            min(had, trial.cap),
            finished,
            nodes=1000,
            gap=0 if finished else 0.03 * (1 - had / needed),
            first_solution=needed / 1000,
            profile=self.profile.get(trial.candidate.solver, {}),
            cpu_share=self.cpu_share,
        )

    def time_and_keep(self, trial, policy, cpu_share):
        return self.time(trial, policy, cpu_share), None


class Cores:
    """Stands in for a fit's `Workers`, and counts their time in each step."""

    def __init__(self, fit, family):
        self.fit, self.family = fit, family
        self.clock, self.running, self.count = 0.0, [], 0
        self.used, self.offered = Counter(), Counter()

    @property
    def busy(self):
        return len(self.running)

    def now(self):
        return self.clock

    def start(self, job):
        self.family.elapsed, self.count = 0, self.count + 1
        result = job.work(self.family)
        heapq.heappush(self.running, (self.clock + self.family.elapsed, self.count, job, result))

    def finished(self, patience):
        wait = min(self.running[0][0] - self.clock, patience + 1e-9)
        self.used[self.fit.step] += wait * self.busy
        self.offered[self.fit.step] += wait * self.fit.cores
        self.clock += wait
        if self.running[0][0] > self.clock + 1e-9:
            return []
        return [heapq.heappop(self.running)[2:]]


def new_fit(family, **fields):
    values = {"budget": 1200, "cores": 2, "seed": family.seed, "instances": 30} | fields
    return Fit(versions=dict.fromkeys(family.seconds, ""), **values)


def simulate(family, **fields):
    """Gives the fit, its policy and its cores."""
    fit = new_fit(family, **fields)
    Loop(fit, cores := Cores(fit, family), 0).run()
    return fit, decide(fit), cores
