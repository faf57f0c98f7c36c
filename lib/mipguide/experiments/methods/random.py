"""Control: variables drawn uniformly among those that are fractional in the root LP."""

from mipguide.experiments.methods.base import Method
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.selection import Size, greedy
from mipguide.learning.case import Case
from mipguide.learning.model import Model


class Random(Method):
    size: Size = 8

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        scores = case.rng.random(case.problem.columns)
        return greedy(case.problem, scores, self.size, first=case.fractionality > 0)


METHOD = Random
