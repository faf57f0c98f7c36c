"""Cuts its base's ranking into tiers of priorities, whose number and size validation chooses.

Within a tier the solver chooses as usual. Small tiers spare it strong branching; large ones
leave it room to correct the ranking.
"""

from pydantic import Field

from mipguide.experiments.methods.best_on_validation import BestOnValidation
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.selection import TIERS, Tiers
from mipguide.learning.case import Case
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class TieredPriorities(BestOnValidation):
    base: str = "ranker"
    tiers: tuple[Tiers, ...] = Field(TIERS, min_length=1)
    option_keys = {"tiers"}  # noqa: RUF012

    @property
    def choices(self) -> tuple[Tiers, ...]:
        return self.tiers

    def describe(self, choice: int) -> str:
        return f"tiers {self.tiers[choice]}"

    def option(self, choice: int, case: Case, proposal: Guidance) -> Guidance:
        return Priorities(tiers=self.tiers[choice]).refined(case, proposal)

    def option_parts(self, choice: int, base: list[Part], solver: str) -> list[Part]:
        return self.changed(base, Priorities, tiers=self.tiers[choice])


METHOD = TieredPriorities
