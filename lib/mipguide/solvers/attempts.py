"""The calls of a solver that make up one solve, under one time limit and one clock."""

import dataclasses
import math
import time

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Cuts, Guidance
from mipguide.problem import Floats, Problem
from mipguide.runtime.isolation import OutOfTimeError, alarm
from mipguide.solvers import checking, registry
from mipguide.solvers.base import Branching, Incumbents, Limits, Profile, Run, Status
from mipguide.solvers.numerics import is_extreme, with_rows_near_one, with_small_terms_kept

LP_SOLVER = "highs"
"""For dives, and LPs that check an answer: it is always installed, with absolute tolerances."""
LP_SECONDS = 0.5
"""What such an LP may take past the time limit, since a solution would be lost without it."""


@dataclasses.dataclass(frozen=True)
class Answer:
    """What a solver says of a problem."""

    status: Status
    solution: Floats | None = None
    bound: float | None = None
    fault: str = ""
    reduced_costs: Floats | None = None


class Attempts:
    """Its clock and its `limits` start at `begin`, or once an attempt has loaded its rows."""

    def __init__(
        self,
        solver: str,
        goal: Goal,
        limits: Limits,
        seed: int,
        statistics: bool = False,
        profile: bool = False,
    ) -> None:
        self.entry, self.goal, self.limits, self.seed = registry.entry(solver), goal, limits, seed
        self.statistics, self.profiled = statistics, profile
        self.deadline = time.monotonic() + _or_forever(goal.time_limit)
        self.started: float | None = None
        self.seconds, self.nodes = 0.0, 0
        self.incumbents: Incumbents = []
        self.bounds: Incumbents = []
        self.branching: Branching | None = None
        self.profile: Profile = {}

    @property
    def left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def begin(self) -> float:
        """Gives the reading of the clock at the start."""
        if self.started is None:
            self.started = self.goal.clock()
            capped = time.monotonic() + _or_forever(self.limits.seconds)
            self.deadline = min(self.deadline, capped)
        return self.started

    def note(self, problem: Problem, found: Floats | None) -> None:
        """Count the time of work on the side, and the solution that it found."""
        self.seconds = self.goal.clock() - self.begin()
        if found is not None:
            self.incumbents.append((self.seconds, problem.objective(found)))

    def attempt(
        self,
        problem: Problem,
        guidance: Guidance = Guidance(),
        start: Floats | None = None,
        strict: bool = False,
        target: float | None = None,
        lazily: bool = False,
    ) -> Answer:
        """Its status is also `time_limit` if it stops at `fallback_seconds`, or at the `target`.

        An LP may be solved `lazily`: see `Solver.hold_back_rows`.
        """
        if not self.left:
            return Answer("time_limit")
        if not self.entry.can("cuts"):
            problem = with_cuts(problem, guidance.cuts)
            guidance = dataclasses.replace(guidance, cuts=Cuts())
        if strict or is_extreme(problem):
            problem = with_rows_near_one(problem)
        problem = with_small_terms_kept(problem)
        kind = self.entry.solver
        try:
            with alarm(self.left):
                model = kind(problem, Limits(), self.seed)
        except OutOfTimeError:
            return Answer("time_limit")
        with model:
            model.pursue(self.goal)
            profiler = model.profiler() if self.profiled and not self.profile else dict
            if self.statistics and self.branching is None:
                self.branching = model.record_branching()
            started = self.begin()
            model.take(guidance)
            if strict:
                model.tighten()
            if start is not None:
                model.start_from(start)
            if target is not None:
                model.settle_for(target)
            if lazily:
                model.hold_back_rows()
            model.stop_at = started + _or_forever(guidance.fallback_seconds)
            model.limit(self.left)
            status = model.optimise()
            self.note(problem, None)
            self.nodes += model.nodes()
            self.incumbents += [(when - started, value) for when, value in model.incumbents]
            self.bounds += [(when - started, value) for when, value in model.bounds]
            self.profile |= profiler()
            if status not in ("optimal", "time_limit"):
                return Answer(status, fault="the solver gave up" if status == "error" else "")
            bound = own if abs(own := model.bound()) < 1e20 else None
            return Answer(status, model.solution(), bound, reduced_costs=model.reduced_costs())

    def linear(self, problem: Problem) -> Answer:
        """Solve an LP on the side."""
        limits = Limits(max(self.left, LP_SECONDS))
        scaled = with_small_terms_kept(with_rows_near_one(problem))
        try:
            with registry.entry(LP_SOLVER).solver(scaled, limits, 0) as model:
                answer = Answer(model.optimise(), model.solution())
        except SolverError:  # which would name a solver that the user did not choose
            answer = Answer("error")
        self.note(problem, None)
        return answer

    def repaired(self, problem: Problem, x: Floats) -> Floats | None:
        """The best solution with the same integers."""
        if problem.integer.all():
            return None
        if (values := self.linear(checking.continuous_part(problem, x)).solution) is None:
            return None
        x = x.copy()
        x[~problem.integer] = values
        x = checking.rounded(problem, x)
        return None if checking.breach(problem, x) else x

    def run(self, problem: Problem, answer: Answer, fell_back: bool) -> Run:
        objective = None if answer.solution is None else problem.objective(answer.solution)
        return Run(
            *(answer.status, objective, answer.bound, self.nodes, self.seconds, self.seed),
            *(self.entry.name, self.entry.solver.version()),
            fault=answer.fault,
            solution=answer.solution,
            branching=self.branching,
            incumbents=[] if objective is None else self._leading_to(problem, objective),
            bounds=self.bounds,
            profile=self.profile,
            fell_back=fell_back,
        )

    def _leading_to(self, problem: Problem, objective: float) -> Incumbents:
        """The improving incumbents, without those that were too good to be true."""
        noise = checking.objective_noise(problem, objective)
        improving: Incumbents = []
        for when, value in self.incumbents:
            if abs(value - objective) <= noise:
                return [*improving, (when, objective)]
            last = problem.sign * improving[-1][1] if improving else math.inf
            if problem.sign * objective < problem.sign * value < last:
                improving.append((when, value))
        return [*improving, (self.seconds, objective)]


def best_of(problem: Problem, earlier: Answer, later: Answer) -> Answer:
    """If the later attempt was cut short, the better solution and the better bound."""
    if later.status != "time_limit":
        return later
    solutions = [own.solution for own in (later, earlier) if own.solution is not None]
    bounds = [own.bound for own in (later, earlier) if own.bound is not None]
    return Answer(
        "time_limit",
        min(solutions, key=lambda x: problem.sign * problem.objective(x), default=None),
        max(bounds, key=lambda bound: problem.sign * bound, default=None),
    )


def with_cuts(problem: Problem, cuts: Cuts) -> Problem:
    if not cuts:
        return problem
    columns = np.array([problem.position[name] for name in cuts.names])[cuts.matrix.indices]
    rows = csr_array((cuts.matrix.data, columns, cuts.matrix.indptr), (len(cuts), problem.columns))
    return dataclasses.replace(
        problem,
        matrix=vstack([problem.matrix, rows], format="csr"),
        row_lower=np.concatenate([problem.row_lower, np.full(len(cuts), -np.inf)]),
        row_upper=np.concatenate([problem.row_upper, cuts.upper]),
        row_names=problem.row_names
        and (*problem.row_names, *map("_cut{}".format, range(len(cuts)))),
    )


def _or_forever(seconds: float | None) -> float:
    return math.inf if seconds is None else seconds
