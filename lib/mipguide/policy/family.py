"""A summary of the training instances, which tells whether a new one is like them."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import NonNegativeInt, model_validator

from mipguide.problem import Problem
from mipguide.runtime.validated import Validated

SHARE_MARGIN = 0.2
"""How far a share may lie outside its range in training."""
FACTORS = {"number of variables": 20, "rows per variable": 4, "nonzeros per row": 5}
"""The same for the other traits, as a factor. A policy carries over to other sizes."""


def traits(problem: Problem) -> dict[str, float]:
    """None depends on names, on order, or on which way round a row is written."""
    matrix = problem.matrix
    lengths = np.diff(matrix.indptr)
    row_of = np.repeat(np.arange(problem.rows), lengths)
    ones, minus_ones = (
        np.bincount(row_of[matrix.data == value], minlength=problem.rows) == lengths
        for value in (1, -1)
    )
    no_lower, no_upper = np.isinf(problem.row_lower), np.isinf(problem.row_upper)
    members = {
        "binary variables": problem.binary,
        "continuous variables": ~problem.integer,
        "equality rows": problem.row_lower == problem.row_upper,
        "packing rows": ones & no_lower | minus_ones & no_upper,
        "covering rows": ones & no_upper | minus_ones & no_lower,
    }
    return {
        **{f"share of {name}": float(m.sum() / max(len(m), 1)) for name, m in members.items()},
        "number of variables": problem.columns,
        "rows per variable": problem.rows / max(problem.columns, 1),
        "nonzeros per row": matrix.nnz / max(problem.rows, 1),
    }


class Summary(Validated):
    """The range of each trait over a policy's training instances."""

    instances: NonNegativeInt = 0
    ranges: dict[str, tuple[float, float]] = {}  # noqa: RUF012

    @model_validator(mode="after")
    def _ranges_are_ordered(self) -> Self:
        for name, (low, high) in self.ranges.items():
            if not 0 <= low <= high:
                raise ValueError(f"{low:g} to {high:g} is no range for the {name}")
        return self

    @classmethod
    def of(cls, each: Sequence[Mapping[str, float]]) -> Self:
        values = {name: [own[name] for own in each] for name in each[0]}
        return cls(instances=len(each), ranges={n: (min(v), max(v)) for n, v in values.items()})

    @property
    def shown(self) -> dict[str, tuple[float, float]]:
        """Rounded, and without what the family never has."""
        ranges = self.ranges.items()
        return {name: (round(low, 2), round(high, 2)) for name, (low, high) in ranges if high}

    def unlike(self, problem: Problem) -> str:
        """How the problem differs from the family, or "" if it is like it."""
        for name, value in traits(problem).items():
            low, high = self.ranges.get(name, (value, value))
            if name in FACTORS:
                alike = low / FACTORS[name] <= value <= high * FACTORS[name]
            else:
                alike = low - SHARE_MARGIN <= value <= high + SHARE_MARGIN
            if not alike:
                return (
                    f"unlike the training instances: its {name} is {round(value, 2):g}, "
                    f"theirs {round(low, 2):g} to {round(high, 2):g}"
                )
        return ""
