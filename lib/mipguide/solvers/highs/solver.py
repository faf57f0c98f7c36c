"""HiGHS, through highspy. It takes no priorities, and takes cuts only as rows."""

from collections.abc import Callable
from typing import Any

import highspy
import numpy as np
from highspy import HighsModelStatus

from mipguide.goal import Goal
from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import Limits, Profile, Solver, Status
from mipguide.solvers.highs.profile import profile

STATUS: dict[HighsModelStatus, Status] = {
    HighsModelStatus.kOptimal: "optimal",
    HighsModelStatus.kInfeasible: "infeasible",
    HighsModelStatus.kUnbounded: "infeasible_or_unbounded",
    HighsModelStatus.kUnboundedOrInfeasible: "infeasible_or_unbounded",
    HighsModelStatus.kTimeLimit: "time_limit",
}


class Highs(Solver):
    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        self.model = model = highspy.Highs()
        model.silent()
        model.setOptionValue("random_seed", seed)
        if limits.seconds is not None:
            model.setOptionValue("time_limit", float(limits.seconds))
        matrix = problem.matrix
        model.passModel(
            *(problem.columns, problem.rows, matrix.nnz, int(highspy.MatrixFormat.kRowwise)),
            *(int(problem.sign), problem.offset, problem.cost, problem.lower, problem.upper),
            *(problem.row_lower, problem.row_upper, matrix.indptr, matrix.indices, matrix.data),
            problem.integer.astype(np.int32),
        )

    def pursue(self, goal: Goal) -> None:
        self.goal, self.incumbents = goal, []
        self.model.setOptionValue("mip_rel_gap", goal.gap)
        self.model.setOptionValue("threads", goal.threads)
        if goal.threads > 1:
            self.model.setOptionValue("parallel", "on")

        def on_incumbent(event: Any) -> None:
            self.incumbents.append((goal.clock(), event.data_out.objective_function_value))

        self.model.cbMipImprovingSolution.subscribe(on_incumbent)

    def __exit__(self, *_: object) -> None:
        self.model.clear()

    @staticmethod
    def version() -> str:
        parts = "MAJOR", "MINOR", "PATCH"
        return ".".join(str(getattr(highspy, f"HIGHS_VERSION_{part}")) for part in parts)

    def configure(self, name: str, value: Value) -> None:
        self.model.setOptionValue(name, value)

    def profiler(self) -> Callable[[], Profile]:
        log: list[str] = []
        self.model.setOptionValue("log_to_console", False)
        self.model.setOptionValue("output_flag", True)
        self.model.cbLogging.subscribe(lambda event: log.append(event.message))
        return lambda: profile("".join(log))

    def optimise(self) -> Status:
        self.model.run()
        return STATUS.get(self.model.getModelStatus(), "error")

    def solution(self) -> Floats | None:
        feasible = self.model.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
        return np.array(self.model.getSolution().col_value) if feasible else None

    def bound(self) -> float:
        if self.problem.integer.any():
            return self.model.getInfo().mip_dual_bound
        solved = self.model.getModelStatus() == HighsModelStatus.kOptimal
        return self.model.getObjectiveValue() if solved else np.inf

    def nodes(self) -> int:
        return max(self.model.getInfo().mip_node_count, 0)


SOLVER = Highs
