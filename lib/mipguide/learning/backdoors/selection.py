"""From a score for each variable to branching priorities."""

from itertools import accumulate, pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from mipguide.guidance import Guidance
from mipguide.learning.backdoors.sampling import Backdoor
from mipguide.problem import Problem

Size = Annotated[int, Field(ge=1)] | Literal["all"]
"""How many variables make a backdoor; "all" ranks every integer variable instead."""
Tiers = Annotated[tuple[PositiveInt, ...], Field(min_length=1)] | Literal["all"]
"""The size of each tier, first to last; "all" gives every variable a tier of its own."""
TIERS: tuple[Tiers, ...] = (8, 16), (4, 4, 8, 16, 32), "all"
"""Those that are tried by default."""


def backdoor(problem: Problem, candidate: Backdoor) -> Guidance:
    return Guidance.from_tiers([[problem.names[column] for column in candidate]])


def greedy(
    problem: Problem, scores: np.ndarray, size: Size, first: np.ndarray | None = None
) -> Guidance:
    """The integer variables with the highest scores, among those that can be branched on.

    Those in the mask `first` go before all others, whatever their scores.
    """
    columns = np.flatnonzero(problem.integer & (problem.lower < problem.upper))
    keys = [-scores] if first is None else [-scores, ~first]
    ranking = columns[np.lexsort([key[columns] for key in keys])].tolist()
    if size == "all":
        return Guidance.from_tiers([problem.names[column]] for column in ranking)
    return backdoor(problem, tuple(ranking[:size]))


def in_tiers(ranked: Guidance, sizes: Tiers) -> Guidance:
    if sizes == "all":
        return ranked
    ranking = sorted(ranked.priorities, key=lambda name: -ranked.priorities[name])
    return Guidance.from_tiers(ranking[a:b] for a, b in pairwise([0, *accumulate(sizes)]))
