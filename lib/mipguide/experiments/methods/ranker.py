"""Ranks every integer variable by how early and often SCIP is predicted to branch on it."""

from pydantic import Field

from mipguide.experiments.methods.base import Learned, SinglePart
from mipguide.learning.backdoors.ranker import DECAY, RankerConfig, train_ranker
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class BranchingRanker(Learned, SinglePart, RankerConfig):
    decay: float = Field(DECAY, gt=0, le=1)

    @property
    def labels(self) -> str:
        return "branchings"

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        return train_ranker(train, validation, self, seed, self.decay)

    def part(self, model: Model) -> Part:
        return Priorities(network=model.network.tobytes())


METHOD = BranchingRanker
