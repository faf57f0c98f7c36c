"""What is kept of past instances: the integers of their solutions, and sketches of their data."""

import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from mipguide.errors import InputError
from mipguide.learning.starts.sketch import BUCKETS, KINDS, nearest_first, sketch
from mipguide.problem import Floats, Problem
from mipguide.runtime.validated import Validated
from mipguide.solvers import checking
from mipguide.solvers.solution_formats import read_solution
from mipguide.solvers.starting import completed

MOST_VALUES = 5_000_000
"""Solutions times integer variables. Any solution past that is left out."""
STALE = 1e-4
"""How far a file's objective may be from that of its values, which may have only six digits."""
FLOAT = np.dtype("<f4")


class Solved(NamedTuple):
    """One instance, with the integers of a checked solution."""

    objective: float
    """As if the problem were minimised."""
    values: dict[str, float]
    sketch: Floats

    @classmethod
    def of(cls, problem: Problem, x: Floats) -> "Solved":
        columns = np.flatnonzero(problem.integer).tolist()
        values = dict(zip((problem.names[j] for j in columns), x[columns].tolist(), strict=True))
        return cls(problem.sign * problem.objective(x), values, sketch(problem))

    @classmethod
    def read(cls, problem: Problem, path: Path) -> "Solved":
        """An `InputError` says why the file is not a solution of this problem."""
        values, stated = read_solution(path)
        for name in sorted(values.keys() - problem.position.keys()):
            raise InputError(f"{path}: {name[:60]!r} is not a variable of its instance")
        given = np.array([values.get(name, 0.0) for name in problem.names])
        if (fractions := problem.fractionality(given)).max(initial=0) > STALE:
            raise InputError(f"{path}: {problem.names[fractions.argmax()]!r} is not whole")
        x = checking.rounded(problem, given)
        if broken := checking.breach(problem, x):  # it may have few digits, or only its integers
            if (whole := completed(problem, x)) is None:
                raise InputError(f"{path}: breaks {broken}")
            x = whole
        objective = problem.objective(x)
        slack = STALE * max(float(np.abs(problem.cost) @ np.abs(x)), 1)
        # CBC may state it as a minimum, and without the constant.
        meant = abs(objective), abs(objective - problem.offset)
        if stated is not None and all(abs(own - abs(stated)) > slack for own in meant):
            raise InputError(
                f"{path}: is stale: it says {stated:.8g}, and its objective is {objective:.8g}"
            )
        return cls.of(problem, x)


class PastSolutions(Validated):
    """A row for each solution. A variable that its instance lacked is NaN."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    names: tuple[str, ...] = Field((), repr=False)
    values: bytes = Field(zlib.compress(b""), repr=False)
    """Little-endian floats of 32 bits, compressed by zlib."""
    sketches: bytes = Field(b"", repr=False)
    """The same, uncompressed."""

    def __len__(self) -> int:
        return len(self.sketches) // (KINDS * BUCKETS * FLOAT.itemsize)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PastSolutions) and self.model_dump() == other.model_dump()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        try:
            fits = len(self) * len(self.names) <= MOST_VALUES
            if fits and np.isfinite(self._sketches).all() and not np.isinf(self._values).any():
                return self
        except (zlib.error, ValueError):
            pass
        raise ValueError("the past solutions are damaged")

    @cached_property
    def _values(self) -> np.ndarray:
        shape = len(self), len(self.names)
        data = zlib.decompressobj().decompress(self.values, FLOAT.itemsize * (MOST_VALUES + 1))
        return np.frombuffer(data, FLOAT).reshape(shape)

    @cached_property
    def _sketches(self) -> np.ndarray:
        return np.frombuffer(self.sketches, FLOAT).reshape(len(self), KINDS, BUCKETS)

    @cached_property
    def likeness(self) -> float:
        """The mean correlation of two solutions: near 0 if a name says nothing of a value."""
        values = np.arcsinh(np.nan_to_num(self._values.astype(float)))
        if len(self) < 2 or not self.names:
            return 0.0
        values -= values.mean(axis=1, keepdims=True)
        values /= np.linalg.norm(values, axis=1, keepdims=True).clip(1e-9)
        pairs = (values.sum(axis=0) ** 2).sum() - (values**2).sum()
        return float(pairs / len(self) / (len(self) - 1))

    @classmethod
    def _of(cls, names: tuple[str, ...], values: np.ndarray, sketches: np.ndarray) -> Self:
        packed = zlib.compress(values.astype(FLOAT).clip(-1e30, 1e30).tobytes(), 1)
        return cls(names=names, values=packed, sketches=sketches.astype(FLOAT).tobytes())

    def nearest_first(self, problem: Problem) -> np.ndarray:
        if not len(self):
            return self._values
        return self._values[nearest_first(sketch(problem), self._sketches)]

    def rows(self, rows: list[int]) -> Self:
        return self._of(self.names, self._values[rows], self._sketches[rows])

    def with_last(self, solved: Solved) -> Self:
        """Unchanged if there is no room for it."""
        names = tuple(dict.fromkeys([*self.names, *solved.values]))
        if (len(self) + 1) * len(names) > MOST_VALUES:
            return self
        values = np.full((len(self) + 1, len(names)), np.nan, FLOAT)
        values[:-1, : len(self.names)] = self._values
        values[-1] = [solved.values.get(name, np.nan) for name in names]
        return self._of(names, values, np.concatenate([self._sketches, solved.sketch[None]]))
