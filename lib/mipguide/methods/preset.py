"""Control: one of the search's starting points, with no search and no learning."""

from pathlib import Path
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
    solver: str = registry.AUTO
    """`auto` is whichever solver the table runs it on."""

    @model_validator(mode="after")
    def _exists(self) -> Self:
        for entry in map(registry.entry, registry.meant_by(self.solver)):
            if entry.can("settings") and self.preset not in entry.space.presets:
                known = list(entry.space.presets)
                raise ValueError(f"{unknown('preset', self.preset, known)} for {entry.title}")
        return self

    @property
    def needs(self) -> registry.Ability:
        return "settings"

    def own_solver(self, file: Path | None) -> str | None:
        return None if self.solver == registry.AUTO else self.solver

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        space = registry.entry(self.solver).space
        return Guidance(settings=space.settings(space.presets[self.preset]))


METHOD = Preset
