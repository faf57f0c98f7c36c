"""The backdoor paper's method: a GAT trained to tell fast backdoors from similar slow ones."""

from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field

from mipguide.backdoors.labels import Negatives, contrast
from mipguide.backdoors.selection import greedy
from mipguide.backdoors.settings import Training
from mipguide.case import Case
from mipguide.guidance import Guidance
from mipguide.methods.base import FromCandidates, Sample
from mipguide.model import Model


class Contrastive(FromCandidates, Training):
    temperature: float = Field(0.07, gt=0)
    positives: int = Field(5, ge=1)
    negatives: int = Field(5, ge=1)
    negative_rule: Negatives = "overlap"
    among: Literal["fractional", "all"] = "fractional"

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.backdoors.losses import info_nce
        from mipguide.backdoors.training import Example, fit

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

        model = fit(examples(train), examples(validation), self, seed)
        return Model(model.network, model.history, chosen) if model else model

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        # Candidates hold only fractional variables, so the loss corrects no other's score.
        first = case.graph.fractionality > 0 if self.among == "fractional" else None
        return greedy(case.problem, case.variable_scores(model), self.size, first)


METHOD = Contrastive
