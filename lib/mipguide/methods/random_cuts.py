"""Control: cuts drawn uniformly from the pool. With a share of 1, all of them."""

import numpy as np

from mipguide.case import Case
from mipguide.methods.selectors import CutSelector
from mipguide.model import Model


class RandomCuts(CutSelector):
    def scores(self, case: Case, model: Model) -> np.ndarray:
        return case.rng.random(len(case.pool))


METHOD = RandomCuts
