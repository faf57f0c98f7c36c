"""A problem's variables and rows, put into a PySCIPOpt model."""

from itertools import pairwise

import pyscipopt
from scipy.sparse import csr_array

from mipguide.problem import Floats, Problem


def load(model: pyscipopt.Model, problem: Problem) -> list[pyscipopt.Variable]:
    """Gives the variables, in the problem's column order."""

    def finite(values: Floats) -> list[float]:
        return values.clip(-model.infinity(), model.infinity()).tolist()

    bounds = finite(problem.lower), finite(problem.upper)
    variables = [
        model.addVar(*column)
        for column in zip(problem.names, problem.kinds, *bounds, problem.cost.tolist(), strict=True)
    ]
    if problem.maximise:
        model.setMaximize()
    model.addObjoffset(problem.offset)

    # dynamic=True is what SCIP's own file readers set.
    sides = finite(problem.row_lower), finite(problem.row_upper)
    add_rows(model, problem.matrix, variables, *sides, dynamic=True)
    return variables


def add_rows(
    model: pyscipopt.Model,
    matrix: csr_array,
    variables: list,
    lowers: list,
    uppers: list,
    **flags: bool,
) -> None:
    """Coefficient by coefficient, which is several times faster than through expressions."""
    entries = [variables[column] for column in matrix.indices.tolist()]
    values = matrix.data.tolist()
    spans = pairwise(matrix.indptr.tolist())
    for (start, end), lower, upper in zip(spans, lowers, uppers, strict=True):
        row = model.addCons(pyscipopt.ExprCons(pyscipopt.Expr(), lower, upper), **flags)
        for entry in range(start, end):
            model.addConsCoeff(row, entries[entry], values[entry])
