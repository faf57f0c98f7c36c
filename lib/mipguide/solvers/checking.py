"""Whether a solver's answer holds for the problem as it is written.

A solver's tolerances let an integer be 1e-7, which a coefficient of 1e7 turns into a whole unit.
So a solution is judged with its integers rounded, and by the size of each breach itself.
"""

import dataclasses

import numpy as np

from mipguide.disjunctions import Disjunctions
from mipguide.problem import Floats, Problem
from mipguide.solvers.branches import nearest_branch
from mipguide.solvers.numerics import row_maxima

TOLERANCE = 1e-5
"""Ten times the solvers' own, which applies to their scaled and presolved models."""
VALUE_NOISE = 1e-9
"""The error allowed in a continuous value, which a large coefficient magnifies."""
SUM_NOISE = 1e-11
"""Of the terms of a row: files hold about twelve digits."""


def rounded(problem: Problem, x: Floats) -> Floats:
    """With whole integers, and every value within its bounds."""
    problem = nearest_branch(problem, x)
    return np.where(problem.integer, np.round(x), x.clip(problem.lower, problem.upper)) + 0.0


def breach(problem: Problem, x: Floats) -> str:
    """The row or bound that a rounded solution breaks the most, in words, or ""."""
    also = ", or a disjunction on it" * bool(problem.disjunctions)
    problem = nearest_branch(problem, x)
    outside = ~(np.maximum(problem.lower - x, x - problem.upper) <= TOLERANCE)
    if outside.any():
        return f"the bounds of '{problem.names[outside.argmax()]}'{also}"
    activity, sizes = problem.matrix @ x, abs(problem.matrix)
    excess = np.maximum(problem.row_lower - activity, activity - problem.row_upper)
    largest = row_maxima(sizes, sizes.data)
    allowed = TOLERANCE * np.where(largest > 0, np.minimum(largest, 1), 1)
    allowed += sizes @ (SUM_NOISE * np.abs(x) + VALUE_NOISE * ~problem.integer)
    if (excess <= allowed).all():
        return ""
    row = int((excess / allowed).argmax())
    name = f"'{problem.row_names[row]}'" if problem.row_names else f"number {row + 1}"
    return f"row {name} by {excess[row]:.3g}"


def continuous_part(problem: Problem, x: Floats) -> Problem:
    """The LP that is left when the integers are fixed at their values in `x`."""
    problem, free = nearest_branch(problem, x), ~problem.integer
    fixed = problem.matrix @ np.where(free, 0, x)
    matrix = problem.matrix[:, free]
    rows = np.diff(matrix.indptr) > 0
    return Problem(
        cost=problem.cost[free],
        matrix=matrix[rows],
        row_lower=(problem.row_lower - fixed)[rows],
        row_upper=(problem.row_upper - fixed)[rows],
        lower=problem.lower[free],
        upper=problem.upper[free],
        integer=problem.integer[free],
        names=tuple(name for name, kept in zip(problem.names, free, strict=True) if kept),
        maximise=problem.maximise,
    )


def relaxed(problem: Problem) -> Problem:
    continuous = np.zeros(problem.columns, bool)
    return dataclasses.replace(problem, integer=continuous, disjunctions=Disjunctions())


def objective_noise(problem: Problem, objective: float) -> float:
    """How far the tolerances let two right values of the objective lie apart."""
    by_values = TOLERANCE * np.abs(problem.cost).max(initial=0)
    return float(1e-9 * abs(objective) + min(by_values, TOLERANCE + 1e-6 * abs(objective)))


def proven_bound(
    problem: Problem, objective: float, bound: float | None, gap: float
) -> float | None:
    """The bound without its noise if it proves the objective within the gap, and otherwise None."""
    if bound is None:
        return None
    distance, allowed = problem.sign * (objective - bound), gap * abs(objective)
    noise = objective_noise(problem, objective)
    if not -noise <= distance <= allowed + noise:
        return None
    return objective - problem.sign * min(max(distance, 0), allowed * (1 - 1e-6))
