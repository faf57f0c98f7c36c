"""One interface to SCIP, Gurobi and CBC. Each library is imported only when it is used."""

import dataclasses
import importlib
import math
import time
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.errors import InputError, SolverError
from mipguide.guidance import Cuts, Guidance
from mipguide.isolation import CrashError, cpu_seconds, isolated
from mipguide.problem import Problem
from mipguide.settings import unknown
from mipguide.solvers import spaces
from mipguide.solvers.base import Limits, Run, Solver, Status

__all__ = ["SOLVERS", "Limits", "Run", "Solver", "solve", "solve_apart", "solver_class"]

SOLVERS = {"scip": "Scip", "gurobi": "Gurobi", "cbc": "Cbc"}
# Ten times the solvers' own tolerances, which apply to their scaled and presolved models.
FEASIBILITY_TOLERANCE = 1e-4
GRACE = 30
"""Seconds past its limit, and a fifth of it, after which a solver counts as hung."""


def solver_class(name: str) -> type[Solver]:
    if name not in SOLVERS:
        raise SolverError(unknown("solver", name, list(SOLVERS)))
    return getattr(importlib.import_module(f"{__name__}.{name}"), SOLVERS[name])


def solve(
    problem: Problem,
    guidance: Guidance = Guidance(),  # noqa: B008 (immutable)
    limits: Limits = Limits(),  # noqa: B008
    seed: int = 0,
    solver: str = "scip",
    statistics: bool = False,
) -> Run:
    """Solve on one thread to a gap of 0, and check the solution against the problem's own rows.

    Loading the rows is not timed; the rest is. With `statistics`, the run also records
    where the solver branched.
    """
    for name in (*guidance.priorities, *guidance.cuts.names):
        if name not in problem.position:
            raise SolverError(f"the guidance names '{name}', which is not a variable")
    spaces.check(solver, guidance.settings)
    kind = solver_class(solver)
    loaded = problem if kind.takes_cuts else with_cuts(problem, guidance.cuts)
    with kind(loaded, limits, seed) as model:
        branching = model.record_branching() if statistics else None
        started = time.process_time()
        model.take(guidance)
        status = model.optimise()
        if status == "infeasible_or_unbounded":
            status = _infeasible_or_unbounded(problem, limits, solver)
        seconds = time.process_time() - started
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
        )


def solve_apart(
    problem: Problem,
    guidance: Guidance,
    limits: Limits,
    seed: int,
    solver: str,
    statistics: bool = False,
) -> Run:
    """`solve` in a process of its own. A crash, a hang or a lack of memory gives an `error` run."""
    kind = solver_class(solver)
    limit = math.inf if limits.seconds is None else limits.seconds
    loading = problem.matrix.nnz * 1e-5
    patience = 1.2 * limit + GRACE + loading if limit < 1e6 else None
    started = cpu_seconds()
    try:
        return isolated(
            partial(solve, problem, guidance, limits, seed, solver, statistics), patience
        )
    except InputError:
        raise
    except Exception as error:  # the solvers raise nothing more specific
        fault = f"the solver {error}" if isinstance(error, CrashError) else str(error)
        seconds = cpu_seconds() - started
        return Run("error", None, None, 0, seconds, seed, solver, kind.version(), fault=fault)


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
    )


def _infeasible_or_unbounded(problem: Problem, limits: Limits, solver: str) -> Status:
    """Settle which it is: without an objective, a problem cannot be unbounded."""
    if not problem.cost.any():
        return "infeasible"
    feasibility = dataclasses.replace(problem, cost=np.zeros(problem.columns))
    outcomes: dict[Status, Status] = {"optimal": "unbounded", "infeasible": "infeasible"}
    status = solve(feasibility, limits=limits, solver=solver).status
    return outcomes.get(status, "infeasible_or_unbounded")
