"""CBC's cut generators (Cgl), through python-mip: CyLP cannot hand their cuts back."""

import dataclasses
from itertools import pairwise

import mip
import numpy as np
from scipy.sparse import csr_array

from mipguide.guidance import Cuts
from mipguide.problem import Floats, Problem

SEPARATORS = [
    "CLIQUE",
    "ODD_WHEEL",
    "ZERO_HALF",
    "KNAPSACK_COVER",
    "FLOW_COVER",
    "MIR",
    "TWO_MIR",
    "GOMORY",
]
BOUND_TOLERANCE = 1e-4
"""Above every solver's own, so that no integer that one of them would allow is rounded away."""


def _with_whole_bounds(problem: Problem) -> Problem:
    """The separators take an integer variable's distance from its bound to be an integer."""
    lower = np.where(problem.integer, np.ceil(problem.lower - BOUND_TOLERANCE), problem.lower)
    upper = np.where(problem.integer, np.floor(problem.upper + BOUND_TOLERANCE), problem.upper)
    return dataclasses.replace(problem, lower=lower, upper=upper)


class Separator:
    """The root LP, which grows by the cuts that it is given."""

    def __init__(self, problem: Problem) -> None:
        self._names = problem.names
        self._model = model = mip.Model(solver_name=mip.CBC)
        model.verbose = 0
        model.threads = 1
        problem = _with_whole_bounds(problem)
        kinds = problem.kinds
        costs = (problem.sign * problem.cost).tolist()
        self._variables = [
            model.add_var(lb=lower, ub=upper, obj=cost, var_type=kind)
            for lower, upper, cost, kind in zip(
                problem.lower, problem.upper, costs, kinds, strict=True
            )
        ]
        for sense, matrix, sides in problem.one_sided_rows():
            self._add(matrix, sense, sides)

    def add(self, cuts: Cuts) -> None:
        self._add(cuts.matrix, "<", cuts.upper)

    def solve(self) -> Floats | None:
        if self._model.optimize(relax=True) != mip.OptimizationStatus.OPTIMAL:
            return None
        return np.array([variable.x for variable in self._variables])

    def separate(self, round_number: int) -> Cuts:
        """Cuts that the last solution violates, as they come: unscaled and with repeats."""
        kinds = [mip.CutType[name] for name in SEPARATORS]
        values, columns, ends, upper = [], [], [0], []
        try:
            cuts = self._model.generate_cuts(kinds, npass=round_number).cuts
        except ValueError:  # python-mip cannot hand back a round with a two-sided cut
            cuts = []
        for cut in cuts:
            sign = -1 if cut.sense == ">" else 1
            values += [sign * value for value in cut.expr.values()]
            columns += [variable.idx for variable in cut.expr]
            ends.append(len(values))
            upper.append(-sign * cut.const)
        matrix = csr_array((values, columns, ends), (len(upper), len(self._names)), float)
        return Cuts(matrix, np.array(upper), self._names)

    def _add(self, matrix: csr_array, sense: str, sides: Floats) -> None:
        variables = [self._variables[column] for column in matrix.indices.tolist()]
        values = matrix.data.tolist()
        for (start, end), side in zip(pairwise(matrix.indptr.tolist()), sides, strict=True):
            if start < end:
                row = mip.LinExpr(variables[start:end], values[start:end], -side, sense)
                self._model.add_constr(row)
