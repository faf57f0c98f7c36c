"""What goes into a solve, what comes out, and what each solver must provide."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Literal

from mipguide.goal import Goal, relative_gap
from mipguide.guidance import Cuts, Guidance, Value
from mipguide.problem import Floats, Problem

Status = Literal[
    "optimal", "infeasible", "unbounded", "infeasible_or_unbounded", "time_limit", "error"
]
Branching = list[tuple[int, int]]
"""The (column, depth) of each node that was branched on."""
Incumbents = list[tuple[float, float]]
"""The (seconds, objective) of each improving solution."""
Profile = dict[str, tuple[float, bool]]
"""For some of a solver's knobs: the share of the time that it governs, and whether that paid."""
STRICT_TOLERANCE = 1e-9
BOUND_SPACING = 0.1
"""Between two notes of the bound, as a share of the time since the first."""


@dataclass(frozen=True)
class Limits:
    """A cap on one run in wall time, set by whoever measures. The user's own is in the `Goal`."""

    seconds: float | None = None


@dataclass(frozen=True)
class Run:
    """The outcome of one solve. Times are by its goal's clock."""

    status: Status
    objective: float | None
    bound: float | None
    nodes: int
    seconds: float
    seed: int
    solver: str
    solver_version: str
    overhead_seconds: float = 0.0
    """Spent on making the guidance: features, inference, sampling."""
    fault: str = ""
    """What went wrong, if the status is `error`."""
    solution: Floats | None = field(default=None, repr=False, compare=False)
    branching: Branching | None = field(default=None, repr=False, compare=False)
    incumbents: Incumbents = field(default_factory=list, repr=False, compare=False)
    bounds: Incumbents = field(default_factory=list, repr=False, compare=False)
    """With a `profile`: the seconds and value of the bound, now and then."""
    profile: Profile = field(default_factory=dict, repr=False, compare=False)
    fell_back: bool = False
    """Whether the guidance was given up on the way, for taking too long or for a faulty answer."""

    @property
    def gap(self) -> float | None:
        return relative_gap(self.objective, self.bound)


def has_no_optimum(run: Run) -> str:
    """Why there is no optimum to reach sooner, or "" if there is one."""
    return "" if run.status in ("optimal", "time_limit") else run.status.replace("_", " ")


class Solver(AbstractContextManager["Solver"], ABC):
    """A problem loaded into a solver, for one solve. Leaving the context frees it."""

    problem: Problem
    goal = Goal()
    incumbents: Incumbents
    """Filled during the solve, at readings of the goal's clock."""
    bounds: tuple[tuple[float, float], ...] = ()
    stop_at = math.inf
    """The reading of the goal's clock at which to stop as if at the time limit. CBC cannot."""

    @abstractmethod
    def __init__(self, problem: Problem, limits: Limits, seed: int) -> None: ...

    @abstractmethod
    def limit(self, seconds: float) -> None:
        """The wall time that `optimise` may take."""

    @abstractmethod
    def tighten(self) -> None:
        """Use the tightest tolerances that the solver can keep to."""

    def start_from(self, x: Floats) -> None:
        """Offer a solution, which a solver may pass over."""

    def settle_for(self, objective: float) -> None:
        """Allow a stop, as if at the time limit, at a solution that is at least this good."""

    def hold_back_rows(self) -> None:
        """Allow an LP's long rows to be left out until they are violated. Its optimum meets all."""

    @abstractmethod
    def pursue(self, goal: Goal) -> None:
        """Take the goal's gap and threads, and record the incumbents."""

    @staticmethod
    @abstractmethod
    def version() -> str: ...

    def take(self, guidance: Guidance) -> None:
        if guidance.priorities:
            self.prioritise(guidance.priorities)
        if guidance.cuts:
            self.add_cuts(guidance.cuts)
        for name, value in guidance.settings.items():
            self.configure(name, value)

    def configure(self, name: str, value: Value) -> None:
        """A parameter that this version of the solver lacks is passed over."""
        raise NotImplementedError

    def prioritise(self, priorities: Mapping[str, int]) -> None:
        raise NotImplementedError

    def add_cuts(self, cuts: Cuts) -> None:
        raise NotImplementedError

    def record_branching(self) -> Branching:
        """A list that fills during the solve."""
        raise NotImplementedError

    def profiler(self) -> Callable[[], Profile]:
        """Taken before the solve, and called after it. It may also `note_bound` on the way."""
        return dict

    def note_bound(self, bound: float) -> None:
        now, bounds = self.goal.clock(), self.bounds
        is_due = not bounds or now - bounds[-1][0] >= BOUND_SPACING * (now - bounds[0][0]) + 1e-3
        if is_due and abs(bound) < 1e20:
            self.bounds = (*bounds, (now, bound))

    @abstractmethod
    def optimise(self) -> Status: ...

    @abstractmethod
    def solution(self) -> Floats | None:
        """The best solution found, in the problem's column order."""

    def reduced_costs(self) -> Floats | None:
        """Of a solved LP, if the solver gives them."""
        return None

    @abstractmethod
    def bound(self) -> float: ...

    @abstractmethod
    def nodes(self) -> int: ...
