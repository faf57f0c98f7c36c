"""Tree weight (Khalil, Vaezipoor and Dilkina 2022): how nearly a set of variables is a backdoor.

Branch on the candidate's variables only. A closed leaf at depth d (infeasible, integral or bounded
by the incumbent) adds 2^-d; a leaf that needs another variable adds nothing.
"""

import dataclasses
import math
import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mipguide.problem import Bools, Floats, Ints, Problem
from mipguide.solvers.relaxation import INTEGRALITY, Basis, Bounds, Relaxation, Root

EXTRA_DEPTH = 4
"""General integers can be split repeatedly, so trees stop this far below the candidate's size."""
CACHED_VALUES = 2**24


class Incumbent(NamedTuple):
    """The best known objective, which prunes a candidate's tree."""

    objective: float
    optimal: bool


class Node(NamedTuple):
    """An open node's LP optimum."""

    value: float
    x: Floats
    basis: Basis | None


class TreeWeight:
    """Weighs the candidates of one instance on one warm LP.

    A node branches on the candidate's fractional variable that comes first in `rank`. Putting
    strong variables first keeps trees small, and lets candidates share their upper nodes.
    """

    def __init__(self, problem: Problem, root: Root, incumbent: Incumbent | None) -> None:
        bound = math.inf if incumbent is None else cutoff(problem, incumbent.objective)
        self.kept, self.reduced = fix_by_reduced_cost(problem, root, bound)
        self.rank = np.arange(problem.columns)
        reduced = self.reduced
        self._local = {column: local for local, column in enumerate(self.kept.tolist())}
        self._cost = reduced.sign * reduced.cost
        self._cutoff = bound - reduced.sign * reduced.offset
        self._integers = np.flatnonzero(reduced.integer)
        # Only an optimal incumbent rules out that an LP below the cutoff is integral.
        self._may_round = unlocked(reduced) & (incumbent is not None and incumbent.optimal)
        self.gains = np.zeros((2, reduced.columns))
        self.counts = np.zeros((2, reduced.columns))
        self._cache: OrderedDict[frozenset, Node | None] = OrderedDict()
        self._capacity = max(CACHED_VALUES // (2 * reduced.columns + reduced.rows + 200), 100)
        self._lp = Relaxation(reduced)
        self._lp.stop_at(self._cutoff)
        self._latest: Node | None = None
        self._root = self._solve({}, None)

    def __call__(self, candidate: Iterable[int]) -> float:
        ordered = sorted(candidate, key=self.rank.__getitem__)
        variables = [self._local[column] for column in ordered if column in self._local]
        return self._weigh({}, self._root, variables, len(ordered) + EXTRA_DEPTH)

    def strong_branch(self, columns: Ints, deadline: float = math.inf) -> None:
        """Start the pseudocosts from a trial branch on each column, and rank by them."""
        for column in map(self._local.__getitem__, columns.tolist()):
            if self._root is None or time.process_time() > deadline:
                break
            if is_fractional(self._root.x[column]):
                for side, span in enumerate(self._spans({}, self._root, column)):
                    self._child({column: span}, self._root, column, side)
        self.rank = np.argsort(np.argsort(-self.pseudocost_scores(), kind="stable"))

    def pseudocost_scores(self) -> Floats:
        """The product of each variable's mean down and up gain in the bound, so far."""
        means = self.gains / np.maximum(self.counts, 1)
        floor = 1e-3 * means.max(initial=0)  # one side often gains nothing
        scores = np.zeros(len(self.rank))
        scores[self.kept] = np.maximum(means, floor).prod(axis=0)
        return scores

    def _weigh(self, bounds: Bounds, node: Node | None, variables: list[int], depth: int) -> float:
        if node is None:
            return 1.0
        column = next((j for j in variables if is_fractional(node.x.item(j))), None)
        if column is None or depth == 0:
            return 0.0
        weight = 0.0
        for side, span in enumerate(self._spans(bounds, node, column)):
            left = [j for j in variables if j != column] if span[0] == span[1] else variables
            if not left and self._may_round[side, column]:
                rounded = node.value + self._cost[column] * (span[0] - node.x[column])
                if rounded < self._cutoff:  # a feasible point shows that this leaf stays open
                    continue
            child_bounds = {**bounds, column: span}
            child = self._child(child_bounds, node, column, side)
            weight += self._weigh(child_bounds, child, left, depth - 1) / 2
        return weight

    def _spans(self, bounds: Bounds, node: Node, column: int) -> list[tuple[float, float]]:
        own = self.reduced.lower.item(column), self.reduced.upper.item(column)
        lower, upper = bounds.get(column, own)
        floor = math.floor(node.x[column])
        return [(lower, floor), (floor + 1, upper)]

    def _child(self, bounds: Bounds, parent: Node, column: int, side: int) -> Node | None:
        key = frozenset(bounds.items())
        if key in self._cache:
            self._cache.move_to_end(key)
            return self._cache[key]
        # The parent's basis is one change away; the last LP's can be a whole subtree away.
        child = self._solve(bounds, None if parent is self._latest else parent.basis)
        self._cache[key] = child
        if len(self._cache) > self._capacity:
            self._cache.popitem(last=False)
        gain = (self._cutoff if child is None else child.value) - parent.value
        if math.isfinite(gain):
            self.gains[side, column] += gain
            self.counts[side, column] += 1
        return child

    def _solve(self, bounds: Bounds, start: Basis | None) -> Node | None:
        """None for a closed node."""
        value = self._lp.solve(bounds, start)
        self._latest = None
        if value == -math.inf:  # nothing is known: open, with nothing to branch on
            return Node(value, np.zeros(self.reduced.columns), None)
        if value < math.inf:
            x = self._lp.point()
            integers = x[self._integers]
            if np.abs(integers - integers.round()).max(initial=0) > INTEGRALITY:
                self._latest = Node(value, x, self._lp.basis())
        return self._latest


def is_fractional(value: float) -> bool:
    return abs(value - round(value)) > INTEGRALITY


def cutoff(problem: Problem, incumbent: float) -> float:
    """The value of `sign * objective` from which a node cannot beat the incumbent."""
    value = problem.sign * incumbent
    tolerance = 1e-6 * max(1.0, abs(value))
    used = problem.cost != 0
    whole = problem.integer[used].all() and (problem.cost == problem.cost.round()).all()
    # With a whole-numbered objective, a better solution is better by at least 1.
    return value - (max(1 - tolerance, tolerance) if whole else tolerance)


def fix_by_reduced_cost(problem: Problem, root: Root, cutoff: float) -> tuple[Ints, Problem]:
    """Drop integer variables that no solution below the cutoff moves from their root value."""
    gap = cutoff - problem.sign * problem.objective(root.x)
    fixed = problem.integer & (np.abs(root.reduced_costs) > max(gap, 1e-6))
    fixed &= problem.fractionality(root.x) <= INTEGRALITY
    kept = np.flatnonzero(~fixed)
    values = np.where(fixed, root.x, 0.0)
    activity = problem.matrix @ values
    return kept, dataclasses.replace(
        problem,
        cost=problem.cost[kept],
        matrix=problem.matrix[:, kept],
        row_lower=problem.row_lower - activity,
        row_upper=problem.row_upper - activity,
        lower=problem.lower[kept],
        upper=problem.upper[kept],
        integer=problem.integer[kept],
        names=tuple(problem.names[column] for column in kept),
        offset=problem.objective(values),
    )


def unlocked(problem: Problem) -> Bools:
    """For down and up, the variables that can move that way without breaking any row."""
    positive, negative = (problem.matrix > 0).T.astype(int), (problem.matrix < 0).T.astype(int)
    has_lower, has_upper = np.isfinite(problem.row_lower), np.isfinite(problem.row_upper)
    down = positive @ has_lower + negative @ has_upper
    up = positive @ has_upper + negative @ has_lower
    return np.array([down, up]) == 0
