"""Adds as many of its base's cuts as pay on validation, down to none, and no near-parallel ones.

It can also stand in for the solver's own separation. It is chosen for each family,
on that family's validation instances, wherever its base was trained.
"""

from itertools import product
from typing import Annotated

from pydantic import Field

from mipguide.experiments.methods.best_on_validation import BestOnValidation
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.cuts import AddedCuts
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry
from mipguide.solvers.registry import Ability


class AdaptiveCuts(BestOnValidation):
    base: str = "tabnet"
    shares: tuple[Annotated[float, Field(gt=0, le=1)], ...] = (0.03, 0.1, 0.3)
    """Of the pool. More than the base selects cannot be added."""
    max_cosine: float = Field(0.9, gt=0, le=1)
    stand_in: bool = True
    section = "cuts"
    option_keys = {"shares", "max_cosine", "stand_in"}  # noqa: RUF012

    @property
    def needs(self) -> Ability | None:
        return "separation" if self.stand_in else None

    @property
    def choices(self) -> list[tuple[float, bool, bool]]:
        """A share, and whether the solver's own separation runs at the root and in the tree."""
        without = product([False], [True, False], (0.0, *self.shares)) if self.stand_in else []
        with_own = [(share, True, True) for share in self.shares]
        return with_own + [(share, root, tree) for root, tree, share in without]

    def describe(self, choice: int) -> str:
        share, root, tree = self.choices[choice]
        return f"{share:.0%} of the pool" + ("" if root else " alone" + " at the root" * tree)

    def needs_base(self, choice: int) -> bool:
        return self.choices[choice][0] > 0

    def option(self, choice: int, case: Case, proposal: Guidance) -> Guidance:
        guidance = self._settings(choice, case.solver).guidance(case)
        if not (proposal and (share := self.choices[choice][0])):
            return guidance
        part = AddedCuts(share=share, max_cosine=self.max_cosine)
        return guidance | part.thinned(case, proposal.cuts)

    def option_parts(self, choice: int, base: list[Part], solver: str) -> list[Part]:
        share = self.choices[choice][0]
        cuts = self.changed(base, AddedCuts, share=share, max_cosine=self.max_cosine)
        return [self._settings(choice, solver), *(cuts if share else [])]

    def _settings(self, choice: int, solver: str) -> Settings:
        _, root, tree = self.choices[choice]
        space = registry.entry(solver).space
        off = ({} if root else space.no_root_cuts) | ({} if tree else space.no_tree_cuts)
        return Settings(parameters=space.settings(off))


METHOD = AdaptiveCuts
