"""The scorer of Ferber et al. 2021: ranks whole candidates, and picks among sampled ones."""

from functools import partial

from pydantic import Field

from mipguide.backdoors.sampling import sample_distinct
from mipguide.backdoors.selection import backdoor
from mipguide.backdoors.settings import Training
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import FromCandidates, Sample
from mipguide.model import Model


class Scorer(FromCandidates, Training):
    margin: float = Field(0.1, ge=0)
    samples: int = Field(50, ge=1)
    learning_rate: float = Field(5e-3, gt=0)
    batch_size: int = Field(128, ge=1)
    weight_decay: float = Field(0, ge=0)

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.backdoors.losses import pairwise_ranking
        from mipguide.backdoors.training import Example, fit

        def examples(samples: list[Sample]) -> list[Example]:
            loss = partial(pairwise_ranking, margin=self.margin)
            return [
                Example(graph, partial(loss, seconds=timings.seconds), timings.candidates)
                for _, graph, timings in samples
                if len(set(timings.seconds)) > 1
            ]

        return fit(examples(train), examples(validation), self, seed)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        candidates = sample_distinct(case.graph.fractionality, self.size, self.samples, case.rng)
        if not candidates:
            return Guidance()
        best = case.graph.candidate_logits(model, candidates).argmax()
        return backdoor(case.problem, candidates[best])


METHOD = Scorer
