"""A start from the solutions of similar problems: dives around them, from tight to loose.

A dive's bound, or its infeasibility, holds only in its neighbourhood, and is never passed on.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Guidance, Start
from mipguide.problem import Bools, Floats, Problem
from mipguide.runtime.isolation import CrashError, isolated
from mipguide.solvers import checking, diving, registry
from mipguide.solvers.attempts import LP_SOLVER, Answer, Attempts, best_of
from mipguide.solvers.base import Incumbents, Limits
from mipguide.solvers.neighbourhoods import Neighbourhoods
from mipguide.solvers.numerics import is_extreme, safe_settings

SHARE_OF_LIMIT = 0.8
"""The most of a time limit that the dives may take."""
DIVE_SECONDS, SECONDS_PER_NONZERO = 0.4, 5e-6
"""What one dive may take: the first, and the second for each nonzero."""
TRIED_WHOLE = 3
"""The nearest solutions that are tried as they are, if they need an LP."""
VOTERS = 3, 8, 100
"""The first dives fix the integers on which so many of the nearest solutions agree."""
FIRST_FREE, FEWEST_FREE, GROWTH = 0.1, 30, 1.4
"""Later dives free this share of the integers, and more or less as the last one ended in time."""
SEEDS, HOPS = 3, 3
"""Every other dive frees what lies within so many rows of so many doubtful integers."""


class Dives:
    """The best solution so far, and the means to improve it within a solve's clock and limit."""

    def __init__(self, attempts: Attempts, problem: Problem, start: Start) -> None:
        self.attempts, self.problem, self.start = attempts, problem, start
        self.neighbourhoods = Neighbourhoods(problem)
        self.end = time.monotonic() + SHARE_OF_LIMIT * attempts.left
        self.best: Floats | None = None
        self.bound: float | None = None
        self._failures = 0
        self._exhausted = True
        """Whether the last dive searched the whole of its neighbourhood."""

    @property
    def answer(self) -> Answer:
        """`optimal` if the root LP's bound proves the goal."""
        return diving.judged(self.problem, self.best, self.bound, self.attempts.goal.gap)

    def complete(self, values: Mapping[str, float]) -> None:
        """From the user's start. What it leaves out is first taken as 0, and then as unknown."""
        problem = self.problem
        x = np.array([values.get(name, np.nan) for name in problem.names])
        self._offer(np.nan_to_num(x))
        if self.best is None or np.isnan(x).any():
            self._dive(x, problem.integer & ~np.isnan(x))
        if self.best is None and self._root is not None:
            self._dive(x, self._agreed(x[None], self._root))

    def search(self) -> None:
        for x, fixed in self._plan():
            if self.answer.status == "optimal" or time.monotonic() >= self.end:
                return
            self._dive(x, fixed)

    def _plan(self) -> Iterator[tuple[Floats, Bools]]:
        """Each neighbourhood is chosen once the dive before it has ended."""
        past, integer = self._past, self.problem.integer
        yield from self._whole()
        if self.best is None and len(past):
            yield past[0], self._agreed(past[: VOTERS[0]])
        if (root := self._root) is not None:
            distances = np.nansum(np.abs(past - root)[:, integer], axis=1)
            yield root, self._agreed(past[np.argsort(distances)[: VOTERS[0]]], root)
        self._failures = 0
        for count in sorted({min(count, len(past)) for count in VOTERS} - {0}):
            if self.best is None or self._failures < self.start.patience:
                yield past[0], self._agreed(past[:count], self.best)
        yield from self._around_the_best()

    def _whole(self) -> Iterator[tuple[Floats, Bools]]:
        """The solutions that break no row outright, as they are."""
        problem, tried = self.problem, 0
        for x in self._past:
            known = problem.integer & ~np.isnan(x)
            if known.all():
                self._offer(x)
            elif tried < TRIED_WHOLE and not self.neighbourhoods.broken_rows(x, known).any():
                tried += 1
                yield x, known

    def _around_the_best(self) -> Iterator[tuple[Floats, Bools]]:
        """Frees the integers of the best solution that are most in doubt, or near to one such."""
        problem, rng = self.problem, np.random.default_rng(self.attempts.seed)
        movable = np.flatnonzero(problem.integer & (problem.lower < problem.upper))
        size = max(FIRST_FREE * len(movable), FEWEST_FREE)
        turn = 0
        while (best := self.best) is not None and self._failures < self.start.patience:
            if size >= len(movable):
                return
            turn += 1
            weights = rng.exponential(size=len(self._past)) / np.arange(2, len(self._past) + 2)
            doubt = weights @ ~(self._past == best) / max(weights.sum(), 1e-9) + 1e-3
            if self._root is not None:
                doubt += rng.random() * np.abs(self._root - best).clip(max=1)
            if turn % 2:
                score = doubt * rng.exponential(size=problem.columns) ** 0.5
            else:
                seeds = np.zeros(problem.columns)
                seeds[rng.choice(movable, SEEDS, p=doubt[movable] / doubt[movable].sum())] = 1
                score = self.neighbourhoods.nearness(seeds, HOPS) * doubt**0.5
            fixed = problem.integer.copy()
            fixed[movable[np.argsort(-score[movable])[: int(size)]]] = False
            yield best, fixed
            size *= GROWTH if self._exhausted else 1 / GROWTH

    @cached_property
    def _past(self) -> Floats:
        """By the problem's columns, within its bounds. NaN for a variable that is new."""
        problem, position = self.problem, self.problem.position
        columns = np.array([position.get(name, -1) for name in self.start.names], int)
        past = np.full((len(self.start.solutions), problem.columns), np.nan)
        past[:, columns[columns >= 0]] = self.start.solutions[:, columns >= 0]
        return past.clip(np.ceil(problem.lower), np.floor(problem.upper))

    @cached_property
    def _root(self) -> Floats | None:
        relaxed = checking.relaxed(self.problem)
        answer, _ = self._solved(relaxed, LP_SOLVER)
        if answer.status != "optimal" or answer.solution is None:
            return None
        self.bound = relaxed.objective(answer.solution)
        self.attempts.bounds.append((self.attempts.seconds, self.bound))
        return answer.solution

    def _agreed(self, solutions: Floats, other: Floats | None = None) -> Bools:
        """The integers that have one whole value in all of them."""
        if other is not None:
            solutions = np.vstack([other, solutions])
        differences = np.abs(solutions - solutions[0].round())
        return self.problem.integer & (differences <= diving.INTEGRALITY).all(axis=0)

    def _dive(self, x: Floats, fixed: Bools) -> None:
        problem, best = self.problem, self.best
        x = np.nan_to_num(x).round().clip(problem.lower, problem.upper)
        fixed = self.neighbourhoods.repaired(x, fixed)
        answer, on_the_way = Answer("optimal"), Incumbents()
        if not fixed.all():
            start = best[~fixed] if best is not None and (best == x)[fixed].all() else None
            small = self.neighbourhoods.restricted(x, fixed)
            answer, on_the_way = self._solved(small, self.start.solver, start)
        if answer.solution is not None:
            x[~fixed] = answer.solution
        self._exhausted = answer.status != "time_limit"
        self._failures = 0 if self._offer(x, on_the_way) else self._failures + 1

    def _solved(
        self, problem: Problem, solver: str, start: Floats | None = None
    ) -> tuple[Answer, Incumbents]:
        """With its incumbents, by the clock of the whole solve."""
        outer, space = self.attempts, registry.entry(solver).space
        gap = max(diving.SHARE_OF_GAP * outer.goal.gap, diving.SMALLEST_GAP)
        left = max(self.end - time.monotonic(), 0)
        inner = Attempts(solver, Goal(gap, left), Limits(), outer.seed)
        guidance, target = Guidance(), None
        if problem.integer.any():
            settings = safe_settings(space.settings(space.presets[diving.PRESET]), problem, solver)
            seconds = DIVE_SECONDS + SECONDS_PER_NONZERO * self.problem.matrix.nnz
            guidance = Guidance(settings=settings, fallback_seconds=seconds)
            if self.bound is not None and outer.goal.gap:
                target = diving.worst_proven(problem, self.bound, outer.goal.gap)
        answer = Answer("error")
        with suppress(SolverError):  # which would name a solver that the user did not choose
            answer = inner.attempt(problem, guidance, start, target=target)
        outer.note(problem, None)
        before = outer.seconds - inner.seconds
        return answer, [(before + when, value) for when, value in inner.incumbents]

    def _offer(self, x: Floats, on_the_way: Iterable[tuple[float, float]] = ()) -> bool:
        """Whether it is a solution, and the best so far."""
        problem, best = self.problem, self.best
        objective = problem.objective(x := checking.rounded(problem, x))
        if best is not None:
            gain = problem.sign * (problem.objective(best) - objective)
            if gain <= checking.objective_noise(problem, objective):
                return False
        if checking.breach(problem, x):
            return False
        self.best = x
        if not problem.disjunctions:  # which the dive did not see
            self.attempts.incumbents += on_the_way
        self.attempts.note(problem, x)
        return True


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
        known = dives.answer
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
