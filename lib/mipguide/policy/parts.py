"""What a policy has learned beyond settings."""

from functools import cached_property

import numpy as np
from pydantic import ConfigDict, Field

from mipguide.backdoors.selection import Tiers, greedy, in_tiers
from mipguide.case import Case
from mipguide.cuts.bags import count_of
from mipguide.cuts.selection import diverse, top
from mipguide.guidance import Cuts
from mipguide.model import Model
from mipguide.settings import Settings


class Scored(Settings):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    network: bytes = Field(b"", repr=False)
    """In ONNX. Without one, a rule gives the scores."""

    @cached_property
    def model(self) -> Model:
        return Model(np.frombuffer(self.network, np.uint8))


class Priorities(Scored):
    """As the method `ranked`, over the ranker or the rule of `degree`."""

    tiers: Tiers = "all"

    def of(self, case: Case) -> dict[str, int]:
        scores = case.variable_scores(self.model) if self.network else case.degree_scores
        return dict(in_tiers(greedy(case.problem, scores, "all"), self.tiers).priorities)


class AddedCuts(Scored):
    """As the method `adaptive_cuts`, over TabNet or the rule of `distance`."""

    share: float = Field(gt=0, le=1)
    max_cosine: float = 0.9

    def of(self, case: Case) -> Cuts:
        if not case.pool:
            return Cuts()
        scores = case.cut_scores(self.model if self.network else "distance")
        ranked = top(case.pool.cuts, scores, 1)
        return diverse(ranked, count_of(self.share, len(ranked)), self.max_cosine)
