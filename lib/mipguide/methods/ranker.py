"""Ranks every integer variable by how early and often SCIP is predicted to branch on it.

One ordinary solve labels all of an instance's variables, where backdoors need fifty solves.
"""

from functools import partial

from pydantic import Field

from mipguide.backdoors.selection import greedy
from mipguide.backdoors.settings import Training
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Learned, Sample
from mipguide.model import Model


class Ranker(Learned, Training):
    decay: float = Field(0.7, gt=0, le=1)
    """A branching at depth d counts decay ** d."""
    epochs: int = Field(40, ge=1)
    batch_size: int = Field(4, ge=1)
    learning_rate: float = Field(1e-3, gt=0)
    weight_decay: float = Field(0, ge=0)
    degree_features: bool = True

    @property
    def labels(self) -> str:
        return "branchings"

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.backdoors.losses import listwise
        from mipguide.backdoors.training import Example, fit

        def examples(samples: list[Sample]) -> list[Example]:
            found = []
            for _, graph, branchings in samples:
                shares = branchings.shares(len(graph.integer), self.decay)
                if shares[graph.integer].any():
                    loss = partial(listwise, shares=shares, among=graph.integer)
                    found.append(Example(graph, loss))
            return found

        return fit(examples(train), examples(validation), self, seed)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return greedy(case.problem, case.variable_scores(model), "all")


METHOD = Ranker
