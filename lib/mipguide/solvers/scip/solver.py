"""SCIP, through PySCIPOpt."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ClassVar

import numpy as np
import pyscipopt

from mipguide.goal import Goal
from mipguide.guidance import Cuts, Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import Branching, Limits, Profile, Solver, Status
from mipguide.solvers.scip import loading
from mipguide.solvers.scip.profile import profile

STATUS: dict[str, Status] = {
    "optimal": "optimal",
    "gaplimit": "optimal",
    "infeasible": "infeasible",
    "unbounded": "unbounded",
    "inforunbd": "infeasible_or_unbounded",
    "timelimit": "time_limit",
}


class Scip(Solver):
    cut: ClassVar[dict[str, bool]] = {
        "enforce": False,
        "check": False,
        "propagate": False,
        "dynamic": True,
        "removable": True,
    }

    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None:
        self.problem = problem
        self.model = model = pyscipopt.Model()
        model.hideOutput()
        model.setParam("randomization/randomseedshift", seed)
        if limits.seconds is not None:
            model.setParam("limits/time", min(limits.seconds, model.infinity()))
        self.variables = loading.load(model, problem)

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
        """Into the root LP, as rows that SCIP may drop again and need never check."""
        # This reduction in SCIP 10 counts unchecked rows among a variable's locks, and can then
        # cut off the optimum.
        self.model.setParam("constraints/linear/dualpresolving", False)
        variables = [self.variables[self.problem.position[name]] for name in cuts.names]
        loading.add_rows(
            self.model, cuts.matrix, variables, [None] * len(cuts), cuts.upper.tolist(), **self.cut
        )

    def limit_separation(self, root: bool, tree: bool) -> None:
        self.model.setParam("separating/maxroundsroot", -1 if root else 0)
        self.model.setParam("separating/maxrounds", -1 if tree else 0)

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
        return lambda: profile(self.model)

    def optimise(self) -> Status:
        self.model.optimize()
        status = self.model.getStatus()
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
