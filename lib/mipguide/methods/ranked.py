"""Cuts its base's ranking into tiers of priorities, whose number and size validation chooses.

Within a tier the solver chooses as usual. Small tiers spare it strong branching; large ones
leave it room to correct the ranking.
"""

from itertools import accumulate, pairwise
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from mipguide.guidance import Guidance
from mipguide.methods.base import Case
from mipguide.methods.choice import Choice

Tiers = Annotated[tuple[PositiveInt, ...], Field(min_length=1)] | Literal["all"]
"""The size of each tier, first to last; "all" gives every variable a tier of its own."""


class Ranked(Choice):
    base: str = "ranker"
    tiers: tuple[Tiers, ...] = Field(((8, 16), (4, 4, 8, 16, 32), "all"), min_length=1)
    option_keys = {"tiers"}  # noqa: RUF012

    @property
    def choices(self) -> tuple[Tiers, ...]:
        return self.tiers

    def describe(self, choice: int) -> str:
        return f"tiers {self.tiers[choice]}"

    def option(self, choice: int, case: Case, proposal: Guidance) -> Guidance:
        if (sizes := self.tiers[choice]) == "all":
            return proposal
        ranking = sorted(proposal.priorities, key=lambda name: -proposal.priorities[name])
        return Guidance.from_tiers(ranking[a:b] for a, b in pairwise([0, *accumulate(sizes)]))


METHOD = Ranked
