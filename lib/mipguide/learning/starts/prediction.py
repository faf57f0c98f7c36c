"""A network that predicts binary variables' values, for families whose names mean nothing.

It learns to tell a good solution from poor ones near it, as in ConPaS (Huang et al. 2024).
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.model import Model, Sample
from mipguide.problem import Bools, Floats

PERTURBED, MOVED = 8, 0.1
"""Poor solutions are also made from the good one, by moving this share of its ones elsewhere."""
DRAWS = 24
"""The solutions that a prediction is given as. They agree where the network is confident."""


@dataclass(frozen=True)
class Contrast:
    """An instance's good solution and its poor ones, over the variables that are `binary`."""

    binary: Bools
    good: Floats
    poor: Floats

    @classmethod
    def of(cls, binary: Bools, good: Floats, worse: list[Floats], seed: int) -> "Contrast":
        """`worse` are solutions that a solver has found."""
        rng, good = np.random.default_rng(seed), good[binary]
        ones, zeros = np.flatnonzero(good), np.flatnonzero(good == 0)
        poor = np.tile(good, (PERTURBED, 1))
        for row in poor:
            for among in (ones, zeros):
                moved = rng.permutation(among)[: max(round(MOVED * len(ones)), 1)]
                row[moved] = 1 - good[moved]
        return cls(binary, good, np.vstack([poor, *(x[binary].round() for x in worse)]))


def train_predictor(
    train: list[Sample], validation: list[Sample], config: GatConfig, seed: int
) -> Model:
    from mipguide.learning.backdoors.gat_training import Example, train_gat
    from mipguide.learning.backdoors.losses import solution_contrast

    def examples(samples: list[Sample]) -> list[Example]:
        return [
            Example(graph, partial(solution_contrast, **vars(own))) for _, graph, own in samples
        ]

    return train_gat(examples(train), examples(validation), config, seed)


def drawn(logits: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The likeliest values, and then random ones by their predicted chances."""
    thresholds = rng.random((DRAWS, len(logits)), np.float32)
    thresholds[0] = 0.5
    return (expit(logits) > thresholds).astype(np.float32)
