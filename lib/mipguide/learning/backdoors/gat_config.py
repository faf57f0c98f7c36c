"""How the backdoor networks are built and trained."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from mipguide.learning.model import Sample
from mipguide.runtime.validated import Validated

STEP_SECONDS, EDGE_SECONDS = 0.005, 1.2e-6
"""Rough costs of training, from benchmarks/gat.py. A fit's search absorbs their error."""
FEWEST_EPOCHS = 5


class GatConfig(Validated):
    """The defaults are the paper's, for its contrastive model."""

    epochs: int = Field(100, ge=1)
    batch_size: int = Field(32, ge=1)
    learning_rate: float = Field(5e-4, gt=0)
    weight_decay: float = Field(0.01, ge=0)
    width: int = Field(64, ge=1, le=4096)
    heads: int = Field(8, ge=1)
    degree_features: bool = False

    @model_validator(mode="after")
    def _heads_share_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self

    def within(self, seconds: float, samples: Sequence[Sample]) -> Self | None:
        """With the epochs that fit into this time, unless they are too few."""
        epoch = sum(STEP_SECONDS + EDGE_SECONDS * own.graph.edges.shape[1] for own in samples)
        if (affordable := int(seconds / epoch)) < FEWEST_EPOCHS:
            return None
        return self.model_copy(update={"epochs": min(self.epochs, affordable)})
