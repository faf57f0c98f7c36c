"""The scorer of Ferber et al. 2021: ranks whole candidates, and picks among sampled ones."""

from functools import partial

from pydantic import Field

from mipguide.experiments.methods.base import FromCandidates, SinglePart
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class Scorer(FromCandidates, SinglePart, GatConfig):
    margin: float = Field(0.1, ge=0)
    samples: int = Field(50, ge=1)
    learning_rate: float = Field(5e-3, gt=0)
    batch_size: int = Field(128, ge=1)
    weight_decay: float = Field(0, ge=0)

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.learning.backdoors.gat_training import Example, train_gat
        from mipguide.learning.backdoors.losses import pairwise_ranking

        def examples(samples: list[Sample]) -> list[Example]:
            loss = partial(pairwise_ranking, margin=self.margin)
            return [
                Example(graph, partial(loss, seconds=timings.seconds), timings.candidates)
                for _, graph, timings in samples
                if len(set(timings.seconds)) > 1
            ]

        return train_gat(examples(train), examples(validation), self, seed)

    def part(self, model: Model) -> Part:
        return Priorities(network=model.network.tobytes(), size=self.size, samples=self.samples)


METHOD = Scorer
