"""A user's own PySCIPOpt model, which takes guidance wherever they have not chosen otherwise."""

import ctypes
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np
import pyscipopt
from scipy.sparse import csr_array

from mipguide.errors import SolverError
from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.scip.solver import Scip


class Live(Scip):
    """Its `problem` has the plain linear rows only, so it may be a relaxation of the model."""

    # Checked like any row, so that they stay safe whatever parameters the user sets later.
    cut: ClassVar[dict[str, bool]] = {"dynamic": True, "removable": True}

    def __init__(self, model: pyscipopt.Model) -> None:
        if model.getStage() != pyscipopt.SCIP_STAGE.PROBLEM:
            raise SolverError("apply a policy before the solve, or after model.freeTransform()")
        self.model, self.variables = model, model.getVars()
        rows = [
            row
            for row in model.getConss()
            if row.isLinear() and row.isChecked() and not row.isModifiable()
        ]

        def floats(values: list[float]) -> Floats:
            array = np.array(values, dtype=float)
            return np.where(np.abs(array) < model.infinity(), array, np.copysign(np.inf, array))

        self.problem = Problem(
            cost=floats([variable.getObj() for variable in self.variables]),
            matrix=_matrix(model, rows, self.variables),
            row_lower=floats([model.getLhs(row) for row in rows]),
            row_upper=floats([model.getRhs(row) for row in rows]),
            lower=floats([variable.getLbOriginal() for variable in self.variables]),
            upper=floats([variable.getUbOriginal() for variable in self.variables]),
            integer=np.array([v.vtype() in ("BINARY", "INTEGER") for v in self.variables], bool),
            names=tuple(map(str, range(len(self.variables)))),  # theirs need not be unique
            maximise=model.getObjectiveSense() == "maximize",
        )

    def configure(self, name: str, value: Value) -> None:
        if name in _defaults() and self.model.getParam(name) == _defaults()[name]:
            super().configure(name, value)

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        priority_of = ctypes.CDLL(pyscipopt.scip.__file__).SCIPvarGetBranchPriority  # not wrapped
        if not any(priority_of(ctypes.c_void_p(variable.ptr())) for variable in self.variables):
            super().prioritise(priorities)


def _matrix(model: pyscipopt.Model, rows: Sequence[Any], variables: Sequence[Any]) -> csr_array:
    """Repeated coefficients are kept, and so add up."""
    column = {variable.ptr(): j for j, variable in enumerate(variables)}
    values, columns, ends = [], [], [0]
    for row in rows:
        values += model.getConsVals(row)
        columns += [column[variable.ptr()] for variable in model.getConsVars(row)]
        ends.append(len(values))
    return csr_array((values, columns, ends), (len(rows), len(variables)), float)


@cache
def _defaults() -> dict[str, Value]:
    return pyscipopt.Model().getParams()
