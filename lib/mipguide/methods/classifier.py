"""The classifier of Ferber et al. 2021: takes its base's backdoor, or the default solver."""

from functools import partial

from pydantic import Field

from mipguide.backdoors.settings import Training
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import Refinement, Sample
from mipguide.model import Model


class Classifier(Refinement, Training):
    learning_rate: float = Field(5e-3, gt=0)
    batch_size: int = Field(128, ge=1)
    weight_decay: float = Field(0, ge=0)
    splits = ["classifier_train"], ["classifier_validation"]

    def options(self, case: Case, proposal: Guidance) -> list[Guidance]:
        return [proposal]

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.backdoors.losses import binary_cross_entropy
        from mipguide.backdoors.training import Example, fit

        def examples(samples: list[Sample]) -> list[Example]:
            found = []
            for _, graph, trial in samples:
                if trial.priorities.any():
                    faster = bool(trial.seconds[0] < trial.default_seconds)
                    loss = partial(binary_cross_entropy, label=faster)
                    found.append(Example(graph, loss, trial.candidates))
            return found

        return fit(examples(train), examples(validation), self, seed)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        candidate = tuple(case.problem.position[name] for name in proposal.priorities)
        faster = case.graph.candidate_logits(model, [candidate])[0] > 0
        return proposal if faster else Guidance()


METHOD = Classifier
