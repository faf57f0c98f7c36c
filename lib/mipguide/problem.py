"""A mixed integer linear program, independent of any solver."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mipguide.disjunctions import Disjunctions

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Problem:
    """Optimise `cost @ x + offset` with `row_lower <= matrix @ x <= row_upper`, within bounds.

    Absent bounds are infinite. Names are unique: they identify variables across solvers.
    """

    cost: Floats
    matrix: csr_array
    row_lower: Floats
    row_upper: Floats
    lower: Floats
    upper: Floats
    integer: Bools
    names: tuple[str, ...]
    maximise: bool = False
    offset: float = 0.0
    row_names: tuple[str, ...] = ()
    """Empty if the rows have none. They need not be unique, and serve only messages and files."""
    disjunctions: Disjunctions = Disjunctions()  # noqa: RUF009
    """Without them the rest is a relaxation, which is all that guidance sees."""

    def __post_init__(self) -> None:
        self.matrix.sum_duplicates()  # also sorts, which scipy would otherwise do in place later

    @property
    def rows(self) -> int:
        return len(self.row_lower)

    @property
    def columns(self) -> int:
        return len(self.cost)

    @property
    def sign(self) -> float:
        """The factor that turns the objective into one to minimise."""
        return -1.0 if self.maximise else 1.0

    @property
    def binary(self) -> Bools:
        return self.integer & (self.lower == 0) & (self.upper == 1)

    @property
    def kinds(self) -> list[str]:
        """B, I or C for each variable, as the solvers spell them."""
        return np.select([self.binary, self.integer], ["B", "I"], "C").tolist()

    @cached_property
    def degree(self) -> Ints:
        """The number of rows that each variable appears in."""
        return np.bincount(self.matrix.indices, minlength=self.columns)

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def digest(self) -> str:
        """Equal for problems that a solver cannot tell apart."""
        matrix = self.matrix
        digest = hashlib.sha256(repr((self.names, matrix.shape, self.maximise)).encode())
        for part in (
            *(self.cost, self.offset, self.lower, self.upper, self.integer),
            *(self.row_lower, self.row_upper, matrix.data, matrix.indices, matrix.indptr),
        ):
            digest.update(np.asarray(part, dtype=np.float64).tobytes())
        if self.disjunctions:
            digest.update(repr(self.disjunctions).encode())
        return digest.hexdigest()

    def one_sided_rows(self) -> Iterator[tuple[str, csr_array, Floats]]:
        """Each sense ("=", ">", "<") with its rows and sides, for solvers that take no ranges."""
        equal = self.row_lower == self.row_upper
        for sense, sides, rows in (
            ("=", self.row_lower, equal),
            (">", self.row_lower, ~equal & np.isfinite(self.row_lower)),
            ("<", self.row_upper, ~equal & np.isfinite(self.row_upper)),
        ):
            if rows.any():
                yield sense, self.matrix[rows], sides[rows]

    def objective(self, x: Floats) -> float:
        return float(self.cost @ x + self.offset)

    def violation(self, x: Floats) -> float:
        """The worst breach of a row, bound or integrality, relative to the terms involved."""
        activity = self.matrix @ x
        rows = np.maximum(self.row_lower - activity, activity - self.row_upper)
        bounds = np.maximum(self.lower - x, x - self.upper)
        breaches = (
            rows / np.maximum(1, abs(self.matrix) @ np.abs(x)),
            bounds / np.maximum(1, np.abs(x)),
            self.fractionality(x),
        )
        return float(np.concatenate(breaches).max(initial=0))

    def fractionality(self, x: Floats) -> Floats:
        """Each integer variable's distance to the nearest integer; 0 for continuous ones."""
        return np.where(self.integer, np.abs(x - np.round(x)), 0.0)
