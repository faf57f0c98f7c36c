"""The fitted policy, whole or without some of its parts."""

from dataclasses import replace
from pathlib import Path

from mipguide.backdoors.selection import in_tiers
from mipguide.case import Case, Guide
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.methods.random import Random
from mipguide.model import Model
from mipguide.policy import Part, Policy


class Fitted(Method):
    without: tuple[Part, ...] = ()
    random_priorities: bool = False
    """A control: as many priorities as the policy gives, on random variables."""

    def file(self, name: str) -> str:
        return f"{self.kind}.policy"

    def load(self, file: Path | None, base: Guide | None) -> Guide:
        assert file
        policy = Policy.load(file).without(self.without)
        policy.preload()
        if not (self.random_priorities and (priorities := policy.priorities)):
            return policy.guide
        rest, random = policy.without(["priorities"]), Random(kind="random", size="all").ready()
        return lambda case: replace(
            rest.guide(case), priorities=in_tiers(random(case), priorities.tiers).priorities
        )

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        """Without its file, like any method that has learned nothing."""
        return Guidance()


METHOD = Fitted
