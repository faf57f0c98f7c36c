"""What a method tells a solver. It changes the path to the optimum, never the optimum."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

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


@dataclass(frozen=True, eq=False)
class Start:
    """Solutions of similar problems, and how to dive around them. They need not be feasible."""

    names: tuple[str, ...] = ()
    solutions: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    """A row for each, the nearest first, with a value for each of the `names`."""
    patience: int = 0
    """The dives end once so many in a row have found nothing better."""
    solver: str = "scip"
    """For the dives."""
    share: float = 0.8
    """The most of a time limit that they may take."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Start) and self.digest == other.digest

    @property
    def digest(self) -> str:
        rest = repr((self.names, self.patience, self.solver, self.share)).encode()
        return hashlib.sha256(self.solutions.tobytes() + rest).hexdigest()


@dataclass(frozen=True)
class Guidance:
    """Empty guidance is the default solver."""

    priorities: Mapping[str, int] = field(default_factory=dict)
    """By variable name. The solver branches on higher ones first; unnamed variables have 0."""
    cuts: Cuts = field(default_factory=Cuts)
    """Added to the problem before the solve."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """The solver's own parameters, among those in its `Space`."""
    dive: bool = False
    """Whether to start from a quick solution near the root LP's."""
    start: Start | None = None
    """To start from the best solution of some dives around these."""
    own_start: Mapping[str, float] = field(default_factory=dict)
    """The user's values for some or all variables, to start from."""
    fallback_seconds: float | None = None
    """After this long by the goal's clock, the solve goes on with the solver's defaults."""

    def __bool__(self) -> bool:
        return bool(self._given().keys() - {"fallback_seconds"})

    def __or__(self, other: "Guidance") -> "Guidance":
        """With what the other gives as well. Where both give a thing, the other's counts."""
        merged: dict[str, Any] = {}
        for name, value in other._given().items():
            merged[name] = {**getattr(self, name), **value} if isinstance(value, Mapping) else value
        return replace(self, **merged)

    @property
    def identity(self) -> list[Any]:
        """For JSON. It has every field that is given, so a new one cannot reuse other timings."""
        given: dict[str, Any] = {}
        if self:
            given = {name: _plain(value) for name, value in self._given().items()}
        # Stored ledgers are keyed by these first entries.
        first = given.pop("priorities", []), given.pop("cuts", ""), True, *given.pop("settings", [])
        return [*first, *given.items()]

    def _given(self) -> dict[str, Any]:
        defaults = vars(type(self)())
        return {name: value for name, value in vars(self).items() if value != defaults[name]}

    @classmethod
    def from_tiers(cls, tiers: Iterable[Iterable[str]]) -> Self:
        """Branch on the first tier first. A backdoor is a single tier."""
        ascending = enumerate(reversed(list(tiers)), start=1)
        return cls({name: priority for priority, tier in ascending for name in tier})


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return sorted(value.items())
    if isinstance(value, Start):
        return value.digest
    return f"checked {value.digest}" if isinstance(value, Cuts) else value
