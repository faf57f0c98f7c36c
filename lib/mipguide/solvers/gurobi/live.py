"""A user's own gurobipy model, which takes guidance wherever they have not chosen otherwise."""

from collections.abc import Mapping

import gurobipy
import numpy as np
from gurobipy import GRB
from scipy.sparse import csr_array

from mipguide.guidance import Value
from mipguide.problem import Problem
from mipguide.solvers.gurobi.solver import Gurobi, explained


class Live(Gurobi):
    """Its `problem` has the plain linear rows only, so it may be a relaxation of the model."""

    @explained()
    def __init__(self, model: gurobipy.Model) -> None:
        model.update()
        self.model, self.x = model, gurobipy.MVar.fromlist(model.getVars())
        rows = model.getConstrs()
        senses, sides = (np.array(model.getAttr(name, rows)) for name in ("Sense", "RHS"))
        kinds = self.x.VType
        binary, may_be_zero = kinds == GRB.BINARY, np.isin(kinds, [GRB.SEMICONT, GRB.SEMIINT])
        lower = np.where(may_be_zero, np.minimum(self.x.LB, 0), self.x.LB)
        upper = np.where(may_be_zero, np.maximum(self.x.UB, 0), self.x.UB)
        self.problem = Problem(
            cost=self.x.Obj,
            matrix=csr_array(model.getA() if rows else (0, len(kinds)), dtype=float),
            row_lower=np.where(senses == "<", -np.inf, sides),
            row_upper=np.where(senses == ">", np.inf, sides),
            lower=np.where(binary, np.maximum(lower, 0), lower),
            upper=np.where(binary, np.minimum(upper, 1), upper),
            integer=np.isin(kinds, [GRB.BINARY, GRB.INTEGER, GRB.SEMIINT]),
            names=tuple(map(str, range(len(kinds)))),  # theirs need not be unique
            maximise=model.ModelSense == GRB.MAXIMIZE,
        )

    def configure(self, name: str, value: Value) -> None:
        _, _, current, *_, default = self.model.getParamInfo(name)
        if current == default:
            super().configure(name, value)

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        if not self.x.BranchPriority.any():
            super().prioritise(priorities)
