"""A trained network as it is stored and applied: in ONNX, with no need for torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from mipguide.backdoors.graph import Graph
from mipguide.backdoors.sampling import Candidate
from mipguide.settings import Settings
from mipguide.store import Record


class Training(Settings):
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


@dataclass(frozen=True)
class Model(Record):
    """What a method has learned. It is false if there was nothing to learn from."""

    network: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint8))
    history: dict[str, np.ndarray] = field(default_factory=dict)
    """The `train` and `validation` loss after each epoch."""
    details: dict[str, Any] = field(default_factory=dict)
    summary: str = ""

    def __bool__(self) -> bool:
        return bool(self.network.size or self.details)

    @cached_property
    def session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(self.network.tobytes(), options)

    def variable_logits(self, graph: Graph) -> np.ndarray:
        """The scores before their sigmoid, which would round the best ones to ties."""
        return self.session.run(None, graph.inputs())[0]

    def candidate_logits(self, graph: Graph, candidates: Sequence[Candidate]) -> np.ndarray:
        return np.concatenate(
            [self.session.run(None, part)[0] for part in graph.passes(candidates)]
        )
