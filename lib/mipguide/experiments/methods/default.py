"""Control: the solver as it comes."""

from mipguide.experiments.methods.base import Method
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.learning.model import Model


class Default(Method):
    @property
    def needs(self) -> None:
        return None

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return Guidance()


METHOD = Default
