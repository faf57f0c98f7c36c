"""What the user wants of a solve, and what a run costs them."""

import math
import time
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
        return f"a gap of {percentage(self.gap)}" if self.gap else "a proven optimum"

    def clock(self) -> float:
        """What runs are timed by: CPU seconds on one thread, and the wall on several."""
        return cpu_seconds() if self.threads == 1 else time.monotonic()

    def cost(self, run: Outcome) -> float:
        """What the user pays for a run that reached the goal."""
        return run.seconds + run.overhead_seconds


def relative_gap(objective: float | None, bound: float | None) -> float | None:
    """|objective − bound| / |objective|, as in HiGHS and Gurobi. None if that is not finite."""
    if objective is None or bound is None:
        return None
    if math.isclose(objective, bound, abs_tol=1e-9):
        return 0.0
    return abs(objective - bound) / abs(objective) if objective else None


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
