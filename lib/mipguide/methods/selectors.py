"""Methods that add the best-scoring share of the pool."""

from abc import abstractmethod

import numpy as np
from pydantic import Field

from mipguide.case import Case
from mipguide.cuts.selection import top
from mipguide.guidance import Guidance
from mipguide.methods.base import Learned, Method
from mipguide.model import Model


class CutSelector(Method):
    share: float = Field(0.3, gt=0, le=1)
    """The paper's 1 − τ."""
    uses_cuts = True

    @abstractmethod
    def scores(self, case: Case, model: Model) -> np.ndarray: ...

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        if not case.pool:
            return Guidance()
        return Guidance(cuts=top(case.pool.cuts, self.scores(case, model), self.share))


class FromBags(CutSelector, Learned):
    """Learns from timed bags."""

    batch_size: int = Field(32, ge=2)

    @property
    def labels(self) -> str:
        return "bags"

    def scores(self, case: Case, model: Model) -> np.ndarray:
        return case.cut_scores(model)
