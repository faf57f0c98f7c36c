"""What a method tells a solver. It changes the path to the optimum, never the optimum."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import csr_array

Value = bool | int | float | str


@dataclass(frozen=True, eq=False)
class Cuts:
    """Rows `matrix @ x <= upper` that every feasible solution satisfies. `names` are x's."""

    matrix: csr_array = field(default_factory=lambda: csr_array((0, 0)))
    upper: np.ndarray = field(default_factory=lambda: np.zeros(0))
    names: tuple[str, ...] = ()
    taken: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.upper)

    def __getitem__(self, rows: np.ndarray) -> "Cuts":
        return Cuts(self.matrix[rows], self.upper[rows], self.names, self.numbers[rows])

    @property
    def numbers(self) -> np.ndarray:
        """Each cut's row in the set that they were first taken from."""
        return np.arange(len(self)) if self.taken is None else self.taken

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cuts) and self.digest == other.digest

    @property
    def digest(self) -> str:
        if not self:
            return ""
        parts = self.upper, self.matrix.data, self.matrix.indices, self.matrix.indptr
        return hashlib.sha256(
            np.concatenate(parts).tobytes() + repr(self.names).encode()
        ).hexdigest()


@dataclass(frozen=True)
class Guidance:
    """Empty guidance is the default solver."""

    priorities: Mapping[str, int] = field(default_factory=dict)
    """By variable name. The solver branches on higher ones first; unnamed variables have 0."""
    cuts: Cuts = field(default_factory=Cuts)
    """Added to the problem before the solve."""
    root_separation: bool = True
    """Whether the solver looks for cuts of its own at the root."""
    tree_separation: bool = True
    """The same, below the root."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """The solver's own parameters, among those in its `Space`."""
    dive: bool = False
    """Whether to start from a quick solution near the root LP's."""
    fallback_seconds: float | None = None
    """After this long by the goal's clock, the solve goes on with the solver's defaults."""

    def __bool__(self) -> bool:
        return self != Guidance(fallback_seconds=self.fallback_seconds)

    @classmethod
    def from_tiers(cls, tiers: Iterable[Iterable[str]]) -> Self:
        """Branch on the first tier first. A backdoor is a single tier."""
        ascending = enumerate(reversed(list(tiers)), start=1)
        return cls({name: priority for priority, tier in ascending for name in tier})
