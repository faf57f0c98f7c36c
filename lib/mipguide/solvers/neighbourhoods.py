"""The small problems that are left of a problem when most of its integers are fixed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mipguide.problem import Bools, Floats, Problem
from mipguide.solvers.checking import TOLERANCE

HOPS = 6
"""How far nearness is traced from row to row."""
ROUNDS, NOISE = 4, 1e-9
"""Of propagation, in which bounds this close count as equal."""


class Box(NamedTuple):
    """Bounds on all variables."""

    lower: Floats
    upper: Floats

    @property
    def free(self) -> Bools:
        return self.lower < self.upper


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
        return np.logical_or(*self._broken(*self._activities(self._box(x, fixed))))

    def repaired(self, x: Floats, fixed: Bools) -> Bools:
        """With the variables freed whose values break a row."""
        should_fall, should_rise = self._pushed(
            *self._broken(*self._activities(self._box(x, fixed)))
        )
        culprits = should_fall & (x > self.problem.lower) | should_rise & (x < self.problem.upper)
        return fixed & ~culprits

    def propagated(self, x: Floats, fixed: Bools) -> Box | None:
        """With what the fixed values imply, or None if that breaks a row.

        A solver's presolve would find this too, but only after loading all that it then drops.
        """
        problem, box = self.problem, self._box(x, fixed)
        for _ in range(ROUNDS):
            least, most = self._activities(box)
            if np.any(self._broken(least, most)):
                return None
            down, up = self._pushed(
                least >= problem.row_upper - NOISE, most <= problem.row_lower + NOISE
            )
            lower, upper = self._by_singleton_rows(box)
            lower, upper = np.where(up, box.upper, lower), np.where(down, box.lower, upper)
            if (lower > upper + TOLERANCE).any():
                return None
            before, box = box, Box(lower, np.where(upper <= lower + NOISE, lower, upper))
            if (box.free == before.free).all():
                break
        return box

    def restricted(self, box: Box, held: Bools | bool = False) -> Problem:
        """Over the free variables, with the problem's objective and the rows that can bind.

        Those `held` back are left out too.
        """
        problem, free = self.problem, np.flatnonzero(box.free)
        least, most = self._activities(box)
        can_bind = (least < problem.row_lower - NOISE) | (most > problem.row_upper + NOISE)
        rows = np.flatnonzero(can_bind & np.logical_not(held))
        matrix, values = problem.matrix[rows], np.where(box.free, 0, box.lower)
        taken = matrix @ values
        return Problem(
            cost=problem.cost[free],
            matrix=matrix[:, free],
            row_lower=problem.row_lower[rows] - taken,
            row_upper=problem.row_upper[rows] - taken,
            lower=box.lower[free],
            upper=box.upper[free],
            integer=problem.integer[free],
            names=tuple(map(problem.names.__getitem__, free.tolist())),
            maximise=problem.maximise,
            offset=problem.objective(values),
        )

    def _box(self, x: Floats, fixed: Bools) -> Box:
        return Box(np.where(fixed, x, self.problem.lower), np.where(fixed, x, self.problem.upper))

    def _activities(self, box: Box) -> tuple[Floats, Floats]:
        """The least and the most that each row can sum to."""
        (positive, negative), (lower, upper) = self._signed, box
        return positive @ lower + negative @ upper, positive @ upper + negative @ lower

    def _broken(self, least: Floats, most: Floats) -> tuple[Bools, Bools]:
        """The rows that are surely over their upper side, and those under their lower one."""
        problem = self.problem
        return least > problem.row_upper + TOLERANCE, most < problem.row_lower - TOLERANCE

    def _pushed(self, high: Bools, low: Bools) -> tuple[Bools, Bools]:
        """The variables that rows which are too high or too low push down, and those pushed up."""
        positive, negative = self._signed
        return (high @ positive - low @ negative) > 0, (low @ positive - high @ negative) > 0

    def _by_singleton_rows(self, box: Box) -> Box:
        """A row with one free variable is a bound on it."""
        problem, free, lower, upper = self.problem, box.free, box.lower.copy(), box.upper.copy()
        rows = self._links @ free == 1
        columns = (self._links @ (free * np.arange(len(free))))[rows].astype(int)
        taken, factor = (problem.matrix @ own for own in (np.where(free, 0, lower), free))
        sides = np.array([problem.row_lower, problem.row_upper])
        ends = (sides - taken)[:, rows] / factor[rows]
        np.maximum.at(lower, columns, ends.min(axis=0))
        np.minimum.at(upper, columns, ends.max(axis=0))
        return Box(
            np.where(problem.integer, np.ceil(lower - TOLERANCE), lower),
            np.where(problem.integer, np.floor(upper + TOLERANCE), upper),
        )
