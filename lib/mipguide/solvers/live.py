"""What a solver's `live` module provides, beside `MODEL`, the class of the models that it takes."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from mipguide.guidance import Guidance
from mipguide.problem import Bools, Floats, Problem

INFINITY = 1e20


class LiveModel(Protocol):
    """Its `Live`: a user's own model, which takes guidance where they have not chosen otherwise."""

    problem: Problem
    """The plain linear rows only, so it may be a relaxation of the model."""

    def time_limit(self) -> float:
        """The model's own, in seconds."""

    def why_no_cuts(self) -> str:
        """Why cuts of `problem` might be wrong for the model, or ""."""

    def start_from(self, x: Floats) -> None:
        """Offer a solution, but never in place of the user's own."""

    def take(self, guidance: Guidance) -> None: ...


def with_infinities(values: ArrayLike, infinity: float = INFINITY) -> Floats:
    array = np.array(values, dtype=float)
    return np.where(np.abs(array) < infinity, array, np.copysign(np.inf, array))


def reaching_zero(lower: Floats, upper: Floats, semi: Bools) -> tuple[Floats, Floats]:
    """The bounds, widened for semi-continuous and semi-integer variables, which may also be 0."""
    return np.where(semi, np.minimum(lower, 0), lower), np.where(semi, np.maximum(upper, 0), upper)


def unique_names(own: Sequence[str], columns: int) -> tuple[str, ...]:
    """A model's own names if they tell its variables apart, or else those of HiGHS's files."""
    return tuple(own) if len(set(own)) == columns else tuple(map("c{}".format, range(columns)))
