"""How the backdoor networks are built and trained."""

from typing import Self

from pydantic import Field, model_validator

from mipguide.runtime.validated import Validated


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
