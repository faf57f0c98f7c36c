"""A user's own gurobipy model, which takes guidance wherever they have not chosen otherwise."""

from collections.abc import Mapping

import gurobipy
import numpy as np
from gurobipy import GRB
from scipy.sparse import csr_array

from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.gurobi.solver import Gurobi, explained
from mipguide.solvers.live import reaching_zero, unique_names, with_infinities

MODEL = gurobipy.Model
USER_CUT = -1
"""The attribute `Lazy` of a row that Gurobi need not enforce."""


class Live(Gurobi):
    """A `LiveModel`."""

    @explained()
    def __init__(self, model: gurobipy.Model) -> None:
        model.update()
        variables = model.getVars()
        self.model, self.x = model, gurobipy.MVar.fromlist(variables)
        rows = model.getConstrs()
        enforced = np.flatnonzero(np.array(model.getAttr("Lazy", rows)) != USER_CUT)
        senses = np.array(model.getAttr("Sense", rows), dtype=str)[enforced]
        sides = with_infinities(model.getAttr("RHS", rows))[enforced]
        kinds = np.array(model.getAttr("VType", variables), dtype=str)
        binary, semi = kinds == GRB.BINARY, np.isin(kinds, [GRB.SEMICONT, GRB.SEMIINT])
        lower, upper = reaching_zero(with_infinities(self.x.LB), with_infinities(self.x.UB), semi)
        self.problem = Problem(
            cost=self.x.Obj,
            matrix=csr_array(model.getA() if rows else (0, len(kinds)), dtype=float)[enforced],
            row_lower=np.where(senses == "<", -np.inf, sides),
            row_upper=np.where(senses == ">", np.inf, sides),
            lower=np.where(binary, np.maximum(lower, 0), lower),
            upper=np.where(binary, np.minimum(upper, 1), upper),
            integer=np.isin(kinds, [GRB.BINARY, GRB.INTEGER, GRB.SEMIINT]),
            names=unique_names(model.getAttr("VarName", variables), len(kinds)),
            maximise=model.ModelSense == GRB.MAXIMIZE,
        )

    def time_limit(self) -> float:
        return self.model.Params.TimeLimit

    def why_no_cuts(self) -> str:
        """Several objectives, or a pool of solutions, do no harm: cuts keep every solution."""
        scenarios = self.model.NumScenarios
        return "the model's scenarios may loosen the rows that they rest on" if scenarios else ""

    def start_from(self, x: Floats) -> None:
        model, current = self.model, self.model.Params.StartNumber
        model.NumStart, model.Params.StartNumber = model.NumStart + 1, model.NumStart
        super().start_from(x)
        model.update()
        model.Params.StartNumber = current

    def configure(self, name: str, value: Value) -> None:
        if not (known := self.model.getParamInfo(name)):
            return
        _, _, current, *_, default = known
        if current == default:
            super().configure(name, value)

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        if not self.x.BranchPriority.any():
            super().prioritise(priorities)
