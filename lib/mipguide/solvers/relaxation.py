"""A problem's LP relaxation, kept warm between changes of bounds.

SoPlex, through PySCIPOpt, re-solves small changes with less overhead than HiGHS or CLP.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyscipopt
from pyscipopt import SCIP_LPPARAM

from mipguide.problem import Floats, Ints, Problem

Bounds = Mapping[int, tuple[float, float]]
Basis = tuple[list[int], list[int]]
INTEGRALITY = 1e-6
STEEPEST_EDGE, DEVEX = 4, 6


@dataclass(frozen=True)
class Root:
    """An optimal vertex of the relaxation, with the objective turned into one to minimise."""

    x: Floats
    reduced_costs: Floats
    duals: Floats
    basis: Ints
    """For each variable: 0 at its lower bound, 1 basic, 2 at its upper bound, 3 free at zero."""


class Relaxation:
    """Minimises `problem.sign * problem.cost`, without the offset."""

    def __init__(self, problem: Problem) -> None:
        self._lp = lp = pyscipopt.LP()
        lp.setIntParam(SCIP_LPPARAM.PRESOLVING, 0)
        # Steepest edge needs fewer pivots, but each start costs a solve for every row.
        wide = 2 * problem.rows < problem.columns
        lp.setIntParam(SCIP_LPPARAM.PRICING, STEEPEST_EDGE if wide else DEVEX)
        lp.setIntParam(SCIP_LPPARAM.TIMING, 0)

        def finite(values: Floats) -> list[float]:
            return values.clip(-lp.infinity(), lp.infinity()).tolist()

        self._lower, self._upper = finite(problem.lower), finite(problem.upper)
        cost = (problem.sign * problem.cost).tolist()
        lp.addCols([[] for _ in cost], cost, self._lower, self._upper)
        matrix = problem.matrix
        entries = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
        rows = [entries[start:end] for start, end in pairwise(matrix.indptr.tolist())]
        if rows:
            lp.addRows(rows, finite(problem.row_lower), finite(problem.row_upper))
        self._bounds: Bounds = {}
        self._cutoff = np.inf
        self._dense = matrix.nnz > 0.01 * problem.rows * problem.columns

    def stop_at(self, cutoff: float) -> None:
        """Let the dual simplex give up once it has proved that the optimum reaches `cutoff`."""
        self._cutoff = cutoff
        self._lp.setRealParam(SCIP_LPPARAM.OBJLIM, min(cutoff, self._lp.infinity()))

    def solve(self, bounds: Bounds, start: Basis | None = None) -> float:
        """The optimum with `bounds` in place of those columns' own.

        It is inf if infeasible or past the cutoff, and -inf if unbounded or numerically unsolvable.
        """
        if any(lower > upper for lower, upper in bounds.values()):
            return np.inf
        lp = self._lp
        for column in self._bounds.keys() - bounds.keys():
            lp.chgBound(column, self._lower[column], self._upper[column])
        for column, (lower, upper) in bounds.items() - self._bounds.items():
            lp.chgBound(column, max(lower, -lp.infinity()), min(upper, lp.infinity()))
        self._bounds = dict(bounds)
        try:
            if start is not None:
                lp.setBase(*start)
            value = lp.solve(dual=True)
        except Exception:  # PySCIPOpt raises nothing more specific
            return -np.inf
        if lp.isOptimal():
            return value if value < self._cutoff else np.inf
        return -np.inf if lp.isPrimalFeasible() else np.inf

    def point(self) -> Floats:
        return np.array(self._lp.getPrimal())

    def basis(self) -> Basis:
        return self._lp.getBase()

    def root(self) -> Root | None:
        """None if the relaxation has no optimum."""
        if self._dense:  # pivots cost more, and this cold start needs many
            self._lp.setIntParam(SCIP_LPPARAM.PRICING, STEEPEST_EDGE)
        if not np.isfinite(self.solve({})):
            return None
        reduced_costs, duals = np.array(self._lp.getRedcost()), np.array(self._lp.getDual())
        return Root(self.point(), reduced_costs, duals, np.array(self.basis()[0]))


def root_fractionality(problem: Problem, root: Root | None) -> Floats:
    """Exactly 0 for variables that are integral within tolerance, or if there is no root."""
    if root is None:
        return np.zeros(problem.columns)
    fractionality = problem.fractionality(root.x)
    return np.where(fractionality > INTEGRALITY, fractionality, 0.0)
