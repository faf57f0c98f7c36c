"""The ranker: a network that predicts how early and often SCIP branches on each variable.

One ordinary solve labels all of an instance's variables, where backdoors need fifty solves.
"""

from functools import partial

from pydantic import Field

from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.model import Model, Sample

DECAY = 0.7
"""A branching at depth d counts decay ** d."""


class RankerConfig(GatConfig):
    """How the ranker is trained."""

    epochs: int = Field(40, ge=1)
    batch_size: int = Field(4, ge=1)
    learning_rate: float = Field(1e-3, gt=0)
    weight_decay: float = Field(0, ge=0)
    degree_features: bool = True


def train_ranker(
    train: list[Sample],
    validation: list[Sample],
    config: RankerConfig,
    seed: int,
    decay: float = DECAY,
) -> Model:
    from mipguide.learning.backdoors.gat_training import Example, train_gat
    from mipguide.learning.backdoors.losses import listwise

    def examples(samples: list[Sample]) -> list[Example]:
        found = []
        for _, graph, branchings in samples:
            shares = branchings.shares(len(graph.integer), decay)
            if shares[graph.integer].any():
                loss = partial(listwise, shares=shares, among=graph.integer)
                found.append(Example(graph, loss))
        return found

    return train_gat(examples(train), examples(validation), config, seed)
