"""`SolverFactory("mipguide")`. Importing mipguide is enough to register it."""

import math
from typing import TYPE_CHECKING, Any, Self

from pyomo.common.collections import Bunch
from pyomo.core.expr.symbol_map import SymbolMap
from pyomo.opt import (
    Solution,
    SolutionStatus,
    SolverFactory,
    SolverResults,
    SolverStatus,
    TerminationCondition,
)

from mipguide.errors import InputError, unknown
from mipguide.version import __version__

if TYPE_CHECKING:
    from mipguide.api.solving import Result

OPTIONS = ["policy", "solver", "seed", "time_limit", "gap", "threads", "start", "record"]
"""Those of `mipguide.solve`."""
ALIASES = {"timelimit": "time_limit", "mip_rel_gap": "gap", "mipgap": "gap"}
"""What users of other solvers have in their code."""
IGNORED = {"tee", "warmstart", "keepfiles", "symbolic_solver_labels", "solver_io", "report_timing"}
"""Pyomo's own, which change no answer."""
ENDINGS = {
    "optimal": (SolverStatus.ok, TerminationCondition.optimal),
    "time_limit": (SolverStatus.aborted, TerminationCondition.maxTimeLimit),
    "infeasible": (SolverStatus.warning, TerminationCondition.infeasible),
    "unbounded": (SolverStatus.warning, TerminationCondition.unbounded),
    "infeasible_or_unbounded": (SolverStatus.warning, TerminationCondition.infeasibleOrUnbounded),
    "error": (SolverStatus.error, TerminationCondition.error),
}


@SolverFactory.register("mipguide", doc="SCIP or HiGHS, guided by a policy")
class PyomoSolver:
    """Options may be given to the factory, set in `options`, or given to `solve`."""

    name = "mipguide"

    def __init__(self, **options: Any) -> None:
        self.options = Bunch(**options.pop("options", {}), **options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def available(self, exception_flag: bool = True) -> bool:
        return True

    def license_is_valid(self) -> bool:
        return True

    def warm_start_capable(self) -> bool:
        return True

    def version(self) -> tuple[int, ...]:
        return tuple(int(part) for part in __version__.split(".") if part.isdigit())

    def set_options(self, text: str) -> None:
        """Pyomo passes on a `solver` in this way, as "solver=highs"."""
        self.options.update(dict(pair.split("=", 1) for pair in text.split()))

    def solve(self, model: Any, load_solutions: bool = True, **options: Any) -> SolverResults:
        from mipguide.adapters.pyomo import Pyomo
        from mipguide.api.solving import solve

        given = {**self.options, **(options.pop("options", None) or {}), **options}
        given = {ALIASES.get(name, name): given[name] for name in given if name not in IGNORED}
        for name in given.keys() - OPTIONS:
            raise InputError(unknown("option", name, OPTIONS))
        adapter = Pyomo(model, loads=load_solutions)
        result = solve(adapter, **given)
        results = _results(result, adapter.problem.maximise)
        if result.values is not None and not load_solutions:
            # What `model.solutions.load_from(results)` reads.
            solution, results._smap = Solution(), SymbolMap()
            solution.status = (
                SolutionStatus.optimal if result.status == "optimal" else SolutionStatus.feasible
            )
            for variable, (name, value) in zip(
                adapter.variables, result.values.items(), strict=True
            ):
                results._smap.addSymbol(variable, name)
                solution.variable[name] = {"Value": value}
            results.solution.insert(solution)
        return results


def _results(result: "Result", maximise: bool) -> SolverResults:
    results, worst = SolverResults(), -math.inf if maximise else math.inf
    solver, problem = results.solver, results.problem
    solver.name, solver.message = f"mipguide ({result.solver})", result.reason
    solver.status, solver.termination_condition = ENDINGS[result.status]
    solver.time = result.seconds + result.overhead_seconds
    objective = worst if result.objective is None else result.objective
    bound = -worst if result.bound is None else result.bound
    problem.name, problem.sense = result.instance, "maximize" if maximise else "minimize"
    problem.lower_bound, problem.upper_bound = (
        (objective, bound) if maximise else (bound, objective)
    )
    return results
