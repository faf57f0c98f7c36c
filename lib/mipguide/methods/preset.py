"""Control: one of the search's starting points, with no search and no learning."""

from typing import Literal, Self

from pydantic import model_validator

from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.model import Model
from mipguide.settings import unknown
from mipguide.solvers.spaces import SPACES


class Preset(Method):
    preset: str = "lean"
    solver: Literal["scip", "gurobi"] = "scip"

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.preset not in SPACES[self.solver].presets:
            raise ValueError(unknown("preset", self.preset, list(SPACES[self.solver].presets)))
        return self

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        space = SPACES[self.solver]
        return Guidance(settings=space.settings(space.presets[self.preset]))


METHOD = Preset
