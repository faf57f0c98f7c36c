"""A user's own PySCIPOpt model, which takes guidance wherever they have not chosen otherwise."""

import ctypes
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pyscipopt
from scipy.sparse import csr_array

from mipguide.errors import SolverError
from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers.live import unique_names, with_infinities
from mipguide.solvers.scip.loading import LIBRARY
from mipguide.solvers.scip.solver import Scip

MODEL = pyscipopt.Model


def _getter(name: str, kind: type) -> Any:
    """A function of a variable's pointer that PySCIPOpt does not wrap."""
    return ctypes.PYFUNCTYPE(kind, ctypes.c_void_p)((name, LIBRARY))


_priority = _getter("SCIPvarGetBranchPriority", ctypes.c_int)
_negation = _getter("SCIPvarGetNegationVar", ctypes.c_void_p)
_negation_constant = _getter("SCIPvarGetNegationConstant", ctypes.c_double)


class Live(Scip):
    """A `LiveModel`."""

    def __init__(self, model: pyscipopt.Model) -> None:
        if model.getStage() != pyscipopt.SCIP_STAGE.PROBLEM:
            raise SolverError("apply a policy before the solve, or after model.freeTransform()")
        self.model, self.variables = model, model.getVars()
        rows = [
            row
            for row in model.getConss()
            if row.isLinear() and row.isChecked() and not row.isModifiable()
        ]
        floats = partial(with_infinities, infinity=model.infinity())
        matrix, constants = _matrix(model, rows, self.variables)
        self.problem = Problem(
            cost=floats([variable.getObj() for variable in self.variables]),
            matrix=matrix,
            row_lower=floats([model.getLhs(row) for row in rows]) - constants,
            row_upper=floats([model.getRhs(row) for row in rows]) - constants,
            lower=floats([variable.getLbOriginal() for variable in self.variables]),
            upper=floats([variable.getUbOriginal() for variable in self.variables]),
            integer=np.array([v.vtype() in ("BINARY", "INTEGER") for v in self.variables], bool),
            names=unique_names([v.name for v in self.variables], len(self.variables)),
            maximise=model.getObjectiveSense() == "maximize",
        )

    def time_limit(self) -> float:
        return self.model.getParam("limits/time")

    def why_no_cuts(self) -> str:
        return ""

    def configure(self, name: str, value: Value) -> None:
        if name in _defaults() and self.model.getParam(name) == _defaults()[name]:
            super().configure(name, value)

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        if not any(_priority(variable.ptr()) for variable in self.variables):
            super().prioritise(priorities)


def _matrix(
    model: pyscipopt.Model, rows: Sequence[Any], variables: Sequence[Any]
) -> tuple[csr_array, Floats]:
    """Also gives each row's constant: a negated variable is a constant less its original.

    Repeated coefficients are kept, and so add up.
    """
    column = {variable.ptr(): j for j, variable in enumerate(variables)}
    values, columns, ends, constants = [], [], [0], np.zeros(len(rows))
    for number, row in enumerate(rows):
        for variable, value in zip(model.getConsVars(row), model.getConsVals(row), strict=True):
            if (pointer := variable.ptr()) not in column:
                constants[number] += value * _negation_constant(pointer)
                pointer, value = _negation(pointer), -value
            values.append(value)
            columns.append(column[pointer])
        ends.append(len(values))
    return csr_array((values, columns, ends), (len(rows), len(variables)), float), constants


@cache
def _defaults() -> dict[str, Value]:
    return pyscipopt.Model().getParams()
