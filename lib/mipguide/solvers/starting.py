"""A start from the solutions of similar problems: dives around them, from tight to loose."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from itertools import cycle

import numpy as np

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Guidance, Start
from mipguide.problem import Bools, Floats, Problem
from mipguide.runtime.isolation import CrashError, isolated
from mipguide.solvers import diving
from mipguide.solvers.attempts import LP_SOLVER, Answer, Attempts, best_of
from mipguide.solvers.base import Limits
from mipguide.solvers.freeing import Freeing
from mipguide.solvers.incumbent import Incumbent
from mipguide.solvers.numerics import is_extreme

TRIED_WHOLE = 3
"""The solutions that are tried as they are, if they need an LP, and those that are repaired."""
VOTERS = 3, 8, 100
"""The first dives fix the integers on which so many of the nearest solutions agree."""
ROUGH_GAP = 0.02
"""With no gap to prove, the dive around the root LP stops here: later ones refine its solution."""

Plan = Iterator[Callable[[], bool]]
"""Steps that say whether they found a better solution."""


class Dives:
    """The order of a start's dives."""

    def __init__(self, attempts: Attempts, problem: Problem, start: Start) -> None:
        self.attempts, self.problem, self.start = attempts, problem, start
        self.incumbent = Incumbent(attempts, problem, start)
        self._failures = 0

    def complete(self, values: Mapping[str, float]) -> None:
        """From the user's start. What it leaves out is first taken as 0, and then as unknown."""
        problem, incumbent = self.problem, self.incumbent
        x = np.array([values.get(name, np.nan) for name in problem.names])
        incumbent.offer(np.nan_to_num(x))
        if incumbent.best is None or np.isnan(x).any():
            incumbent.dive(x, problem.integer & ~np.isnan(x))
        if incumbent.best is None and incumbent.root is not None:
            incumbent.dive(x, self._agreed(x[None], incumbent.root))

    def search(self) -> None:
        for step in self._plan():
            if self.incumbent.is_final:
                return
            self._failures = 0 if step() else self._failures + 1

    def _plan(self) -> Plan:
        """Each neighbourhood is chosen once the dive before it has ended."""
        past, incumbent = self._past, self.incumbent
        yield from self._whole()
        if not len(past):
            yield incumbent.jump
        elif incumbent.best is None:
            yield partial(incumbent.dive, past[0], self._agreed(past[: VOTERS[0]]))
        if (root := incumbent.root) is not None:
            distances = np.nansum(np.abs(past - root)[:, self.problem.integer], axis=1)
            fixed = self._agreed(past[np.argsort(distances)[: VOTERS[0]]], root)
            yield partial(incumbent.dive, root, fixed, 0 if self.attempts.goal.gap else ROUGH_GAP)
        self._failures = 0
        for count in sorted({min(count, len(past)) for count in VOTERS} - {0}):
            if incumbent.best is None or self._failures < self.start.patience:
                yield partial(incumbent.dive, past[0], self._agreed(past[:count], incumbent.best))
                if incumbent.best is not None and not incumbent.exhausted:
                    break  # the next would be larger still
        yield from self._adaptive()

    def _whole(self) -> Plan:
        """The solutions that break no row outright, as they are."""
        around, tried = self.incumbent.neighbourhoods, 0
        for x in self._past:
            known = self.problem.integer & ~np.isnan(x)
            if known.all():
                self.incumbent.offer(x)
            elif tried < TRIED_WHOLE and not around.broken_rows(x, known).any():
                tried += 1
                yield partial(self.incumbent.dive, x, known)

    def _adaptive(self) -> Plan:
        """Around the best solution, or until there is one, around past ones in turn."""
        incumbent, clock = self.incumbent, self.attempts.goal.clock
        freeing = Freeing(incumbent, self._past, self.attempts.seed)
        to_repair = cycle(self._least_broken())
        while self._failures < self.start.patience:
            best, started = incumbent.best, clock()
            x = next(to_repair, None) if best is None else best
            rule = freeing.next_rule()
            if x is None or rule is None:
                return
            if rule is freeing.jump:
                yield incumbent.jump
            else:
                yield partial(incumbent.dive, x, freeing.fixed(rule, x))
            moved = x * 0 if best is None or incumbent.best is None else incumbent.best - best
            rule.note(clock() - started, incumbent.exhausted, abs(float(self.problem.cost @ moved)))

    def _least_broken(self) -> Iterator[Floats]:
        def broken(x: Floats) -> int:
            return self.incumbent.neighbourhoods.broken_rows(x, self.problem.integer).sum()

        yield from sorted(np.nan_to_num(self._past), key=broken)[:TRIED_WHOLE]

    @cached_property
    def _past(self) -> Floats:
        """By the problem's columns, within its bounds. NaN for a variable that is new."""
        problem, position = self.problem, self.problem.position
        columns = np.array([position.get(name, -1) for name in self.start.names], int)
        past = np.full((len(self.start.solutions), problem.columns), np.nan)
        past[:, columns[columns >= 0]] = self.start.solutions[:, columns >= 0]
        return past.clip(np.ceil(problem.lower), np.floor(problem.upper))

    def _agreed(self, solutions: Floats, other: Floats | None = None) -> Bools:
        """The integers that have one whole value in all of them."""
        if other is not None:
            solutions = np.vstack([other, solutions])
        differences = np.abs(solutions - solutions[0].round())
        return self.problem.integer & (differences <= diving.INTEGRALITY).all(axis=0)


def before_the_solver(attempts: Attempts, problem: Problem, guidance: Guidance) -> Answer:
    """What the guidance's starts and dives find. It is `optimal` if the root LP proves it."""
    known = Answer("time_limit")
    if guidance.start or guidance.own_start:
        attempts.begin()
        dives = Dives(attempts, problem, guidance.start or Start())
        if guidance.own_start:
            dives.complete(guidance.own_start)
        if guidance.start and problem.integer.any() and not is_extreme(problem):
            dives.search()
        known = dives.incumbent.answer
    if guidance.dive and known.status != "optimal":
        attempts.begin()
        seconds = diving.SHARE_OF_LIMIT * attempts.left
        answer = diving.dive(problem, attempts.goal, seconds, attempts.seed)
        attempts.note(problem, answer.solution)
        known = best_of(problem, known, answer)
    return known


def start_apart(problem: Problem, guidance: Guidance, gap: float, seconds: float) -> Floats | None:
    """The solution alone, from a process of its own, which leaves the user's solver as it was."""
    if not (guidance.start or guidance.dive):
        return None
    attempts = Attempts(LP_SOLVER, Goal(gap, seconds), Limits(), 0)
    with suppress(CrashError, SolverError):
        work = partial(before_the_solver, attempts, problem, guidance)
        return isolated(work, 1.2 * seconds + 1).solution
    return None


def completed(problem: Problem, x: Floats) -> Floats | None:
    """The best solution with these integers."""
    return Attempts(LP_SOLVER, Goal(), Limits(), 0).repaired(problem, x)
