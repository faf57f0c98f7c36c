"""The backdoor paper's method: a GAT trained to tell fast backdoors from similar slow ones."""

from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field

from mipguide.experiments.methods.base import FromCandidates, SinglePart
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.backdoors.labels import Negatives, contrast
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class Contrastive(FromCandidates, SinglePart, GatConfig):
    temperature: float = Field(0.07, gt=0)
    positives: int = Field(5, ge=1)
    negatives: int = Field(5, ge=1)
    negative_rule: Negatives = "overlap"
    among: Literal["fractional", "all"] = "fractional"
    """Candidates hold only fractional variables, so the loss corrects no other's score."""

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.learning.backdoors.gat_training import Example, train_gat
        from mipguide.learning.backdoors.losses import info_nce

        chosen: dict[str, dict[str, np.ndarray]] = {}

        def examples(samples: list[Sample]) -> list[Example]:
            found = []
            for name, graph, timings in samples:
                good, bad = contrast(timings, self.positives, self.negatives, self.negative_rule)
                if len(good):
                    columns = np.array(timings.candidates)
                    sets: dict[str, Any] = {"positives": columns[good], "negatives": columns[bad]}
                    chosen[name] = sets
                    loss = partial(info_nce, **sets, temperature=self.temperature)
                    found.append(Example(graph, loss))
            return found

        model = train_gat(examples(train), examples(validation), self, seed)
        return Model(model.network, model.history, chosen) if model else model

    def part(self, model: Model) -> Part:
        return Priorities(network=model.network.tobytes(), size=self.size, among=self.among)


METHOD = Contrastive
