"""A dive: the root LP, and then a brief search around its solution, in the manner of RENS.

Solvers do this too, but only after their rounds of cuts, which on a large model take far longer.
"""

import dataclasses

import numpy as np

from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.problem import Floats, Problem
from mipguide.solvers import checking, registry
from mipguide.solvers.attempts import LP_SOLVER, Answer, Attempts
from mipguide.solvers.base import Limits
from mipguide.solvers.neighbourhoods import Neighbourhoods
from mipguide.solvers.numerics import is_extreme

SHARE_OF_LIMIT = 0.5
"""The most of a time limit that a dive may take."""
LP_TIMES, FEWEST_SECONDS = 5, 0.05
"""The search may take this many times as long as the LP, which bounds its cost on any model."""
SMALLEST_GAP, SHARE_OF_GAP = 1e-4, 0.25
"""It also stops within this share of the goal's gap of the best that the neighbourhood holds."""
INTEGRALITY = 1e-6
FREED = 0.08
"""The share of the LP's integral variables that stay free."""


def dive(problem: Problem, goal: Goal, seconds: float, seed: int = 0) -> Answer:
    """A checked solution, if one is found in time. It is `optimal` if the LP's bound proves it.

    The search's own bound holds only in the neighbourhood, so it is never passed on.
    """
    if is_extreme(problem) or problem.disjunctions or not problem.integer.any():
        return Answer("time_limit")
    gap = max(SHARE_OF_GAP * goal.gap, SMALLEST_GAP)
    attempts = Attempts(LP_SOLVER, Goal(gap, seconds), Limits(), seed)
    relaxation = attempts.attempt(checking.relaxed(problem), lazily=True)
    if relaxation.status != "optimal" or (x := relaxation.solution) is None:
        return Answer("time_limit")
    bound = problem.objective(x)
    guidance = Guidance(
        settings=registry.entry(LP_SOLVER).space.dive_settings,
        fallback_seconds=(1 + LP_TIMES) * attempts.seconds + FEWEST_SECONDS,
    )
    target = worst_proven(problem, bound, goal.gap)
    found = attempts.attempt(neighbourhood(problem, x), guidance, target=target).solution
    if found is None or checking.breach(problem, found := checking.rounded(problem, found)):
        return Answer("time_limit", None, bound)
    return judged(problem, found, bound, goal.gap)


def worst_proven(problem: Problem, bound: float, gap: float) -> float:
    """The objective whose distance from the bound is the gap's share of itself."""
    return bound / (1 - gap if problem.sign * bound > 0 else 1 + gap)


def judged(problem: Problem, x: Floats | None, bound: float | None, gap: float) -> Answer:
    """A checked solution and a valid bound, as `optimal` if they are within the gap."""
    proven = None if x is None else checking.proven_bound(problem, problem.objective(x), bound, gap)
    return Answer("time_limit", x, bound) if proven is None else Answer("optimal", x, proven)


def neighbourhood(problem: Problem, x: Floats) -> Problem:
    """With the integers fixed that are integral in `x`, but for those near fractional ones."""
    fractional = problem.fractionality(x) > INTEGRALITY
    nearness = Neighbourhoods(problem).nearness(fractional.astype(float))
    integral = np.flatnonzero(problem.integer & ~fractional & (problem.lower < problem.upper))
    farthest = integral[np.argsort(nearness[integral], kind="stable")]
    fixed = farthest[: round((1 - FREED) * len(farthest))]
    lower, upper = problem.lower.copy(), problem.upper.copy()
    lower[fixed] = upper[fixed] = np.round(x[fixed])
    return dataclasses.replace(problem, lower=lower, upper=upper)
