"""HiGHS, through highspy. It takes no priorities, and takes cuts only as rows."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

import highspy
import numpy as np
from highspy import HighsModelStatus

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import STRICT_TOLERANCE, Limits, Profile, Solver, Status
from mipguide.solvers.branches import stated_bounds
from mipguide.solvers.held_rows import slack, worth_holding
from mipguide.solvers.highs.export import of_goal
from mipguide.solvers.highs.profile import profile

STATUS: dict[HighsModelStatus, Status] = {
    HighsModelStatus.kOptimal: "optimal",
    HighsModelStatus.kInfeasible: "infeasible",
    HighsModelStatus.kUnbounded: "infeasible_or_unbounded",
    HighsModelStatus.kUnboundedOrInfeasible: "infeasible_or_unbounded",
    HighsModelStatus.kTimeLimit: "time_limit",
    HighsModelStatus.kObjectiveTarget: "time_limit",
}
SEMI = int(highspy.HighsVarType.kSemiContinuous)
"""One more is semi-integer."""
GLANCE = 0.05
"""Seconds between looks at the clock while HiGHS runs."""


class Highs(Solver):
    """A problem in a HiGHS model."""

    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        self.model = model = highspy.Highs()
        model.silent()
        model.setOptionValue("random_seed", seed)
        model.setOptionValue("threads", 1)
        if limits.seconds is not None:
            self.limit(limits.seconds)
        matrix, kinds = problem.matrix, problem.integer.astype(np.int32)
        kinds[[semi.column for semi in problem.disjunctions.semi]] += SEMI
        status = model.passModel(
            *(problem.columns, problem.rows, matrix.nnz, int(highspy.MatrixFormat.kRowwise)),
            *(int(problem.sign), problem.offset, problem.cost, *stated_bounds(problem)),
            *(problem.row_lower, problem.row_upper, matrix.indptr, matrix.indices, matrix.data),
            kinds,
        )
        if status == highspy.HighsStatus.kError:
            raise SolverError(
                "HiGHS takes no coefficient of 1e15 or more, and no side or bound that only "
                "an infinite value meets; try scip"
            )
        self.held = np.zeros(problem.rows, bool)
        self.running: Future[object] | None = None

    def limit(self, seconds: float) -> None:
        self.model.setOptionValue("time_limit", float(seconds))

    def tighten(self) -> None:
        for name in ("mip_feasibility_tolerance", "primal_feasibility_tolerance"):
            self.model.setOptionValue(name, STRICT_TOLERANCE)

    def start_from(self, x: Floats) -> None:
        self.model.setSolution(len(x), np.arange(len(x), dtype=np.int32), x)

    def settle_for(self, objective: float) -> None:
        self.model.setOptionValue("objective_target", objective)

    def hold_back_rows(self) -> None:
        self.held = worth_holding(self.problem)
        self.model.deleteRows(self.held.sum(), np.flatnonzero(self.held))

    def _add_violated_rows(self) -> bool:
        """Of those held back: all of them, if there is no optimum without."""
        problem, rows, status = self.problem, self.held, STATUS.get(self.model.getModelStatus())
        if not rows.any() or status in ("time_limit", "infeasible"):
            return False
        if status == "optimal":
            rows = rows & (slack(problem, np.array(self.model.getSolution().col_value)) < 0)
        matrix, self.held = problem.matrix[rows], self.held & ~rows
        entries = matrix.nnz, matrix.indptr, matrix.indices, matrix.data
        self.model.addRows(rows.sum(), problem.row_lower[rows], problem.row_upper[rows], *entries)
        return bool(rows.any())

    def pursue(self, goal: Goal) -> None:
        self.goal, self.incumbents = goal, []
        for name, value in of_goal(goal).items():
            self.model.setOptionValue(name, value)

        def on_incumbent(event: Any) -> None:
            self.incumbents.append((goal.clock(), event.data_out.objective_function_value))

        self.model.cbMipImprovingSolution.subscribe(on_incumbent)

    def __exit__(self, *_: object) -> None:
        if self.running is None or self.running.done():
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
        self.model.setOptionValue("mip_min_logging_interval", GLANCE * 4)
        self.model.cbMipLogging.subscribe(
            lambda event: self.note_bound(event.data_out.mip_dual_bound)
        )
        return lambda: profile("".join(log))

    def optimise(self) -> Status:
        """On a new thread, which leaves this one free to see Ctrl-C.

        HiGHS also keeps a pool of workers for each calling thread. An earlier solve's would be of
        the wrong size, or gone since a fork.
        """
        self.running = running = Future[object]()

        def run() -> None:
            try:
                self.model.run()
                while self._add_violated_rows():
                    self.model.run()
                running.set_result(None)
            except Exception as error:
                running.set_exception(error)

        thread = Thread(target=run, daemon=True)
        thread.start()
        try:
            while not wait([running], GLANCE).done:
                if self.goal.clock() >= self.stop_at:
                    self.limit(0)  # it reads its limit as it goes; a callback would slow each node
        except KeyboardInterrupt:
            self.limit(0)
            thread.join(1)
            raise
        thread.join()
        running.result()
        if self.model.getModelStatus() == HighsModelStatus.kMemoryLimit:
            raise MemoryError
        return STATUS.get(self.model.getModelStatus(), "error")

    def solution(self) -> Floats | None:
        feasible = self.model.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
        return np.array(self.model.getSolution().col_value) if feasible else None

    def reduced_costs(self) -> Floats | None:
        solution = self.model.getSolution()
        return np.array(solution.col_dual) if solution.dual_valid else None

    def bound(self) -> float:
        if self.problem.integer.any() or self.problem.disjunctions:
            return self.model.getInfo().mip_dual_bound
        solved = self.model.getModelStatus() == HighsModelStatus.kOptimal
        return self.model.getObjectiveValue() if solved else np.inf

    def nodes(self) -> int:
        return max(self.model.getInfo().mip_node_count, 0)


SOLVER = Highs
