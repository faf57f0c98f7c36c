"""One interface to SCIP, Gurobi and CBC. Each library is imported only when it is used."""

import dataclasses
import importlib
import time

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.errors import SolverError
from mipguide.guidance import Cuts, Guidance
from mipguide.problem import Problem
from mipguide.settings import unknown
from mipguide.solvers.base import Limits, Run, Solver, Status

__all__ = ["SOLVERS", "Limits", "Run", "Solver", "solve", "solver_class"]

SOLVERS = {"scip": "Scip", "gurobi": "Gurobi", "cbc": "Cbc"}
# Ten times the solvers' own tolerances, which apply to their scaled and presolved models.
FEASIBILITY_TOLERANCE = 1e-4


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
    kind = solver_class(solver)
    loaded = problem if kind.drops_cuts else with_cuts(problem, guidance.cuts)
    with kind(loaded, limits, seed) as model:
        branching = model.record_branching() if statistics else None
        started = time.process_time()
        if guidance.priorities:
            model.prioritise(guidance.priorities)
        if guidance.cuts and kind.drops_cuts:
            model.add_cuts(guidance.cuts)
        if not (guidance.root_separation and guidance.tree_separation):
            model.limit_separation(guidance.root_separation, guidance.tree_separation)
        status = model.optimise()
        if status == "infeasible_or_unbounded":
            status = _infeasible_or_unbounded(problem, limits, solver)
        seconds = time.process_time() - started
        has_optimum = status in ("optimal", "time_limit")
        solution = model.solution() if has_optimum else None
        bound = model.bound() if has_optimum else np.inf
        if solution is not None and problem.violation(solution) > FEASIBILITY_TOLERANCE:
            status, solution = "error", None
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
    )


def _infeasible_or_unbounded(problem: Problem, limits: Limits, solver: str) -> Status:
    """Settle which it is: without an objective, a problem cannot be unbounded."""
    if not problem.cost.any():
        return "infeasible"
    feasibility = dataclasses.replace(problem, cost=np.zeros(problem.columns))
    outcomes: dict[Status, Status] = {"optimal": "unbounded", "infeasible": "infeasible"}
    status = solve(feasibility, limits=limits, solver=solver).status
    return outcomes.get(status, "infeasible_or_unbounded")
