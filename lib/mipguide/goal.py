"""What the user wants of a solve, and what a run costs them."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from mipguide.errors import InputError
from mipguide.runtime.isolation import cpu_seconds

MOST_THREADS = 1024


class Outcome(Protocol):
    """What a run's cost depends on."""

    @property
    def seconds(self) -> float: ...
    @property
    def overhead_seconds(self) -> float: ...


@dataclass(frozen=True)
class Goal:
    """The user's stopping rule. No search changes it. The default is a proven optimum."""

    gap: float = 0.0
    """A run is `optimal` once its `relative_gap` is proven to be at most this."""
    time_limit: float | None = None
    """Wall seconds for all that happens after the file is read."""
    threads: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "gap", parse_gap(self.gap))
        if self.time_limit is not None and not self.time_limit >= 0:
            raise InputError(f"the time limit {self.time_limit} is not a number of seconds")
        if self.threads not in range(1, MOST_THREADS + 1):
            raise InputError(f"threads: {self.threads} is not a count from 1 to {MOST_THREADS}")

    def __str__(self) -> str:
        proof = f"a gap of {percentage(self.gap)}" if self.gap else "a proven optimum"
        if self.time_limit is None:
            return proof
        return f"the best solution within {self.time_limit:g} s" + f", or {proof}" * bool(self.gap)

    def clock(self) -> float:
        """What runs are timed by: CPU seconds on one thread, and the wall on several."""
        return cpu_seconds() if self.threads == 1 else time.monotonic()

    def cost(self, run: Outcome) -> float:
        """What the user pays for a proof. Under a time limit, they pay the `primal_integral`."""
        return run.seconds + run.overhead_seconds


def relative_gap(objective: float | None, bound: float | None) -> float | None:
    """|objective − bound| / |objective|, as in HiGHS and Gurobi. None if that is not finite."""
    if objective is None or bound is None:
        return None
    if math.isclose(objective, bound, abs_tol=1e-9):
        return 0.0
    return abs(objective - bound) / abs(objective) if objective else None


def primal_gap(objective: float | None, best: float | None) -> float:
    """|objective − best known| over the larger of the two; 1 with no solution or opposite signs."""
    if objective is None or best is None:
        return 1.0
    if math.isclose(objective, best, abs_tol=1e-9):
        return 0.0
    return min(abs(objective - best) / max(abs(objective), abs(best)), 1)


def primal_integral(
    incumbents: Sequence[tuple[float, float]], best: float | None, seconds: float
) -> float:
    """Of the primal gap over these first seconds (Berthold 2013). Over them, it is the mean gap."""
    times = [0, *(min(when, seconds) for when, _ in incumbents), seconds]
    gaps = [1, *(primal_gap(objective, best) for _, objective in incumbents)]
    return sum(gap * (end - start) for gap, start, end in zip(gaps, times, times[1:], strict=False))


def parse_gap(gap: str | float) -> float:
    """The share that 0.01, "0.01" or "1%" stands for."""
    text = str(gap).strip()
    try:
        share = float(f"{text[:-1].strip()}e-2") if text.endswith("%") else float(text)
    except ValueError:
        raise InputError(f"the gap '{gap}' is not a share such as 0.01 or 1%") from None
    if not 0 <= share < 1:
        hint = (
            f"; for {text} percent, write {text}%" if 1 <= share < 100 and "%" not in text else ""
        )
        raise InputError(f"the gap '{gap}' is not from 0 to under 100%{hint}")
    return share


def percentage(share: float) -> str:
    return f"{100 * share:.6g}%"
