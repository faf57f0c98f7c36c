"""A problem's variables and rows, put into a PySCIPOpt model."""

import ctypes
from collections.abc import Sequence
from itertools import count

import numpy as np
import pyscipopt
from scipy.sparse import csr_array

from mipguide.disjunctions import Disjunctions
from mipguide.problem import Floats, Problem

LIBRARY = ctypes.PyDLL(pyscipopt.scip.__file__)
"""SCIP's C interface. It takes a row as arrays, where PySCIPOpt needs a call for each entry."""
OKAY, NO_MEMORY = 1, -1
LOWER, UPPER = 0, 1
ROW_FLAGS = {
    "initial": True,
    "separate": True,
    "enforce": True,
    "check": True,
    "propagate": True,
    "local": False,
    "modifiable": False,
    "dynamic": False,
    "removable": False,
    "stickingatnode": False,
}
"""The last arguments of SCIPcreateConsLinear, with PySCIPOpt's defaults."""

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def load(model: pyscipopt.Model, problem: Problem) -> list[pyscipopt.Variable]:
    """Gives the variables, in the problem's column order."""

    def finite(values: Floats) -> list[float]:
        return values.clip(-model.infinity(), model.infinity()).tolist()

    bounds = finite(problem.lower), finite(problem.upper)
    variables = list(
        map(model.addVar, problem.names, problem.kinds, *bounds, problem.cost.tolist())
    )
    if problem.maximise:
        model.setMaximize()
    model.addObjoffset(problem.offset)

    # dynamic=True is what SCIP's own file readers set.
    sides = finite(problem.row_lower), finite(problem.row_upper)
    add_rows(model, problem.matrix, variables, *sides, dynamic=True)
    add_disjunctions(model, problem.disjunctions, variables)
    return variables


def add_disjunctions(
    model: pyscipopt.Model, disjunctions: Disjunctions, variables: Sequence[pyscipopt.Variable]
) -> None:
    for order, columns in disjunctions.sets:
        add_set = model.addConsSOS1 if order == 1 else model.addConsSOS2
        add_set([variables[column] for column in columns], list(range(1, len(columns) + 1)))
    for own in disjunctions.indicators:
        pairs = zip(own.coefficients, own.columns, strict=True)
        terms = pyscipopt.quicksum(value * variables[column] for value, column in pairs)
        for sign, side in ((-1, own.lower), (1, own.upper)):
            if np.isfinite(side):
                row = sign * terms <= sign * side
                model.addConsIndicator(row, variables[own.switch], activeone=bool(own.value))
    for column, lower, upper in disjunctions.semi:
        hole = (0, lower) if lower > 0 else (upper, 0)
        _keep_out(model, variables[column], *hole)


def _keep_out(
    model: pyscipopt.Model, variable: pyscipopt.Variable, start: float, end: float
) -> None:
    """Of an open interval, by a bound disjunction, which PySCIPOpt does not wrap."""
    scip, row = _pointer(model), ctypes.c_void_p()
    literals = (
        (ctypes.c_void_p * 2)(variable.ptr(), variable.ptr()),
        (ctypes.c_int * 2)(UPPER, LOWER),
        (ctypes.c_double * 2)(start, end),
    )
    create = LIBRARY.SCIPcreateConsBasicBounddisjunction
    code = create(scip, ctypes.byref(row), b"semi", 2, *literals)
    if code != OKAY or LIBRARY.SCIPaddCons(scip, row) != OKAY:
        raise RuntimeError(f"SCIP refused the semi-continuous variable {variable.name}")
    LIBRARY.SCIPreleaseCons(scip, ctypes.byref(row))


def _pointer(model: pyscipopt.Model) -> ctypes.c_void_p:
    return ctypes.c_void_p(_capsule_pointer(model.to_ptr(give_ownership=False), b"scip"))


def add_rows(
    model: pyscipopt.Model,
    matrix: csr_array,
    variables: Sequence[pyscipopt.Variable],
    lowers: Sequence[float | None],
    uppers: Sequence[float | None],
    **flags: bool,
) -> None:
    """As `model.addCons` would add them, with the same names. A side of None is absent."""
    if not matrix.shape == (len(lowers), len(variables)) == (len(uppers), len(variables)):
        raise ValueError("the matrix does not match its sides and variables")
    scip = _pointer(model)
    pointers = np.array([variable.ptr() for variable in variables], np.uintp)[matrix.indices]
    values = np.ascontiguousarray(matrix.data, np.float64)
    starts = matrix.indptr[:-1].astype(np.int64)
    infinity = model.infinity()

    # One set of arguments is filled in for each row, which spares ctypes converting them.
    row, row_variables, row_values = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    left, right, reference = ctypes.c_double(), ctypes.c_double(), ctypes.byref(row)
    rest = row_variables, row_values, left, right, *map(int, (ROW_FLAGS | flags).values())
    create, add, release = (
        LIBRARY.SCIPcreateConsLinear,
        LIBRARY.SCIPaddCons,
        LIBRARY.SCIPreleaseCons,
    )
    for number, size, row_variables.value, row_values.value, lower, upper in zip(
        count(model.getNConss(transformed=False) + 1),
        np.diff(matrix.indptr).tolist(),
        (pointers.ctypes.data + starts * pointers.itemsize).tolist(),
        (values.ctypes.data + starts * values.itemsize).tolist(),
        lowers,
        uppers,
    ):
        left.value = -infinity if lower is None else lower
        right.value = infinity if upper is None else upper
        if (code := create(scip, reference, b"c%d" % number, size, *rest)) == OKAY:
            code = add(scip, row)
            release(scip, reference)
        if code != OKAY:
            raise MemoryError if code == NO_MEMORY else RuntimeError(f"SCIP refused row {number}")
