"""Control: cuts drawn uniformly from the pool. With a share of 1, all of them."""

from mipguide.experiments.methods.selectors import CutSelector
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.learning.cuts.selection import top
from mipguide.learning.model import Model


class RandomCuts(CutSelector):
    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        if not case.pool:
            return Guidance()
        return Guidance(cuts=top(case.pool.cuts, case.rng.random(len(case.pool)), self.share))


METHOD = RandomCuts
