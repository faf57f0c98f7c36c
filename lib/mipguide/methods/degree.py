"""Control: a rule that needs no learning, column degree × root fractionality."""

from mipguide.backdoors.selection import Size, greedy
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.model import Model


class Degree(Method):
    size: Size = 8

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return greedy(case.problem, case.degree_scores, self.size)


METHOD = Degree
