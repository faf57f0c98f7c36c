"""The cut paper's heuristic baselines: the cuts that are highest in one feature."""

from typing import Literal

import numpy as np

from mipguide.case import Case
from mipguide.methods.selectors import CutSelector
from mipguide.model import Model


class CutRule(CutSelector):
    feature: Literal["violation", "distance", "parallelism", "expected_improvement"]

    def scores(self, case: Case, model: Model) -> np.ndarray:
        return case.cut_scores(self.feature)


METHOD = CutRule
