"""Control: the solver as it comes."""

from mipguide.backdoors.model import Model
from mipguide.guidance import Guidance
from mipguide.methods.base import Case, Method


class Default(Method):
    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return Guidance()


METHOD = Default
