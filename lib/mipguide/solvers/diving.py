"""A dive: the root LP, and then a brief search around its solution, in the manner of RENS.

Solvers do this too, but only after their rounds of cuts, which on a large model take far longer.
"""

import dataclasses
from functools import partial

import numpy as np

from mipguide.errors import SolverError
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.problem import Floats, Problem
from mipguide.runtime.isolation import CrashError, isolated
from mipguide.solvers import checking, registry
from mipguide.solvers.attempts import LP_SOLVER, Answer, Attempts
from mipguide.solvers.base import Limits
from mipguide.solvers.numerics import is_extreme

PRESET = "lean"
LP_TIMES, FEWEST_SECONDS = 5, 0.05
"""The search may take this many times as long as the LP, which bounds its cost on any model."""
SMALLEST_GAP, SHARE_OF_GAP = 1e-4, 0.25
"""It also stops within this share of the goal's gap of the best that the neighbourhood holds."""
INTEGRALITY = 1e-6
FREED, HOPS = 0.08, 6
"""The share of the LP's integral variables that stay free, and how far their nearness is traced."""


def dive(problem: Problem, goal: Goal, seconds: float, seed: int = 0) -> Answer:
    """A checked solution, if one is found in time. It is `optimal` if the LP's bound proves it.

    The search's own bound holds only in the neighbourhood, so it is never passed on.
    """
    if is_extreme(problem) or not problem.integer.any():
        return Answer("time_limit")
    gap = max(SHARE_OF_GAP * goal.gap, SMALLEST_GAP)
    attempts = Attempts(LP_SOLVER, Goal(gap, seconds), Limits(), seed)
    relaxation = attempts.attempt(checking.relaxed(problem))
    if relaxation.status != "optimal" or (x := relaxation.solution) is None:
        return Answer("time_limit")
    bound = problem.objective(x)
    space = registry.entry(LP_SOLVER).space
    guidance = Guidance(
        settings=space.settings(space.presets[PRESET]),
        fallback_seconds=(1 + LP_TIMES) * attempts.seconds + FEWEST_SECONDS,
    )
    # The worst objective that the bound proves: its distance is the gap's share of itself.
    target = bound / (1 - goal.gap if problem.sign * bound > 0 else 1 + goal.gap)
    found = attempts.attempt(neighbourhood(problem, x), guidance, target=target).solution
    if found is None or checking.breach(problem, found := checking.rounded(problem, found)):
        return Answer("time_limit", None, bound)
    proven = checking.proven_bound(problem, problem.objective(found), bound, goal.gap)
    return (
        Answer("time_limit", found, bound) if proven is None else Answer("optimal", found, proven)
    )


def neighbourhood(problem: Problem, x: Floats) -> Problem:
    """With the integers fixed that are integral in `x`, but for those nearest to fractional ones.

    Nearness is the weight that reaches a variable as it spreads from row to row.
    """
    fractional = problem.fractionality(x) > INTEGRALITY
    links = (problem.matrix != 0).astype(float)
    lengths, degrees = np.diff(links.indptr).clip(1), problem.degree.clip(1)
    weight, nearness = fractional.astype(float), np.zeros(problem.columns)
    for _ in range(HOPS):
        weight = (links @ weight / lengths) @ links / degrees
        nearness += weight
    integral = np.flatnonzero(problem.integer & ~fractional & (problem.lower < problem.upper))
    farthest = integral[np.argsort(nearness[integral], kind="stable")]
    fixed = farthest[: round((1 - FREED) * len(farthest))]
    lower, upper = problem.lower.copy(), problem.upper.copy()
    lower[fixed] = upper[fixed] = np.round(x[fixed])
    return dataclasses.replace(problem, lower=lower, upper=upper)


def dive_apart(problem: Problem, goal: Goal, seconds: float) -> Floats | None:
    """The solution alone, from a process of its own, which leaves the user's HiGHS as it was."""
    try:
        return isolated(partial(dive, problem, goal, seconds), 1.2 * seconds + 1).solution
    except (CrashError, SolverError):
        return None
