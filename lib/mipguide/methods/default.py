"""Control: the solver as it comes."""

from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.model import Model


class Default(Method):
    @property
    def needs(self) -> None:
        return None

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return Guidance()


METHOD = Default
