"""The part that looks for a solution near the root LP's, before the solver starts."""

from typing import Self

from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.policy.parts.base import Part, Prior


class Dive(Part):
    """See `solvers/diving.py`."""

    position = 10
    is_learned = False
    prior = Prior(0.1, 0.5)

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        return {"on": cls()}

    def guidance(self, case: Case) -> Guidance:
        return Guidance(dive=True)

    def describe(self) -> str:
        return "starts the solver from a quick solution near the root LP's"


PART = Dive
