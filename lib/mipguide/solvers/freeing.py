"""Which integers a dive frees: adaptive large neighbourhood search, led by past solutions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mipguide.problem import Bools, Floats
from mipguide.solvers.diving import INTEGRALITY
from mipguide.solvers.incumbent import Incumbent

FIRST_FREE, FEWEST_FREE = 0.1, 30
"""A rule first frees this share of the integers, and at least so many."""
GROWTH, QUICK_SECONDS = 1.4, 0.05
"""It frees more after a dive that ended in time, twice over after a quick one, or else fewer."""
SEEDS, HOPS = 3, 3
"""Some rules free what lies within so many rows of so many variables."""
WORTH = 2
"""The rule that has gained most gets this many further shares of the time."""


@dataclass
class Rule:
    """A way to rank the integers, and how its dives have gone."""

    scores: Callable[[Floats], Floats]
    size: float
    seconds: float = 0
    gained: float = 0

    def note(self, seconds: float, exhausted: bool, gained: float) -> None:
        self.seconds, self.gained = self.seconds + seconds, self.gained + gained
        self.size *= GROWTH ** (1 + (seconds < QUICK_SECONDS)) if exhausted else 1 / GROWTH


class Freeing:
    """The rules take turns, and those that have gained more get more time."""

    def __init__(self, incumbent: Incumbent, past: Floats, seed: int) -> None:
        self.incumbent, self.past, self.root = incumbent, past, incumbent.root
        self.neighbourhoods = incumbent.neighbourhoods
        self.problem = problem = incumbent.problem
        self.rng = np.random.default_rng(seed)
        self.movable = np.flatnonzero(problem.integer & (problem.lower < problem.upper))
        size = max(FIRST_FREE * len(self.movable), FEWEST_FREE)
        scores = self._crossed, self._cheap, self._near_costly, self._doubtful, self._near_doubtful
        self.rules = [Rule(own, size) for own in scores]
        self.jump = Rule(np.zeros_like, 0)
        """Stands for a local search of the whole problem, which takes turns with the dives."""
        self.repair = Rule(self._near_broken, size)

    def next_rule(self) -> Rule | None:
        """None once each would free everything, which is the solver's own job."""
        rules = [self.repair] if self.incumbent.best is None else self.rules
        if not (useful := [rule for rule in rules if rule.size < len(self.movable)]):
            return None
        most = max(rule.gained for rule in (*rules, self.jump)) or 1
        useful += [self.jump] * self.incumbent.jumps_pay
        return min(useful, key=lambda rule: rule.seconds / (1 + WORTH * rule.gained / most))

    def fixed(self, rule: Rule, x: Floats) -> Bools:
        order = np.argsort(-rule.scores(x)[self.movable], kind="stable")
        fixed = self.problem.integer.copy()
        fixed[self.movable[order[: int(rule.size)]]] = False
        return fixed

    def _doubt(self, x: Floats) -> Floats:
        """How far the past solutions and the root LP differ from each value, by random weights."""
        weights = self._weights()
        doubt = weights @ ~(self.past == x) / max(weights.sum(), 1e-9) + 1e-3
        if self.root is not None:
            doubt += self.rng.random() * np.abs(self.root - x).clip(max=1)
        return doubt

    def _weights(self) -> Floats:
        return self.rng.exponential(size=len(self.past)) / np.arange(2, len(self.past) + 2)

    def _doubtful(self, x: Floats) -> Floats:
        return self._doubt(x) * self.rng.exponential(size=len(x)) ** 0.5

    def _crossed(self, x: Floats) -> Floats:
        """All that differs in one other solution, and then in the next: they move together."""
        scores = (self._weights()[:, None] * ~(self.past == x)).max(axis=0, initial=0)
        if self.root is not None:
            differs = np.abs(self.root - x) > INTEGRALITY
            scores = np.maximum(scores, self.rng.exponential() * differs)
        return scores + 1e-6 * self._near_doubtful(x)

    def _cheap(self, x: Floats) -> Floats:
        """What the root LP would change, and then what it prices lowest, as in kernel search."""
        prices = np.abs(self.incumbent.reduced_costs) + 1e-9
        if self.root is not None:
            prices *= np.abs(self.root - x) <= INTEGRALITY
        return -(prices + 1e-12) * self.rng.exponential(size=len(x)) ** 0.5

    def _near_doubtful(self, x: Floats) -> Floats:
        doubt = self._doubt(x)
        return self._near(doubt * self.problem.integer) * doubt**0.5

    def _near_costly(self, x: Floats) -> Floats:
        """Near what costs more than in the root LP, such as a penalty for unmet demand."""
        change = x if self.root is None else x - self.root
        excess = (self.problem.sign * self.problem.cost * change).clip(0)
        return self._near(excess**2) * self._doubt(x) ** 0.5

    def _near_broken(self, x: Floats) -> Floats:
        around = self.neighbourhoods
        culprits = self.problem.integer & ~around.repaired(x, self.problem.integer)
        return (around.nearness(culprits.astype(float), HOPS) + 1e-9) * self._doubt(x)

    def _near(self, chances: Floats) -> Floats:
        chances = chances * (self.problem.lower < self.problem.upper) + 1e-12
        seeds = np.zeros(len(chances))
        seeds[self.rng.choice(len(chances), SEEDS, p=chances / chances.sum())] = 1
        return self.neighbourhoods.nearness(seeds, HOPS)
