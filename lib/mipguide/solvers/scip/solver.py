"""SCIP, through PySCIPOpt."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
import pyscipopt

from mipguide.goal import Goal
from mipguide.guidance import Cuts, Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import STRICT_TOLERANCE, Branching, Limits, Profile, Solver, Status
from mipguide.solvers.scip import loading
from mipguide.solvers.scip.profile import profile

STATUS: dict[str, Status] = {
    "optimal": "optimal",
    "gaplimit": "optimal",
    "infeasible": "infeasible",
    "unbounded": "unbounded",
    "inforunbd": "infeasible_or_unbounded",
    "timelimit": "time_limit",
    "primallimit": "time_limit",
}


class Scip(Solver):
    """A problem in a SCIP model."""

    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        self.model = model = pyscipopt.Model()
        model.hideOutput()
        model.setParam("randomization/randomseedshift", seed)
        if limits.seconds is not None:
            self.limit(limits.seconds)
        self.variables = loading.load(model, problem)

    def limit(self, seconds: float) -> None:
        self.model.setParam("limits/time", min(seconds, self.model.infinity()))

    def tighten(self) -> None:
        self.model.setParam("numerics/feastol", STRICT_TOLERANCE)

    def start_from(self, x: Floats) -> None:
        solution = self.model.createSol()
        for variable, value in zip(self.variables, x.tolist(), strict=True):
            solution[variable] = value
        self.model.addSol(solution)

    def settle_for(self, objective: float) -> None:
        self.model.setParam("limits/primal", objective)

    def pursue(self, goal: Goal) -> None:
        self.goal, self.incumbents = goal, []

        def on_incumbent(model: pyscipopt.Model, _event: object) -> None:
            objective = model.getSolObjVal(model.getBestSol())
            self.incumbents.append((goal.clock(), objective))
            # SCIP's own relative gap divides by the smaller of objective and bound.
            model.setParam("limits/absgap", goal.gap * abs(objective))

        self.model.attachEventHandlerCallback(on_incumbent, [pyscipopt.SCIP_EVENTTYPE.BESTSOLFOUND])

    def __exit__(self, *_: object) -> None:
        self.model.freeProb()

    @staticmethod
    def version() -> str:
        model = pyscipopt.Model(defaultPlugins=False)
        return f"{model.getMajorVersion()}.{model.getMinorVersion()}.{model.getTechVersion()}"

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        for name, priority in priorities.items():
            self.model.chgVarBranchPriority(self.variables[self.problem.position[name]], priority)

    def configure(self, name: str, value: Value) -> None:
        with suppress(LookupError):
            self.model.setParam(name, value)

    def add_cuts(self, cuts: Cuts) -> None:
        """As rows that may leave the LP. Unchecked ones mislead SCIP's dual reductions."""
        variables = [self.variables[self.problem.position[name]] for name in cuts.names]
        sides = [None] * len(cuts), cuts.upper.tolist()
        loading.add_rows(self.model, cuts.matrix, variables, *sides, dynamic=True, removable=True)

    def record_branching(self) -> Branching:
        branching: Branching = []

        def on_branch(model: pyscipopt.Model, _event: object) -> None:
            if changes := model.getChildren()[0].getParentBranchings():
                # Presolve names its copy of x "t_x"; variables that it invents have no column.
                column = self.problem.position.get(changes[0][0].name.removeprefix("t_"))
                if column is not None:
                    branching.append((column, model.getDepth()))

        self.model.attachEventHandlerCallback(on_branch, [pyscipopt.SCIP_EVENTTYPE.NODEBRANCHED])
        return branching

    def profiler(self) -> Callable[[], Profile]:
        self.model.attachEventHandlerCallback(
            lambda model, _event: self.note_bound(model.getDualbound()),
            [pyscipopt.SCIP_EVENTTYPE.DUALBOUNDIMPROVED],
            name="bounds",
        )
        return lambda: profile(self.model)

    def optimise(self) -> Status:
        model, limit = self.model, self.model.getParam("limits/time")
        # SCIP's limit is in wall time, so on a busy machine it takes several calls to `stop_at`.
        while True:
            pause = model.getSolvingTime() + max(self.stop_at - self.goal.clock(), 0) + 0.01
            self.limit(min(limit, pause))
            try:
                model.optimize()
            except MemoryError:
                raise
            except Exception:  # such as an LP that it cannot solve; there is nothing more specific
                return "error"
            status = model.getStatus()
            if status != "timelimit" or limit <= pause or self.goal.clock() >= self.stop_at:
                break
        if status == "userinterrupt":  # SCIP swallows Ctrl-C
            raise KeyboardInterrupt
        return STATUS.get(status, "error")

    def solution(self) -> Floats | None:
        if not self.model.getNSols():
            return None
        best = self.model.getBestSol()
        return np.array([best[variable] for variable in self.variables])

    def bound(self) -> float:
        return self.model.getDualbound()

    def nodes(self) -> int:
        return self.model.getNTotalNodes()


SOLVER = Scip
