"""Methods that add the best-scoring share of the pool."""

from pydantic import Field

from mipguide.experiments.methods.base import Learned, Method, SinglePart
from mipguide.learning.model import Model
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.cuts import AddedCuts


class CutSelector(Method):
    """It learns, if at all, from one family for all."""

    share: float = Field(0.3, gt=0, le=1)
    """The paper's 1 − τ."""
    section = "cuts"

    def top_share(self, **scores: object) -> AddedCuts:
        """`scores` is a network or a rule."""
        return AddedCuts.parse(
            {"among": self.share, "share": self.share, "max_cosine": None} | scores
        )


class FromBags(CutSelector, SinglePart, Learned):
    """Learns from timed bags."""

    batch_size: int = Field(32, ge=2)

    @property
    def labels(self) -> str:
        return "bags"

    def part(self, model: Model) -> Part:
        return self.top_share(network=model.network.tobytes())
