"""What a method has learned, as it is stored and applied: in ONNX, with no need for torch."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mipguide.store import Record


@dataclass(frozen=True)
class Model(Record):
    """False if there was nothing to learn from."""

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

    def logits(self, **inputs: np.ndarray) -> np.ndarray:
        """The scores before their sigmoid, which would round the best ones to ties."""
        return self.session.run(None, inputs)[0]
