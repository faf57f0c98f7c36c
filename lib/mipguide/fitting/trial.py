"""What a fit compares, and one timed solve of it."""

from collections.abc import Mapping
from typing import NamedTuple

from mipguide.solvers import registry
from mipguide.solvers.base import Profile
from mipguide.solvers.space import DEFAULT, ChosenOptions


class Candidate(NamedTuple):
    """A solver with some changes to its defaults."""

    solver: str
    changes: tuple[tuple[str, str], ...] = ()
    """Sorted pairs of a knob and its option."""

    @property
    def choices(self) -> ChosenOptions:
        return dict(self.changes)

    def changed(self, changes: Mapping[str, str]) -> "Candidate":
        pairs = {**self.choices, **changes}.items()
        return Candidate(self.solver, tuple(sorted(pair for pair in pairs if pair[1] != DEFAULT)))

    def distance(self, other: "Candidate") -> int:
        """The number of knobs that they set differently."""
        return len({knob for knob, _ in set(self.changes) ^ set(other.changes)})

    def __str__(self) -> str:
        title, count = registry.entry(self.solver).title, len(self.changes)
        return f"{title} with {count} change{'s' * (count > 1)}" if count else f"default {title}"


class Trial(NamedTuple):
    """A solve to be timed."""

    candidate: Candidate
    instance: int
    seed: int
    cap: float
    """The seconds at which it stops."""


class TrialResult(NamedTuple):
    """How a trial went."""

    trial: Trial
    seconds: float
    """Its cost under the goal. If it did not finish, only a lower bound."""
    finished: bool
    nodes: int = 0
    gap: float | None = None
    first_solution: float | None = None
    """Seconds."""
    objective: float | None = None
    bound: float | None = None
    """Both as if the problem were minimised."""
    profile: Profile = {}  # noqa: RUF012
    fault: str = ""
    cpu_share: float | None = None
    """CPU time over wall time, if it ran for long enough to tell. A busy machine lowers it."""
    incumbents: tuple[tuple[float, float], ...] = ()
    bounds: tuple[tuple[float, float], ...] = ()
    """Both within the cap, overhead included, as if the problem were minimised."""
    primal_gap: float = 0
    """At its end, under a time limit."""
