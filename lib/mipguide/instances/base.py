"""What the generators share."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from mipguide.problem import Floats, Problem
from mipguide.settings import Settings


class Generator(Settings):
    """A family of random instances. Its fields are the family's parameters."""

    @abstractmethod
    def build(self, rng: np.random.Generator) -> Problem: ...

    def generate(self, seed: int | Sequence[int]) -> Problem:
        return self.build(np.random.default_rng(seed))


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(np.size(rows)), (rows, columns)), shape=shape)


def packing(value: Floats, matrix: csr_array) -> Problem:
    """Maximise `value @ x` over binary x with `matrix @ x <= 1`."""
    return _binary(value, matrix, -np.inf, 1.0, maximise=True)


def covering(cost: Floats, matrix: csr_array) -> Problem:
    """Minimise `cost @ x` over binary x with `matrix @ x >= 1`."""
    return _binary(cost, matrix, 1.0, np.inf, maximise=False)


def _binary(cost: Floats, matrix: csr_array, lower: float, upper: float, maximise: bool) -> Problem:
    rows, columns = matrix.shape
    return Problem(
        cost=cost,
        matrix=matrix,
        row_lower=np.full(rows, lower),
        row_upper=np.full(rows, upper),
        lower=np.zeros(columns),
        upper=np.ones(columns),
        integer=np.ones(columns, dtype=bool),
        names=tuple(f"x{column}" for column in range(columns)),
        maximise=maximise,
    )
