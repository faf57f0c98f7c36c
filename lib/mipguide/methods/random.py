"""Control: variables drawn uniformly among those that are fractional in the root LP."""

from mipguide.backdoors.selection import Size, greedy
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.model import Model


class Random(Method):
    size: Size = 8

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        scores = case.rng.random(case.problem.columns)
        return greedy(case.problem, scores, self.size, first=case.fractionality > 0)


METHOD = Random
