"""What a method has learned, as it is stored and applied: in ONNX, with no need for torch."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mipguide.store import Record

if TYPE_CHECKING:
    from mipguide.network import Network


@dataclass(frozen=True)
class Model(Record):
    """A trained network or a learned choice. It is false if there was nothing to learn from."""

    network: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint8))
    history: dict[str, np.ndarray] = field(default_factory=dict)
    """The `train` and `validation` loss after each epoch."""
    details: dict[str, Any] = field(default_factory=dict)
    summary: str = ""

    def __bool__(self) -> bool:
        return bool(self.network.size or self.details)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "loaded"}

    @cached_property
    def loaded(self) -> "Network":
        """Raises `InputError` unless the network is a plain one."""
        from mipguide.network import Network

        return Network(self.network.tobytes())

    def logits(self, **inputs: np.ndarray) -> np.ndarray:
        """The scores before their sigmoid, which would round the best ones to ties."""
        return self.loaded.run(inputs)
