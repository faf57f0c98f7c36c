"""What the solver says of an instance: how long guidance takes, and where it branches."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mipguide.learning.timings import Timings
from mipguide.problem import Floats, Ints
from mipguide.runtime.store import Record
from mipguide.solvers import Run
from mipguide.solvers.base import has_no_optimum

Negatives = Literal["overlap", "slowest"]


@dataclass(frozen=True)
class Branchings(Record):
    """The column and depth of each branching in an ordinary solve."""

    columns: Ints
    depths: Ints
    remark: str = ""

    @classmethod
    def of(cls, run: Run) -> Self:
        columns, depths = np.array(run.branching or [], dtype=np.int64).reshape(-1, 2).T
        return cls(columns, depths, nothing_to_learn(run))

    def shares(self, variables: int, decay: float) -> Floats:
        """How much each variable was branched on, counting `decay ** depth` each time."""
        return np.bincount(self.columns, decay**self.depths, variables).astype(float)


@dataclass(frozen=True)
class Search(Record):
    """Every candidate that MCTS weighed, as rows of columns, the highest tree weight first."""

    candidates: Ints
    weights: Floats


def nothing_to_learn(default: Run) -> str:
    """Why branching cannot matter on an instance, or "" if it can."""
    if reason := has_no_optimum(default):
        return reason
    if default.nodes > 1:
        return ""
    return "solved at the root" if default.status == "optimal" else "time limit at the root"


def remark(default: Run, fractionality: Floats, size: int) -> str:
    """What is unusual about an instance, or ""."""
    if reason := nothing_to_learn(default):
        return reason
    if (fractional := np.count_nonzero(fractionality)) < size:
        return f"{fractional} fractional variables, fewer than the backdoor size {size}"
    return "default solver hit the time limit" if default.status == "time_limit" else ""


def contrast(timings: Timings, p: int, q: int, rule: Negatives) -> tuple[Ints, Ints]:
    """The p fastest candidates, and q negatives for each, as indices of shape (p,) and (p, q).

    Both shrink to fit the candidates. A capped run is never a positive. Negatives are those
    that overlap the positive most, as in the paper, or else the slowest.
    """
    order = np.lexsort((timings.seconds, ~timings.finished))
    p = min(p, timings.finished.sum(), len(order) // 2)
    positives, slowest_first = order[:p], order[p:][::-1]
    members = (timings.priorities > 0).astype(np.int64)
    overlap = members[positives] @ members[slowest_first].T
    preference = -overlap if rule == "overlap" else np.zeros_like(overlap)
    return positives, slowest_first[np.argsort(preference, axis=1, kind="stable")[:, :q]]
