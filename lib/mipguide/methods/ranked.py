"""Cuts its base's ranking into tiers of priorities, whose number and size validation chooses.

Within a tier the solver chooses as usual. Small tiers spare it strong branching; large ones
leave it room to correct the ranking.
"""

from pydantic import Field

from mipguide.backdoors.selection import Tiers, in_tiers
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.choice import Choice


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
        return in_tiers(proposal, self.tiers[choice])


METHOD = Ranked
