"""From a score for each variable to branching priorities."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from mipguide.backdoors.sampling import Candidate
from mipguide.guidance import Guidance
from mipguide.problem import Problem

Size = Annotated[int, Field(ge=1)] | Literal["all"]
"""How many variables make a backdoor; "all" ranks every integer variable instead."""


def backdoor(problem: Problem, candidate: Candidate) -> Guidance:
    return Guidance.from_tiers([[problem.names[column] for column in candidate]])


def greedy(problem: Problem, scores: np.ndarray, size: Size) -> Guidance:
    """The integer variables with the highest scores, among those that can be branched on."""
    columns = np.flatnonzero(problem.integer & (problem.lower < problem.upper))
    ranking = columns[np.argsort(-scores[columns], kind="stable")].tolist()
    if size == "all":
        return Guidance.from_tiers([problem.names[column]] for column in ranking)
    return backdoor(problem, tuple(ranking[:size]))
