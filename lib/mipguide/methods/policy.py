"""The fitted policy, whole or without some of its parts."""

from dataclasses import replace
from pathlib import Path

from mipguide.backdoors.selection import Size
from mipguide.case import Case, Guide
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.methods.random import Random
from mipguide.model import Model
from mipguide.policy import Part, Policy
from mipguide.solvers.registry import Ability


class Fitted(Method):
    without: tuple[Part, ...] = ()
    random_priorities: Size | None = None
    """A control: this many random variables in place of the policy's priorities, if it has any."""

    @property
    def needs(self) -> Ability:
        return "settings"

    def own_solver(self, file: Path | None) -> str:
        assert file
        return Policy.load(file).solver

    def file(self, name: str) -> str:
        return f"{self.kind}.policy"

    def load(self, file: Path | None, base: Guide | None) -> Guide:
        assert file
        policy = Policy.load(file).without(self.without)
        policy.preload()
        if not (self.random_priorities and policy.priorities):
            return policy.guide
        rest = policy.without(["priorities"])
        random = Random(kind="random", size=self.random_priorities).ready()
        return lambda case: replace(rest.guide(case), priorities=random(case).priorities)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        """Without its file, like any method that has learned nothing."""
        return Guidance()


METHOD = Fitted
