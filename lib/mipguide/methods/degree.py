"""Control: a rule that needs no learning, column degree × root fractionality."""

from mipguide.backdoors.selection import Size, greedy
from mipguide.guidance import Guidance
from mipguide.methods.base import Case, Method
from mipguide.model import Model


class Degree(Method):
    size: Size = 8

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return greedy(case.problem, case.problem.degree * case.fractionality, self.size)


METHOD = Degree
