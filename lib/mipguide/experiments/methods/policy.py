"""The fitted policy, whole or without some of its parts."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from mipguide.errors import unknown
from mipguide.experiments.methods.base import Method
from mipguide.experiments.methods.random import Random
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.selection import Size
from mipguide.learning.case import Case, Guide
from mipguide.learning.model import Model
from mipguide.policy import Policy
from mipguide.policy.parts import PARTS
from mipguide.solvers.registry import Ability


def _part(name: str) -> str:
    if name not in PARTS:
        raise ValueError(unknown("part", name, list(PARTS)))
    return name


class Fitted(Method):
    without: tuple[Annotated[str, AfterValidator(_part)], ...] = ()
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
        if not (self.random_priorities and "priorities" in policy.parts):
            return policy.guide
        rest = policy.without(["priorities"])
        random = Random(kind="random", size=self.random_priorities).ready()
        return lambda case: replace(rest.guide(case), priorities=random(case).priorities)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        """Without its file, like any method that has learned nothing."""
        return Guidance()


METHOD = Fitted
