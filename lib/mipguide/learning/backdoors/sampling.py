"""Biased sampling (Dilkina et al. 2009): variables in proportion to their root fractionality."""

import numpy as np

from mipguide.problem import Floats

Backdoor = tuple[int, ...]
"""A candidate backdoor's columns, ascending."""


def sample(fractionality: Floats, size: int, rng: np.random.Generator) -> Backdoor:
    """Smaller than `size` only if there are fewer fractional variables."""
    size = min(size, int(np.count_nonzero(fractionality)))
    if size == 0:
        return ()
    chosen = rng.choice(len(fractionality), size, False, fractionality / fractionality.sum())
    return tuple(sorted(chosen.tolist()))


def sample_distinct(
    fractionality: Floats, size: int, count: int, rng: np.random.Generator
) -> list[Backdoor]:
    """`count` different candidates, or as many as turn up in twenty times that many draws."""
    found: dict[Backdoor, None] = {}
    for _ in range(20 * count):
        found[sample(fractionality, size, rng)] = None
        if len(found) == count:
            break
    return [candidate for candidate in found if candidate]
