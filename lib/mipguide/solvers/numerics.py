"""What a problem's coefficients make unsafe, and rows scaled so that a solver can hold them."""

import dataclasses
from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from mipguide.guidance import Value
from mipguide.problem import Floats, Problem
from mipguide.solvers import registry

ZERO = 1e-9
"""The solvers drop coefficients of this size and below."""
WIDE_SPREAD = 1e4
"""Of the coefficients' sizes, 1 included. Past it, a solver needs its scaling and presolve."""
EXTREME_SPREAD, EXTREME_SIZE = 1e13, 1e9
"""Past either, rounding errors reach the tolerances, and any other path may end elsewhere."""


def spread(problem: Problem) -> float:
    sizes = np.abs(problem.matrix.data)
    return sizes.max(initial=1) / sizes.min(initial=1, where=sizes > ZERO)


def is_extreme(problem: Problem) -> bool:
    largest = np.abs(problem.matrix.data).max(initial=1)
    return largest >= EXTREME_SIZE or spread(problem) >= EXTREME_SPREAD


def safe_settings(settings: Mapping[str, Value], problem: Problem, solver: str) -> dict[str, Value]:
    """Those of the settings that cannot change this problem's answer."""
    if not settings or is_extreme(problem):
        return {}
    fragile = registry.entry(solver).fragile if spread(problem) > WIDE_SPREAD else frozenset()
    return {name: value for name, value in settings.items() if (name, value) not in fragile}


def with_small_terms_kept(problem: Problem) -> Problem:
    """Scales up each row with a coefficient that a solver would drop, though its term can count."""
    sizes = np.abs(problem.matrix.data)
    small = (sizes > 0) & (sizes <= ZERO)
    if not small.any():
        return problem
    reach = np.maximum(np.abs(problem.lower), np.abs(problem.upper))[problem.matrix.indices]
    counts = small & (reach > 1e-7 / np.where(small, sizes, 1))
    needed = row_maxima(problem.matrix, 10 * ZERO / np.where(counts, sizes, np.inf))
    fits = needed * row_maxima(problem.matrix, sizes) < EXTREME_SIZE
    return _scaled(problem, np.where((needed > 0) & fits, needed, 1))


def with_rows_near_one(problem: Problem) -> Problem:
    """Scales each row whose coefficients are all small, or all large, until one is about 1."""
    sizes = np.abs(problem.matrix.data)
    largest = row_maxima(problem.matrix, sizes)
    inverse_of_least = row_maxima(problem.matrix, 1 / np.where(sizes > 0, sizes, np.inf))
    up, down = 1 / np.where(largest > 0, largest, 1), np.where(largest > 0, inverse_of_least, 1)
    # In a row of integers alone, scaling down would hide a breach of 1.
    continuous = row_maxima(problem.matrix, ~problem.integer[problem.matrix.indices]) > 0
    return _scaled(problem, np.select([largest < 1, continuous & (down < 1)], [up, down], 1))


def row_maxima(matrix: csr_array, values: np.ndarray) -> Floats:
    """The largest of each row's `values`, which stand in for its entries. At least 0."""
    maxima = np.zeros(matrix.shape[0])
    filled = np.diff(matrix.indptr) > 0
    maxima[filled] = np.maximum.reduceat(values, matrix.indptr[:-1][filled])
    return maxima


def _scaled(problem: Problem, factors: Floats) -> Problem:
    factors = np.exp2(np.round(np.log2(factors)))  # powers of two lose no digit
    matrix = problem.matrix.astype(float)
    matrix.data *= np.repeat(factors, np.diff(matrix.indptr))
    lower, upper = factors * problem.row_lower, factors * problem.row_upper
    return dataclasses.replace(problem, matrix=matrix, row_lower=lower, row_upper=upper)
