"""What the parsers share: a model as its file states it, and the faults that a file can have."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from mipguide.problem import Bools, Floats, Problem
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions
from mipguide.solvers.files.text import decode

INFINITY = 1e20
"""Bounds and sides from here on are infinite, as in every solver."""
LARGEST_COEFFICIENT = 1e15
"""No solver's tolerances mean anything in a row with such a one."""


class Fault(Exception):
    """Why a file cannot be read, and on which line if it is on one."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.line = line

    @classmethod
    def unsupported(cls, feature: str, line: int) -> Self:
        return cls(f"{feature} are not supported", line)

    @classmethod
    def not_a_number(cls, word: bytes, line: int) -> Self:
        if re.fullmatch(rb"[-+]?[\d.]*,\d[\d.,]*([eE][-+]?\d+)?", word):
            advice = "write a decimal point, and no thousands separator"
            return cls(f"the number {quote(word)} has a comma: {advice}", line)
        return cls(f"expected a number, found {quote(word)}", line)

    @classmethod
    def too_large(cls, value: float, line: int) -> Self:
        return cls(f"the coefficient {value:g} is too large to solve with", line)

    @classmethod
    def cut_off(cls, last: str) -> Self:
        return cls(f"empty, cut off or of another format: no {last} line")


def quote(text: bytes) -> str:
    """A piece of a file, short and harmless enough for a message."""
    shown = decode(text[:60]) + "..." * (len(text) > 60)
    return "`" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown) + "`"


@dataclass
class Draft:
    """A `Problem` with names as bytes, finite stand-ins for infinity, and repeated entries."""

    cost: Floats
    entries: coo_array | csr_array
    row_lower: Floats
    row_upper: Floats
    lower: Floats
    upper: Floats
    integer: Bools
    names: Collection[bytes]
    row_names: Collection[bytes]
    maximise: bool
    offset: float
    disjunctions: StatedDisjunctions = field(default_factory=StatedDisjunctions)

    def problem(self) -> Problem:
        if not self.names:
            raise Fault("holds no variables")
        if not abs(self.offset) < INFINITY:
            raise Fault("the objective's constant is infinite")
        names, row_names = _decoded(self.names), _decoded(self.row_names)
        if len(set(names)) < len(names):
            raise Fault("two variables' names differ only in how a byte is spelled")
        matrix = self.entries.tocsr()
        matrix.sum_duplicates()  # as in SCIP and Gurobi
        matrix.eliminate_zeros()
        lower, upper = _interval(self.lower, self.upper, "variable", self.names)
        row_lower, row_upper = _interval(self.row_lower, self.row_upper, "row", self.row_names)
        linear = Problem(
            cost=self.cost,
            matrix=matrix,
            row_lower=row_lower,
            row_upper=row_upper,
            lower=lower,
            upper=upper,
            integer=self.integer,
            names=names,
            maximise=self.maximise,
            offset=self.offset,
            row_names=row_names,
        )
        try:
            return self.disjunctions.added_to(linear)
        except ValueError as error:
            raise Fault(str(error)) from None


def _decoded(names: Collection[bytes]) -> tuple[str, ...]:
    return tuple(decode(b"\n".join(names)).split("\n")) if names else ()


def _interval(
    lower: Floats, upper: Floats, kind: str, names: Collection[bytes]
) -> tuple[Floats, Floats]:
    if not (possible := (lower < INFINITY) & (upper > -INFINITY)).all():
        name = quote(list(names)[possible.argmin()])
        raise Fault(f"{kind} {name} has a lower limit of +infinity or an upper one of -infinity")
    return np.where(lower > -INFINITY, lower, -np.inf), np.where(upper < INFINITY, upper, np.inf)
