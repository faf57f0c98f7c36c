"""The paper's 14 features of a cut α·x ≤ β (definitions after Wesselmann and Suhl)."""

import numpy as np

from mipguide.learning.cuts.pool import Pool
from mipguide.problem import Floats, Problem

FEATURES = [
    *(f"{of}_{what}" for of in ("coefficient", "cost") for what in ("max", "min", "mean", "std")),
    "support",
    "integral_support",
    "violation",
    "distance",
    "parallelism",
    "expected_improvement",
]


def features(problem: Problem, pool: Pool) -> Floats:
    """A row for each cut, in the order of `FEATURES`. Costs are those of the minimisation."""
    if not pool:
        return np.zeros((0, len(FEATURES)))
    matrix, beta = pool.cuts.matrix, pool.cuts.upper
    starts, counts = matrix.indptr[:-1], np.diff(matrix.indptr)

    def total(values: np.ndarray) -> Floats:
        return np.add.reduceat(values, starts, dtype=float)

    def statistics(values: Floats) -> list[Floats]:
        mean = total(values) / counts
        deviation = np.sqrt(total((values - np.repeat(mean, counts)) ** 2) / counts)
        extremes = np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)
        return [*extremes, mean, deviation]

    cost = problem.sign * problem.cost
    cost_norm, norms = np.linalg.norm(cost), np.sqrt(total(matrix.data**2))
    excess = pool.activity - beta
    distance = excess / norms
    parallelism = np.abs(matrix @ cost) / (norms * (cost_norm or 1))
    return np.column_stack(
        [
            *statistics(matrix.data),
            *statistics(cost[matrix.indices]),
            counts / problem.columns,
            total(problem.integer[matrix.indices]) / counts,
            np.maximum(excess, 0) / np.where(np.abs(beta) > 1e-6, np.abs(beta), 1),
            distance,
            parallelism,
            cost_norm * parallelism * distance,
        ]
    )


def standardised(values: Floats) -> Floats:
    """Within one instance, so that a model carries over to other scales. Constants become 0."""
    if not len(values):
        return values
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    varies = deviation > 1e-9 * np.maximum(np.abs(mean), 1e-3)
    return np.where(varies, values - mean, 0) / np.where(varies, deviation, 1)
