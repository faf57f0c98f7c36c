"""The part that sets the solver's own parameters."""

from collections.abc import Mapping
from typing import Any, Self

from mipguide.guidance import Guidance, Value
from mipguide.learning.case import Case
from mipguide.policy.parts.base import Part
from mipguide.solvers.registry import SolverEntry


class Settings(Part):
    """In a fit it is many knobs, those of the solver's space."""

    parameters: dict[str, Value]
    position = 0
    is_learned = False

    def __bool__(self) -> bool:
        return bool(self.parameters)

    def guidance(self, case: Case) -> Guidance:
        return Guidance(settings=self.parameters)

    def describe(self) -> str:
        return f"changes {len(self.parameters)} of the solver's parameters"

    def check(self, entry: SolverEntry) -> None:
        entry.check_values(self.parameters)

    def stored(self) -> Mapping[str, Any]:
        return self.parameters

    @classmethod
    def from_stored(cls, values: Any) -> Self:
        return super().from_stored({"parameters": values})


PART = Settings
