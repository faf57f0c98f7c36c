"""Bags of cuts: one cut hardly moves a solve, so cuts are timed and labelled in groups."""

import math

import numpy as np

from mipguide.learning.timings import Timings
from mipguide.problem import Floats, Ints

SMALLEST, LARGEST = 0.1, 0.5
"""A random bag's share of the pool."""


def count_of(share: float, pool: int) -> int:
    return math.ceil(round(share * pool, 9))


def sample_bags(pool: int, count: int, rng: np.random.Generator) -> list[Ints]:
    """`count` different bags of a pool of this size, or all that a tiny pool yields."""
    bags: dict[bytes, Ints] = {}
    for _ in range(20 * count if pool else 0):
        size = rng.integers(count_of(SMALLEST, pool), count_of(LARGEST, pool), endpoint=True)
        bag = np.sort(rng.choice(pool, size, replace=False))
        bags[bag.tobytes()] = bag
        if len(bags) == count:
            break
    return list(bags.values())


def epsilon_greedy(best: Ints, pool: int, epsilon: float, rng: np.random.Generator) -> Ints:
    """The `best` cuts, each swapped for a random other one with probability `epsilon`."""
    kept = best[rng.random(len(best)) >= epsilon]
    others = rng.choice(np.setdiff1d(np.arange(pool), kept), len(best) - len(kept), replace=False)
    return np.sort(np.concatenate([kept, others]))


def bag_features(timings: Timings) -> Floats:
    """The mean of each bag's cuts."""
    return timings.bags @ timings.cut_features / np.maximum(timings.bags.sum(axis=1), 1)[:, None]
