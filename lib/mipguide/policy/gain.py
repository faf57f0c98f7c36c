"""What a policy was measured to gain."""

from mipguide.settings import Settings
from mipguide.solvers import registry


class Ratio(Settings):
    """A speed-up with its 95% interval."""

    speedup: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.speedup:.2f}× (95% interval {self.low:.2f}–{self.high:.2f})"


class Gain(Ratio):
    """Over the default solver, on instances that the search never saw."""

    instances: int
    default_seconds: float
    seconds: float
    """Means, in CPU seconds a solve, overhead included."""
    fit_seconds: float
    """Of all cores together."""
    parts: dict[str, Ratio]
    """The settings alone over the default; each learned part over the policy without it."""

    @property
    def payback(self) -> int:
        """The number of solves after which the fit has paid for itself."""
        return int(self.fit_seconds / (self.default_seconds - self.seconds)) + 1

    def verdict(self, solver: str) -> list[str]:
        verbs = {"settings": "alone give", "priorities": "add", "cuts": "add"}
        return [
            f"Faster than default {registry.entry(solver).title}: {self}, on {self.instances} "
            "instances kept aside.",
            *(f"  {part} {verbs[part]} {ratio}" for part, ratio in self.parts.items()),
            f"A solve takes {self.seconds:.2f} s instead of {self.default_seconds:.2f} s on "
            f"average, so the fit has paid for itself after {self.payback:,} solves.",
        ]
