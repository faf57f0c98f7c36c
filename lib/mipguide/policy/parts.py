"""What a policy has learned beyond settings."""

from functools import lru_cache

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from mipguide.backdoors.selection import Tiers, greedy, in_tiers
from mipguide.case import Case
from mipguide.cuts.bags import count_of
from mipguide.cuts.selection import diverse, top
from mipguide.guidance import Cuts
from mipguide.model import Model
from mipguide.settings import Settings

MAX_NETWORK_BYTES = 8 * 2**20
"""Those that a fit trains have 0.2 MiB."""


class Scored(Settings):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    network: bytes = Field(b"", repr=False)
    """In ONNX. Without one, a rule gives the scores."""

    @field_validator("network")
    @classmethod
    def _is_plain(cls, network: bytes) -> bytes:
        if len(network) > MAX_NETWORK_BYTES:
            raise ValueError(f"the network is larger than {MAX_NETWORK_BYTES // 2**20} MiB")
        if network:
            from mipguide.network import check

            check(network)
        return network

    @property
    def model(self) -> Model:
        return _model(self.network)


@lru_cache(maxsize=8)
def _model(network: bytes) -> Model:
    """Kept outside the policy, which so stays plain data that can be copied and compared."""
    return Model(np.frombuffer(network, np.uint8))


class Priorities(Scored):
    """As the method `ranked`, over the ranker or the rule of `degree`."""

    tiers: Tiers = "all"

    def of(self, case: Case) -> dict[str, int]:
        scores = case.variable_scores(self.model) if self.network else case.degree_scores
        return dict(in_tiers(greedy(case.problem, scores, "all"), self.tiers).priorities)


class AddedCuts(Scored):
    """As the method `adaptive_cuts`, over TabNet or the rule of `distance`."""

    share: float = Field(gt=0, le=1)
    max_cosine: float = Field(0.9, ge=-1, le=1)

    def of(self, case: Case) -> Cuts:
        if not case.pool:
            return Cuts()
        scores = case.cut_scores(self.model if self.network else "distance")
        ranked = top(case.pool.cuts, scores, 1)
        return diverse(ranked, count_of(self.share, len(ranked)), self.max_cosine)
