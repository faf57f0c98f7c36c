"""The best solution of a start so far, and the single dive that may improve it.

A dive's bound, or its infeasibility, holds only in its neighbourhood, and is never passed on.
"""

import dataclasses
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import numpy as np

from mipguide.disjunctions import Disjunctions
from mipguide.errors import SolverError
from mipguide.goal import Goal, primal_gap
from mipguide.guidance import Guidance, Start
from mipguide.problem import Bools, Floats, Problem
from mipguide.solvers import checking, diving
from mipguide.solvers.attempts import LP_SOLVER, Answer, Attempts
from mipguide.solvers.base import Incumbents, Limits
from mipguide.solvers.held_rows import slack, worth_holding
from mipguide.solvers.neighbourhoods import Box, Neighbourhoods
from mipguide.solvers.numerics import safe_settings

DIVE_SECONDS, SECONDS_PER_NONZERO = 0.3, 1e-5
"""What one dive may take: the first, and the second for each nonzero that is left."""
CLOSE = 0.02
"""The primal gap within which a jump is worth repeating."""


class Incumbent:
    """It works within a solve's clock and limit."""

    def __init__(self, attempts: Attempts, problem: Problem, start: Start) -> None:
        self.attempts, self.problem, self.solver = attempts, problem, start.solver
        self.neighbourhoods = Neighbourhoods(problem)
        self.end = time.monotonic() + start.share * attempts.left
        self.best: Floats | None = None
        self.bound: float | None = None
        self.reduced_costs = np.zeros(problem.columns)
        """Both of the root LP, once it is solved."""
        self.exhausted = True
        """Whether the last dive searched the whole of its neighbourhood."""
        self.jumps_pay = True
        """Until a `jump` falls well short of the best."""
        self._jumps = 0
        self._searched: set[int] = set()
        """The hashes of all such neighbourhoods."""
        self._held = np.zeros(problem.rows, bool)
        """The rows that dives leave out: long ones that no solution so far has come up against."""

    @property
    def answer(self) -> Answer:
        """`optimal` if the root LP's bound proves the goal."""
        return diving.judged(self.problem, self.best, self.bound, self.attempts.goal.gap)

    @property
    def is_final(self) -> bool:
        return self.answer.status == "optimal" or time.monotonic() >= self.end

    @cached_property
    def root(self) -> Floats | None:
        """The root LP's solution. It is solved when first asked for, and gives the `bound`."""
        relaxed = checking.relaxed(self.problem)
        answer, _ = self._solved(relaxed, lazily=True)
        if answer.status != "optimal" or (x := answer.solution) is None:
            return None
        self._held = worth_holding(relaxed) & (slack(relaxed, x) > checking.TOLERANCE)
        if answer.reduced_costs is not None:
            self.reduced_costs = answer.reduced_costs
        self.bound = relaxed.objective(x)
        self.attempts.bounds.append((self.attempts.seconds, self.bound))
        return x

    def dive(self, x: Floats, fixed: Bools, gap: float = 0) -> bool:
        """Whether it found a better solution. It may stop within this `gap` of its own bound."""
        x = np.nan_to_num(x).round().clip(self.problem.lower, self.problem.upper)
        box = self.neighbourhoods.propagated(x, self.neighbourhoods.repaired(x, fixed))
        self.exhausted = True
        if box is None or (key := hash((np.array(box) + 0.0).tobytes())) in self._searched:
            return False
        held = self._held & (self.problem.integer & box.free).any()
        answer, on_the_way = self._search(box, held, gap)
        is_better, broken = False, np.zeros_like(held)
        if answer.solution is not None:
            x = box.lower.copy()
            x[box.free] = answer.solution
            # Nothing shows that the dive's earlier solutions met the rows held back.
            is_better = self.offer(x, [] if held.any() else on_the_way)
            broken = held & (slack(self.problem, x) < 0)
        if broken.any():
            self._held &= ~broken
            is_better = is_better or self.dive(x, self.problem.integer)
        elif answer.status != "time_limit" and not gap:
            self._searched.add(key)
        self.exhausted = answer.status != "time_limit"
        return is_better

    def jump(self) -> bool:
        """Whether a local search of the whole problem, with a new seed, finds a better solution.

        It is HiGHS's feasibility jump, which on covering and packing models is nearly optimal.
        """
        self._jumps += 1
        inner = self._inner(LP_SOLVER, 0, self.attempts.seed + self._jumps)
        whole = dataclasses.replace(self.problem, disjunctions=Disjunctions())
        guidance = Guidance(
            settings=inner.entry.space.local_search, fallback_seconds=_dive_seconds(whole)
        )
        x = None
        with suppress(SolverError):
            x = inner.attempt(whole, guidance).solution
        is_better = x is not None and self.offer(x)
        objectives = (None if own is None else whole.objective(own) for own in (x, self.best))
        self.jumps_pay = primal_gap(*objectives) <= CLOSE
        return is_better

    def offer(self, x: Floats, on_the_way: Iterable[tuple[float, float]] = ()) -> bool:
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

    def _search(self, box: Box, held: Bools, gap: float) -> tuple[Answer, Incumbents]:
        if not (free := box.free).any():
            return Answer("optimal", np.zeros(0)), []
        start = None
        if self.best is not None and (self.best == box.lower)[self.problem.integer & ~free].all():
            start = self.best[free]
        return self._solved(self.neighbourhoods.restricted(box, held), start, gap)

    def _solved(
        self, problem: Problem, start: Floats | None = None, gap: float = 0, lazily: bool = False
    ) -> tuple[Answer, Incumbents]:
        """With its incumbents, by the clock of the whole solve."""
        outer, solver = self.attempts, self.solver if problem.integer.any() else LP_SOLVER
        gap = max(gap, diving.SHARE_OF_GAP * outer.goal.gap, diving.SMALLEST_GAP)
        inner = self._inner(solver, gap, outer.seed)
        guidance, target = Guidance(), None
        if problem.integer.any():
            guidance = Guidance(
                settings=safe_settings(inner.entry.space.dive_settings, problem, solver),
                fallback_seconds=_dive_seconds(problem),
            )
            if self.bound is not None and outer.goal.gap:
                target = diving.worst_proven(problem, self.bound, outer.goal.gap)
        answer = Answer("error")
        with suppress(SolverError):  # which would name a solver that the user did not choose
            answer = inner.attempt(problem, guidance, start, target=target, lazily=lazily)
        outer.note(problem, None)
        before = outer.seconds - inner.seconds
        return answer, [(before + when, value) for when, value in inner.incumbents]

    def _inner(self, solver: str, gap: float, seed: int) -> Attempts:
        return Attempts(solver, Goal(gap, max(self.end - time.monotonic(), 0)), Limits(), seed)


def _dive_seconds(problem: Problem) -> float:
    return DIVE_SECONDS + SECONDS_PER_NONZERO * problem.matrix.nnz
