"""The classifier of Ferber et al. 2021: takes its base's backdoor, or the default solver."""

from functools import partial

from pydantic import Field

from mipguide.experiments.methods.base import Refinement
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.case import Case
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class Classifier(Refinement, GatConfig):
    learning_rate: float = Field(5e-3, gt=0)
    batch_size: int = Field(128, ge=1)
    weight_decay: float = Field(0, ge=0)
    splits = ["classifier_train"], ["classifier_validation"]

    def options(self, case: Case, proposal: Guidance) -> list[Guidance]:
        return [proposal]

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.learning.backdoors.gat_training import Example, train_gat
        from mipguide.learning.backdoors.losses import binary_cross_entropy

        def examples(samples: list[Sample]) -> list[Example]:
            found = []
            for _, graph, trial in samples:
                if trial.priorities.any():
                    faster = bool(trial.seconds[0] < trial.default_seconds)
                    loss = partial(binary_cross_entropy, label=faster)
                    found.append(Example(graph, loss, trial.candidates))
            return found

        return train_gat(examples(train), examples(validation), self, seed)

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return Priorities(classifier=model.network.tobytes()).refined(case, proposal)

    def parts(self, model: Model, base: list[Part], solver: str) -> list[Part]:
        return self.changed(base, Priorities, classifier=model.network.tobytes())


METHOD = Classifier
