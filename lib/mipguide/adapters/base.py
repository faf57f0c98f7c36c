"""What each modelling layer provides, and what they share."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from mipguide.errors import InputError
from mipguide.problem import Floats, Problem
from mipguide.solvers.base import Status
from mipguide.solvers.files.draft import INFINITY, LARGEST_COEFFICIENT, Draft, Fault
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

UNWRITABLE_START = re.compile(r"\0(?:[$*]|(?='MARKER'))")
"""Of a name that follows NUL, in an MPS file. Nor can it hold white space."""


class Adapter(ABC):
    """A user's model as a problem. Its names are the same from day to day, and in a file."""

    title: str
    problem: Problem
    values: Floats
    """Those set on the model, by the problem's columns, and NaN for the others."""

    @abstractmethod
    def give_back(self, status: Status, objective: float | None, x: Floats | None) -> None:
        """Put an answer where the layer's users look for it."""

    @property
    def start(self) -> dict[str, float]:
        columns = np.flatnonzero(np.isfinite(self.values)).tolist()
        return dict(
            zip(
                map(self.problem.names.__getitem__, columns),
                self.values[columns].tolist(),
                strict=True,
            )
        )


class Rows:
    """A sparse matrix, row by row."""

    def __init__(self) -> None:
        self.columns: list[int] = []
        self.coefficients: list[float] = []
        self.ends = [0]

    def end_row(self) -> None:
        self.ends.append(len(self.columns))

    def matrix(self, columns: int) -> csr_array:
        entries = np.array(self.coefficients, float), np.array(self.columns, int), self.ends
        return csr_array(entries, (len(self.ends) - 1, columns))


def interval(lower: float | None, upper: float | None) -> tuple[float, float]:
    return -np.inf if lower is None else lower, np.inf if upper is None else upper


def problem_of(
    cost: Floats,
    offset: float,
    maximise: bool,
    matrix: csr_array,
    sides: ArrayLike,
    bounds: ArrayLike,
    integer: ArrayLike,
    names: Sequence[str],
    row_names: Sequence[str],
    disjunctions: StatedDisjunctions,
) -> Problem:
    """`sides` and `bounds` have a pair for each row and variable. It is checked as a file is."""
    row_limits, limits = (np.array(part, float).reshape(-1, 2) for part in (sides, bounds))
    odd_entries = np.flatnonzero(~(np.abs(matrix.data) < LARGEST_COEFFICIENT))
    for what, faulty, among in (
        ("cost of variable", np.flatnonzero(~(np.abs(cost) < INFINITY)), names),
        ("coefficient of variable", matrix.indices[odd_entries], names),
        ("bound of variable", np.flatnonzero(np.isnan(limits).any(axis=1)), names),
        ("side of row", np.flatnonzero(np.isnan(row_limits).any(axis=1)), row_names),
    ):
        if len(faulty):
            raise InputError(f"a {what} {among[faulty[0]]!r} is NaN, or too large to solve with")
    row_lower, row_upper = row_limits.T
    lower, upper = limits.T
    draft = Draft(
        *(cost, matrix, row_lower, row_upper, lower, upper, np.array(integer, bool)),
        *(_distinct(_writable(names)), _writable(row_names), maximise, float(offset), disjunctions),
    )
    try:
        return draft.problem()
    except Fault as fault:
        raise InputError(f"the model: {fault}") from None


def _writable(names: Sequence[str]) -> list[bytes]:
    text = UNWRITABLE_START.sub("\0_", "\0".join(["", *names, ""]))
    return "_".join(text.split()).encode(errors="backslashreplace").split(b"\0")[1:-1]


def _distinct(names: list[bytes]) -> list[bytes]:
    """A name's second use becomes NAME~2."""
    if len(set(names)) == len(names):
        return names
    uses: Counter[bytes] = Counter()
    distinct = []
    for name in names:
        uses[name] += 1
        distinct.append(name if uses[name] == 1 else b"%b~%d" % (name, uses[name]))
    return distinct
