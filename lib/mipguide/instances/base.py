"""What the generators share."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from mipguide.problem import Floats, Problem
from mipguide.runtime.validated import Validated


class Generator(Validated):
    """A family of random instances. Its fields are the family's parameters."""

    @abstractmethod
    def build(self, rng: np.random.Generator) -> Problem: ...

    def generate(self, seed: int | Sequence[int]) -> Problem:
        return self.build(np.random.default_rng(seed))


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(np.size(rows)), (rows, columns)), shape=shape)


def assemble(
    cost: ArrayLike,
    matrix: csr_array,
    row_lower: ArrayLike = -np.inf,
    row_upper: ArrayLike = np.inf,
    upper: ArrayLike = 1,
    integer: ArrayLike = True,
    maximise: bool = False,
) -> Problem:
    """Variables start at 0, and are binary unless `upper` or `integer` say otherwise."""
    rows, columns = matrix.shape
    matrix.eliminate_zeros()
    return Problem(
        cost=np.asarray(cost, dtype=float),
        matrix=matrix,
        row_lower=np.full(rows, row_lower, dtype=float),
        row_upper=np.full(rows, row_upper, dtype=float),
        lower=np.zeros(columns),
        upper=np.full(columns, upper, dtype=float),
        integer=np.full(columns, integer),
        names=tuple(f"x{column}" for column in range(columns)),
        maximise=maximise,
    )


def packing(value: Floats, matrix: csr_array) -> Problem:
    return assemble(value, matrix, row_upper=1, maximise=True)
