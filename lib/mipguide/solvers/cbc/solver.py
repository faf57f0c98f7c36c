"""CBC, through CyLP. It takes no priorities, and has no seed: a seed permutes the columns."""

from importlib.metadata import version

import numpy as np
from cylp.cy import CyClpSimplex, CyCoinPackedMatrix

from mipguide.goal import Goal
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import STRICT_TOLERANCE, Limits, Solver, Status
from mipguide.solvers.relaxation import Relaxation

STATUS: dict[str, Status] = {
    "solution": "optimal",
    "stopped on gap": "optimal",
    # CBC also calls some unbounded problems infeasible.
    "relaxation infeasible": "infeasible_or_unbounded",
    "problem proven infeasible": "infeasible_or_unbounded",
    "linear relaxation unbounded": "infeasible_or_unbounded",
    "stopped on time": "time_limit",
}


class Cbc(Solver):
    """A problem in a CBC model, as a minimisation."""

    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        columns = problem.columns
        self.order = (
            np.random.default_rng(seed).permutation(columns) if seed else np.arange(columns)
        )
        entries = problem.matrix[:, self.order].tocoo()
        # CyLP infers the shape from the entries, so the last row and column need one.
        rows = max(problem.rows, 1)
        matrix = CyCoinPackedMatrix(
            True,
            np.append(entries.row, rows - 1).astype(np.int32),
            np.append(entries.col, columns - 1).astype(np.int32),
            np.append(entries.data, 0.0),
        )
        self.lp = lp = CyClpSimplex()
        lp.logLevel = 0
        lp.loadProblem(
            matrix,
            problem.lower[self.order],
            problem.upper[self.order],
            problem.sign * problem.cost[self.order],
            np.append(problem.row_lower, -np.inf)[:rows],
            np.append(problem.row_upper, np.inf)[:rows],
        )
        lp.copyInIntegerInformation(problem.integer[self.order].astype(np.uint8))
        lp.objectiveOffset = -problem.sign * problem.offset
        self.model = lp.getCbcModel()
        self.model.logLevel = 0
        self.model.numberThreads = 0
        if limits.seconds is not None:
            self.limit(limits.seconds)

    def limit(self, seconds: float) -> None:
        self.model.maximumSeconds = min(seconds, 1e12)

    def tighten(self) -> None:
        self.model.integerTolerance = STRICT_TOLERANCE

    def pursue(self, goal: Goal) -> None:
        self.goal, self.incumbents = goal, []
        # CBC divides by the larger of objective and bound.
        self.model.allowableFractionGap = goal.gap / (1 + goal.gap)

    def __exit__(self, *_: object) -> None:
        del self.model, self.lp

    @staticmethod
    def version() -> str:
        return f"via CyLP {version('cylp')}"

    def optimise(self) -> Status:
        self.model.solve()
        if self.model.status == "stopped on user event":  # CBC swallows Ctrl-C
            raise KeyboardInterrupt
        return STATUS.get(self.model.status, "error")

    def solution(self) -> Floats | None:
        if abs(self.model.objectiveValue) >= 1e50:
            return None
        x = np.empty(self.problem.columns)
        x[self.order] = self.model.primalColumnSolution
        if self.problem.violation(x) < 1e-6:
            return x
        # After some presolves CyLP has the right integers but stale continuous values.
        whole = {j: (round(x[j]),) * 2 for j in np.flatnonzero(self.problem.integer).tolist()}
        relaxation = Relaxation(self.problem)
        return relaxation.point() if np.isfinite(relaxation.solve(whole)) else x

    def bound(self) -> float:
        return self.problem.sign * self.model.bestPossibleObjValue

    def nodes(self) -> int:
        return self.model.nodeCount


SOLVER = Cbc
