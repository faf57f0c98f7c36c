"""Gurobi, through gurobipy (the `gurobi` extra)."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Cuts, Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import STRICT_TOLERANCE, Limits, Solver, Status
from mipguide.solvers.gurobi.export import of_goal

try:
    import gurobipy
    from gurobipy import GRB
except ModuleNotFoundError:
    raise SolverError("Gurobi needs the gurobipy package: pip install gurobipy") from None

STATUS: dict[int, Status] = {
    GRB.OPTIMAL: "optimal",
    GRB.INFEASIBLE: "infeasible",
    GRB.UNBOUNDED: "unbounded",
    GRB.INF_OR_UNBD: "infeasible_or_unbounded",
    GRB.TIME_LIMIT: "time_limit",
    GRB.INTERRUPTED: "time_limit",  # at `stop_at`
}
MEMORY = "SoftMemLimit", "NodefileStart", "NodefileDir"
"""With the licence, all that is taken from a gurobi.env in the working folder."""


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except gurobipy.GurobiError as error:
        if error.errno == GRB.Error.OUT_OF_MEMORY:
            raise MemoryError from None
        cause = {
            GRB.Error.NO_LICENSE: "has no valid licence (missing or expired)",
            GRB.Error.SIZE_LIMIT_EXCEEDED: "has a licence that is too small for this model",
        }.get(error.errno, "failed")
        raise SolverError(f"Gurobi {cause}; scip needs none. Gurobi says: {error}") from None


class Gurobi(Solver):
    """A problem in a Gurobi model with an environment of its own."""

    @explained()
    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        self.env = gurobipy.Env(params={"OutputFlag": 0})
        self.model = model = gurobipy.Model(env=self.env)
        kept = {name: getattr(model.Params, name) for name in MEMORY}
        model.resetParams()
        for name, value in {"OutputFlag": 0, "Seed": seed, **kept}.items():
            model.setParam(name, value)
        if limits.seconds is not None:
            self.limit(limits.seconds)
        kinds = problem.kinds
        self.x = model.addMVar(problem.columns, problem.lower, problem.upper, problem.cost, kinds)
        model.ModelSense = GRB.MAXIMIZE if problem.maximise else GRB.MINIMIZE
        model.ObjCon = problem.offset
        for sense, matrix, sides in problem.one_sided_rows():
            model.addMConstr(matrix, self.x, sense, sides)
        if problem.disjunctions:
            self._add_disjunctions()
        model.update()

    def _add_disjunctions(self) -> None:
        model, variables, (sets, indicators, semi) = (
            self.model,
            self.x.tolist(),
            self.problem.disjunctions,
        )
        for order, columns in sets:
            model.addSOS(order, [variables[column] for column in columns])
        for own in indicators:
            terms = gurobipy.LinExpr(own.coefficients, [variables[j] for j in own.columns])
            for sense, side in ((">", own.lower), ("<", own.upper)):
                if np.isfinite(side):
                    model.addGenConstrIndicator(
                        variables[own.switch], own.value, terms, sense, side
                    )
        for column, lower, upper in semi:
            variable = variables[column]
            variable.VType = GRB.SEMIINT if self.problem.integer[column] else GRB.SEMICONT
            variable.LB, variable.UB = lower, upper

    def limit(self, seconds: float) -> None:
        self.model.Params.TimeLimit = seconds

    def tighten(self) -> None:
        self.model.Params.IntFeasTol = self.model.Params.FeasibilityTol = STRICT_TOLERANCE
        self.model.Params.IntegralityFocus = 1

    def start_from(self, x: Floats) -> None:
        self.x.Start = x

    def pursue(self, goal: Goal) -> None:
        self.goal, self.incumbents = goal, []
        for name, value in of_goal(goal).items():
            self.model.setParam(name, value)

    def __exit__(self, *_: object) -> None:
        self.model.dispose()
        self.env.dispose()

    @staticmethod
    def version() -> str:
        return ".".join(map(str, gurobipy.gurobi.version()))

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        self.x.BranchPriority = np.array([priorities.get(name, 0) for name in self.problem.names])

    def configure(self, name: str, value: Value) -> None:
        self.model.setParam(name, value)

    def add_cuts(self, cuts: Cuts) -> None:
        columns = [self.problem.position[name] for name in cuts.names]
        self.model.addMConstr(cuts.matrix, self.x[columns], "<", cuts.upper)

    @explained()
    def optimise(self) -> Status:
        def watch(model: gurobipy.Model, where: int) -> None:
            if where == GRB.Callback.MIPSOL:
                self.incumbents.append((self.goal.clock(), model.cbGet(GRB.Callback.MIPSOL_OBJ)))
            elif where != GRB.Callback.POLLING and self.goal.clock() >= self.stop_at:
                model.terminate()

        self.model.optimize(watch)
        if self.model.Status == GRB.INTERRUPTED and self.goal.clock() < self.stop_at:
            raise KeyboardInterrupt
        if self.model.Status == GRB.MEM_LIMIT:
            raise MemoryError
        return STATUS.get(self.model.Status, "error")

    def solution(self) -> Floats | None:
        return self.x.X if self.model.SolCount else None

    def bound(self) -> float:
        return getattr(self.model, "ObjBound", np.inf)

    def nodes(self) -> int:
        return int(self.model.NodeCount)


SOLVER = Gurobi
