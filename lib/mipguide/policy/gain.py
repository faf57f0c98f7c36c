"""What a policy was measured to gain."""

from typing import Self

from pydantic import Field, model_validator

from mipguide.policy.parts import LEARNED
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry

FALLBACK = 4
"""Times the default's mean in training. Where the default takes ten times that mean, a guided solve
that is given up has then cost under half as much again."""


class Ratio(Validated):
    """A speed-up with its 95% interval."""

    speedup: float
    low: float
    high: float
    at_least: bool = False
    """Whether some of the slower side's solves were stopped, so that the truth is higher."""

    def __str__(self) -> str:
        interval = f"(95% interval {self.low:.2f}–{self.high:.2f})"
        return f"{'at least ' * self.at_least}{self.speedup:.2f}× {interval}"


class Finish(Validated):
    """How solves end under a time limit."""

    time_limit: float = Field(gt=0)
    default_gap: float
    gap: float
    """Mean primal gaps at the limit."""
    matched_seconds: float | None
    """When the policy has what the default ends with, as a median. None if it mostly never does."""

    def __str__(self) -> str:
        text = (
            f"At {self.time_limit:g} s its solution is {100 * self.gap:.3g}% from the best known "
            f"on average, and the default's {100 * self.default_gap:.3g}%."
        )
        if self.matched_seconds is None:
            return text
        return f"{text} It typically matches the default's last after {self.matched_seconds:.2g} s."


class Gain(Ratio):
    """Over the better default solver, on instances that the search never saw."""

    instances: int
    default_seconds: float
    seconds: float
    """Means, in CPU seconds a solve, overhead included. Under a time limit, primal integrals."""
    fit_seconds: float
    """Of all cores together."""
    parts: dict[str, Ratio]
    """As `settings`, all that is not learned over the default; each learned part over the rest."""
    longest_seconds: float | None = None
    """The policy's slowest solve."""
    baseline: str | None = None
    """The solver whose default that is, if the fit chose among several."""
    others: dict[str, Ratio] = {}  # noqa: RUF012
    """The gain over each other solver's default."""
    finish: Finish | None = None
    """If the goal has a time limit."""

    @model_validator(mode="after")
    def _names_solvers(self) -> Self:
        for solver in filter(None, [self.baseline, *self.others]):
            registry.entry(solver)
        return self

    @property
    def payback(self) -> int:
        """The number of solves after which the fit has paid for itself."""
        return int(self.fit_seconds / max(self.default_seconds - self.seconds, 1e-9)) + 1

    @property
    def fallback_seconds(self) -> float:
        """How long a guided solve runs before the solver's defaults take over."""
        longest = 1.5 * (self.longest_seconds or 0)
        return round(max(FALLBACK * self.default_seconds, longest) + 0.5, 3)

    def verdict(self, solver: str) -> list[str]:
        titles = {name: entry.title for name, entry in registry.entries().items()}
        parts = self.parts if self.parts.keys() != {"settings"} else {}
        better = "A lower primal integral" if self.finish else "Faster"
        saving = (
            f"A solve takes {self.seconds:.2f} s instead of {self.default_seconds:.2f} s on "
            f"average, so the fit has paid for itself after {self.payback:,} solves."
        )
        return [
            f"{better} than default {titles[self.baseline or solver]}: {self}, on {self.instances} "
            "instances kept aside.",
            *(
                f"{better} than default {titles[name]}: {ratio}."
                for name, ratio in self.others.items()
            ),
            *(
                f"  {name} {'add' if name in LEARNED else 'alone give'} {ratio}"
                for name, ratio in parts.items()
            ),
            str(self.finish or saving),
        ]
