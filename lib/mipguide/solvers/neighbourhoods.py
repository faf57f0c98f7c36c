"""The small problems that are left of a problem when most of its integers are fixed."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mipguide.problem import Bools, Floats, Problem
from mipguide.solvers.checking import TOLERANCE

HOPS = 6
"""How far nearness is traced from row to row."""


class Neighbourhoods:
    """A neighbourhood is given by values `x`, and the mask of the variables `fixed` at them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @cached_property
    def _links(self) -> csr_array:
        return (self.problem.matrix != 0).astype(float)

    @cached_property
    def _signed(self) -> tuple[csr_array, csr_array]:
        """The positive coefficients, and the negative ones."""
        positive = self.problem.matrix.maximum(0)
        return positive, self.problem.matrix - positive

    def nearness(self, weight: Floats, hops: int = HOPS) -> Floats:
        """The weight that reaches each variable as it spreads from row to row."""
        links = self._links
        lengths, degrees = np.diff(links.indptr).clip(1), self.problem.degree.clip(1)
        nearness = np.zeros(self.problem.columns)
        for _ in range(hops):
            weight = (links @ weight / lengths) @ links / degrees
            nearness += weight
        return nearness

    def broken_rows(self, x: Floats, fixed: Bools) -> Bools:
        """Those that no values of the free variables could meet."""
        least, most = self._activities(x, fixed)
        problem = self.problem
        return (least > problem.row_upper + TOLERANCE) | (most < problem.row_lower - TOLERANCE)

    def repaired(self, x: Floats, fixed: Bools) -> Bools:
        """With the variables freed whose values break a row."""
        if not (broken := self.broken_rows(x, fixed)).any():
            return fixed
        positive, negative = self._signed
        least, _ = self._activities(x, fixed)
        over = broken & (least > self.problem.row_upper)
        under = broken & ~over
        should_fall = (over @ positive - under @ negative) > 0
        should_rise = (under @ positive - over @ negative) > 0
        culprits = should_fall & (x > self.problem.lower) | should_rise & (x < self.problem.upper)
        return fixed & ~culprits

    def restricted(self, x: Floats, fixed: Bools) -> Problem:
        """Over the free variables, with the problem's objective and the rows that can bind."""
        problem, free = self.problem, np.flatnonzero(~fixed)
        least, most = self._activities(x, fixed)
        rows = np.flatnonzero((least < problem.row_lower) | (most > problem.row_upper))
        matrix, values = problem.matrix[rows], np.where(fixed, x, 0)
        taken = matrix @ values
        return Problem(
            cost=problem.cost[free],
            matrix=matrix[:, free],
            row_lower=problem.row_lower[rows] - taken,
            row_upper=problem.row_upper[rows] - taken,
            lower=problem.lower[free],
            upper=problem.upper[free],
            integer=problem.integer[free],
            names=tuple(map(problem.names.__getitem__, free.tolist())),
            maximise=problem.maximise,
            offset=problem.objective(values),
        )

    def _activities(self, x: Floats, fixed: Bools) -> tuple[Floats, Floats]:
        """The least and the most that each row can sum to."""
        positive, negative = self._signed
        lower, upper = (np.where(fixed, x, own) for own in (self.problem.lower, self.problem.upper))
        return positive @ lower + negative @ upper, positive @ upper + negative @ lower
