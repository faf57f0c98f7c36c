"""What is learned from, and what is learned: a network in ONNX, which needs no torch."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mipguide.runtime.store import Record

if TYPE_CHECKING:
    from mipguide.learning.network import Network


class Sample(NamedTuple):
    """An instance to learn from."""

    instance: str
    graph: Any
    """Its `Graph`, unless the labels are of cuts."""
    labels: Any
    """`Timings` or `Branchings`."""


@dataclass(frozen=True)
class Model(Record):
    """A trained network or a learned choice. It is false if there was nothing to learn from."""

    network: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint8))
    history: dict[str, np.ndarray] = field(default_factory=dict)
    """The `train` and `validation` loss after each epoch."""
    details: dict[str, Any] = field(default_factory=dict)
    summary: str = ""

    @classmethod
    def of(cls, network: bytes) -> Self:
        return cls(np.frombuffer(network, np.uint8))

    def __bool__(self) -> bool:
        return bool(self.network.size or self.details)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "loaded"}

    @cached_property
    def loaded(self) -> "Network":
        """Raises `InputError` unless the network is a plain one."""
        return _loaded(self.network.tobytes())

    def logits(self, **inputs: np.ndarray) -> np.ndarray:
        """The scores before their sigmoid, which would round the best ones to ties."""
        return self.loaded.run(inputs)


@lru_cache(maxsize=64)
def _loaded(network: bytes) -> "Network":
    """Shared by all models of the same network, so that none loads it inside a timed solve."""
    from mipguide.learning.network import Network

    return Network(network)
