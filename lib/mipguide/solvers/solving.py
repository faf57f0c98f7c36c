"""A checked solve, on any solver."""

import dataclasses
import math
import os
from collections.abc import Callable
from functools import partial

import numpy as np

from mipguide.errors import InputError, SolverError
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.problem import Problem
from mipguide.runtime.isolation import CrashError, isolated
from mipguide.solvers import checking, registry
from mipguide.solvers.attempts import Answer, Attempts, best_of
from mipguide.solvers.base import Limits, Run
from mipguide.solvers.numerics import safe_settings
from mipguide.solvers.starting import before_the_solver

GRACE = 30
"""Seconds past its limit, and a fifth of it, after which a solver counts as hung."""


def solve(
    problem: Problem,
    guidance: Guidance = Guidance(),
    limits: Limits = Limits(),  # noqa: B008
    seed: int = 0,
    solver: str = "scip",
    statistics: bool = False,
    goal: Goal = Goal(),
    profile: bool = False,
) -> Run:
    """Solve to the goal, and check the answer against the problem's own rows.

    The first loading of the rows counts against the goal's time limit, but is not timed; the rest
    is. With `statistics`, the run also records where the solver branched, and with `profile` where
    its time went.
    """
    for name in (*guidance.priorities, *guidance.cuts.names):
        if name not in problem.position:
            raise SolverError(f"the guidance names '{name}', which is not a variable")
    check_abilities(registry.entry(solver), guidance, statistics, goal)
    registry.entry(solver).require(problem.disjunctions.features)
    settings = safe_settings(guidance.settings, problem, solver)
    guidance = dataclasses.replace(guidance, settings=settings)
    attempts = Attempts(solver, goal, limits, seed, statistics, profile)
    answer, fell_back = before_the_solver(attempts, problem, guidance), False
    if answer.status != "optimal":
        answer, fell_back = _with_fallback(attempts, problem, guidance, answer)
    answer = _checked(attempts, problem, answer)
    if answer.status == "error":
        answer, fell_back = _strictly(attempts, problem, answer), bool(guidance)
    return attempts.run(problem, answer, fell_back)


def solve_apart(
    problem: Problem,
    guidance: Guidance,
    limits: Limits,
    seed: int,
    solver: str,
    statistics: bool = False,
    goal: Goal = Goal(),
    profile: bool = False,
) -> Run:
    """`solve` in a process of its own. A crash, a hang or a lack of memory gives an `error` run."""
    kind = registry.entry(solver).solver
    limit = min(own for own in (limits.seconds, goal.time_limit, math.inf) if own is not None)
    loading = problem.matrix.nnz * 1e-5
    patience = 1.2 * limit + GRACE + loading if limit < 1e6 else None
    work = partial(solve, problem, guidance, limits, seed, solver, statistics, goal, profile)
    started = goal.clock()
    try:
        return isolated(partial(_silently, work), patience)
    except InputError:
        raise
    except Exception as error:  # the solvers raise nothing more specific
        fault = f"the solver {error}" if isinstance(error, CrashError) else str(error)
        seconds = goal.clock() - started
        return Run("error", None, None, 0, seconds, seed, solver, kind.version(), fault=fault)


def _silently(work: Callable[[], Run]) -> Run:
    """Some solvers print banners and warnings whatever their log level. For a child process."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return work()


def check_abilities(
    entry: registry.SolverEntry, guidance: Guidance, statistics: bool, goal: Goal
) -> None:
    entry.check(guidance.settings)
    entry.require(["priorities"] if guidance.priorities else [])
    entry.require(["branching"] if statistics else [])
    entry.require(registry.needs_of(goal))


def _with_fallback(
    attempts: Attempts, problem: Problem, guidance: Guidance, known: Answer
) -> tuple[Answer, bool]:
    """The answer, and whether the guidance ran out of its time and the defaults took over."""
    seconds, limit = guidance.fallback_seconds or math.inf, attempts.goal.time_limit
    if not guidance or (limit is not None and limit < 2 * seconds):
        seconds = math.inf  # the defaults would have less time than the guidance has had
    guidance = dataclasses.replace(guidance, fallback_seconds=seconds)
    known = best_of(problem, known, attempts.attempt(problem, guidance, known.solution))
    if known.status != "time_limit" or attempts.seconds < seconds or not attempts.left:
        return known, False
    return best_of(problem, known, attempts.attempt(problem, start=known.solution)), True


def _checked(attempts: Attempts, problem: Problem, answer: Answer) -> Answer:
    """The answer as it holds, or else an `error`, with a repaired solution if there is one."""
    if answer.status in ("unbounded", "infeasible_or_unbounded"):
        return _without_optimum(attempts, problem, answer)
    if answer.solution is None:
        lost = answer.status == "optimal"
        return Answer("error", fault="the solver gave no solution") if lost else answer
    x = checking.rounded(problem, answer.solution)
    broken = checking.breach(problem, x)
    solution = attempts.repaired(problem, x) if broken else x
    if answer.status == "time_limit":
        return Answer("time_limit", solution, answer.bound)
    if solution is not None:
        objective = problem.objective(solution)
        bound = checking.proven_bound(problem, objective, answer.bound, attempts.goal.gap)
        if bound is not None:
            return Answer("optimal", solution, bound)
    fault = f"breaks {broken}" if broken else "is further from its bound than the gap allows"
    return Answer("error", solution, fault=f"with its integers rounded, the solution {fault}")


def _without_optimum(attempts: Attempts, problem: Problem, answer: Answer) -> Answer:
    """A problem is unbounded if it has a solution and its relaxation has no optimum."""
    if answer.status == "infeasible_or_unbounded":
        if not problem.cost.any():
            return Answer("infeasible")
        feasibility = dataclasses.replace(problem, cost=np.zeros(problem.columns))
        found = _checked(attempts, feasibility, attempts.attempt(feasibility))
        if found.status != "optimal":
            return answer if found.status == "time_limit" else found
    relaxation = attempts.linear(checking.relaxed(problem))
    if relaxation.status == "optimal":
        return Answer("error", fault="the solver finds no optimum, though the problem has one")
    return answer if relaxation.status in ("time_limit", "error") else Answer("unbounded")


def _strictly(attempts: Attempts, problem: Problem, failed: Answer) -> Answer:
    """Solve again, with no guidance and the tightest tolerances."""
    answer = attempts.attempt(problem, start=failed.solution, strict=True)
    answer = best_of(problem, failed, _checked(attempts, problem, answer))
    if answer.status == "error" or (answer.solution is None and failed.solution is not None):
        return Answer("error", fault=failed.fault)
    if answer.status == "optimal" and answer.bound is not None and failed.solution is not None:
        known = problem.objective(failed.solution)
        if problem.sign * (answer.bound - known) > checking.objective_noise(problem, known):
            return Answer("error", fault=failed.fault)
    return answer
