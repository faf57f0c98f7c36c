"""Rows that are left out until they matter, such as a power network's line limits."""

import numpy as np

from mipguide.problem import Bools, Floats, Problem

LONG = 4
"""Inequalities of this many times the mean length may be held back."""
LEAST_SHARE, FEWEST_NONZEROS = 0.25, 20_000
"""What they must hold of the matrix, to be worth the further rounds of solving."""


def worth_holding(problem: Problem) -> Bools:
    lengths, nonzeros = np.diff(problem.matrix.indptr), problem.matrix.nnz
    held = (lengths * problem.rows > LONG * nonzeros) & (problem.row_lower < problem.row_upper)
    return held & (lengths[held].sum() > max(LEAST_SHARE * nonzeros, FEWEST_NONZEROS))


def slack(problem: Problem, x: Floats) -> Floats:
    """Of each row. It is negative where the row is violated."""
    sums = problem.matrix @ x
    return np.minimum(sums - problem.row_lower, problem.row_upper - sums)
