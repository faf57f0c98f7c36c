"""Control: one of the search's starting points, with no search and no learning."""

from pathlib import Path
from typing import Self

from pydantic import model_validator

from mipguide.errors import unknown
from mipguide.experiments.methods.base import SinglePart
from mipguide.learning.model import Model
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry


class Preset(SinglePart):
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

    def part(self, model: Model) -> Part:
        space = registry.entry(self.solver).space
        return Settings(parameters=space.settings(space.presets[self.preset]))


METHOD = Preset
