"""A checked solve, on any solver."""

import dataclasses
import math
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.errors import InputError, SolverError
from mipguide.goal import Goal
from mipguide.guidance import Cuts, Guidance
from mipguide.isolation import CrashError, cpu_seconds, isolated
from mipguide.problem import Problem
from mipguide.solvers import registry
from mipguide.solvers.base import Limits, Run, Status

# Ten times the solvers' own tolerances, which apply to their scaled and presolved models.
FEASIBILITY_TOLERANCE = 1e-4
GRACE = 30
"""Seconds past its limit, and a fifth of it, after which a solver counts as hung."""


def solve(
    problem: Problem,
    guidance: Guidance = Guidance(),  # noqa: B008 (immutable)
    limits: Limits = Limits(),  # noqa: B008
    seed: int = 0,
    solver: str = "scip",
    statistics: bool = False,
    goal: Goal = Goal(),
    profile: bool = False,
) -> Run:
    """Solve to the goal, and check the solution against the problem's own rows.

    Loading the rows is not timed; the rest is. With `statistics`, the run also records
    where the solver branched, and with `profile` where its time went.
    """
    for name in (*guidance.priorities, *guidance.cuts.names):
        if name not in problem.position:
            raise SolverError(f"the guidance names '{name}', which is not a variable")
    entry = registry.entry(solver)
    _check_abilities(entry, guidance, statistics)
    loaded, limits = problem, _sooner(limits, goal)
    if not entry.can("cuts"):
        loaded = with_cuts(problem, guidance.cuts)
        guidance = dataclasses.replace(guidance, cuts=Cuts())
    with entry.solver(loaded, limits, seed) as model:
        model.pursue(goal)
        profiler = model.profiler() if profile else dict
        branching = model.record_branching() if statistics else None
        started = goal.clock()
        model.take(guidance)
        status = model.optimise()
        if status == "infeasible_or_unbounded":
            status = _infeasible_or_unbounded(problem, limits, solver)
        seconds = goal.clock() - started
        has_optimum = status in ("optimal", "time_limit")
        solution = model.solution() if has_optimum else None
        bound = model.bound() if has_optimum else np.inf
        fault = "the solver gave up" if status == "error" else ""
        if solution is not None and problem.violation(solution) > FEASIBILITY_TOLERANCE:
            status, solution, fault = "error", None, "its solution breaks the problem's rows"
        return Run(
            status=status,
            objective=None if solution is None else problem.objective(solution),
            bound=bound if abs(bound) < 1e20 else None,
            nodes=model.nodes(),
            seconds=seconds,
            seed=seed,
            solver=solver,
            solver_version=model.version(),
            solution=solution,
            branching=branching,
            fault=fault,
            incumbents=[(when - started, objective) for when, objective in model.incumbents],
            profile=profiler(),
        )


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
    kind, limits = registry.entry(solver).solver, _sooner(limits, goal)
    limit = math.inf if limits.seconds is None else limits.seconds
    loading = problem.matrix.nnz * 1e-5
    patience = 1.2 * limit + GRACE + loading if limit < 1e6 else None
    started = cpu_seconds()
    try:
        return isolated(
            partial(solve, problem, guidance, limits, seed, solver, statistics, goal, profile),
            patience,
        )
    except InputError:
        raise
    except Exception as error:  # the solvers raise nothing more specific
        fault = f"the solver {error}" if isinstance(error, CrashError) else str(error)
        seconds = cpu_seconds() - started
        return Run("error", None, None, 0, seconds, seed, solver, kind.version(), fault=fault)


def _sooner(limits: Limits, goal: Goal) -> Limits:
    return Limits(min({limits.seconds, goal.time_limit} - {None}, default=None))  # type: ignore[type-var]


def _check_abilities(entry: registry.Entry, guidance: Guidance, statistics: bool) -> None:
    entry.check(guidance.settings)
    limited = not (guidance.root_separation and guidance.tree_separation)
    needs: list[tuple[registry.Ability, bool, str]] = [
        ("priorities", bool(guidance.priorities), "take branching priorities"),
        ("separation", limited, "turn its cuts off"),
        ("branching", statistics, "report where it branches"),
    ]
    for ability, needed, action in needs:
        if needed and not entry.can(ability):
            others = " or ".join(registry.names(ability))
            raise SolverError(f"{entry.title} cannot {action}; use {others}")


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


def _infeasible_or_unbounded(problem: Problem, limits: Limits, solver: str) -> Status:
    """Settle which it is: without an objective, a problem cannot be unbounded."""
    if not problem.cost.any():
        return "infeasible"
    feasibility = dataclasses.replace(problem, cost=np.zeros(problem.columns))
    outcomes: dict[Status, Status] = {"optimal": "unbounded", "infeasible": "infeasible"}
    status = solve(feasibility, limits=limits, solver=solver).status
    return outcomes.get(status, "infeasible_or_unbounded")
