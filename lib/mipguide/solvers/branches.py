"""Linear problems that stand for one with disjunctions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.disjunctions import Disjunctions, Indicator
from mipguide.problem import Floats, Problem


def nearest_branch(problem: Problem, x: Floats) -> Problem:
    """With each disjunction decided as `x` comes nearest to. Its solutions are the problem's."""
    if not (disjunctions := problem.disjunctions):
        return problem
    lower, upper = problem.lower.copy(), problem.upper.copy()
    zeros: list[int] = []
    for order, columns in disjunctions.sets:
        first = int(np.convolve(np.abs(x[list(columns)]), np.ones(order), "valid").argmax())
        zeros += columns[:first] + columns[first + order :]
    for column, least, most in disjunctions.semi:
        if 2 * abs(x[column]) < min(abs(least), abs(most)) or least > most:
            zeros.append(column)
        else:
            lower[column], upper[column] = least, most
    lower[zeros], upper[zeros] = np.maximum(lower[zeros], 0), np.minimum(upper[zeros], 0)
    active = [own for own in disjunctions.indicators if abs(x[own.switch] - own.value) < 0.5]
    branch = replace(problem, lower=lower, upper=upper, disjunctions=Disjunctions())
    return with_rows_of(branch, active)


def with_rows_of(problem: Problem, indicators: Sequence[Indicator]) -> Problem:
    """As plain rows, after its own."""
    if not indicators:
        return problem
    _, _, columns, coefficients, lower, upper, names = zip(*indicators, strict=True)
    entries = list(chain(*coefficients)), list(chain(*columns)), np.cumsum([0, *map(len, columns)])
    rows = csr_array(entries, (len(indicators), problem.columns), float)
    return replace(
        problem,
        matrix=vstack([problem.matrix, rows], format="csr"),
        row_lower=np.append(problem.row_lower, lower),
        row_upper=np.append(problem.row_upper, upper),
        row_names=problem.row_names + names if len(problem.row_names) == problem.rows else (),
    )


def stated_bounds(problem: Problem) -> tuple[Floats, Floats]:
    """As files and solvers have them: a semi-continuous variable's leave out its 0."""
    lower, upper = problem.lower.copy(), problem.upper.copy()
    for column, least, most in problem.disjunctions.semi:
        lower[column], upper[column] = least, most
    return lower, upper
