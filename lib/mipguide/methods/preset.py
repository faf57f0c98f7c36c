"""Control: one of the search's starting points, with no search and no learning."""

from typing import Self

from pydantic import model_validator

from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.model import Model
from mipguide.settings import unknown
from mipguide.solvers import registry


class Preset(Method):
    preset: str = "lean"
    solver: str = "scip"

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.preset not in registry.entry(self.solver).space.presets:
            raise ValueError(
                unknown("preset", self.preset, list(registry.entry(self.solver).space.presets))
            )
        return self

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        space = registry.entry(self.solver).space
        return Guidance(settings=space.settings(space.presets[self.preset]))


METHOD = Preset
