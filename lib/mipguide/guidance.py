"""What a method tells a solver. It changes the path to the optimum, never the optimum."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Guidance:
    """Empty guidance is the default solver."""

    priorities: Mapping[str, int] = field(default_factory=dict)
    """By variable name. The solver branches on higher ones first; unnamed variables have 0."""

    def __bool__(self) -> bool:
        return bool(self.priorities)

    @classmethod
    def from_tiers(cls, tiers: Iterable[Iterable[str]]) -> Self:
        """Branch on the first tier first. A backdoor is a single tier."""
        ascending = enumerate(reversed(list(tiers)), start=1)
        return cls({name: priority for priority, tier in ascending for name in tier})
