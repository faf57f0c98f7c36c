"""A few numbers for a problem's data, whose distances show which past instances are nearest.

It is a count sketch by variable name. So a new or missing variable moves it little, and no cost,
bound or side can be read from it.
"""

import zlib

import numpy as np

from mipguide.problem import Floats, Problem

KINDS, BUCKETS = 4, 128


def sketch(problem: Problem) -> Floats:
    """A row for each kind of data: costs, bounds, sides and coefficients."""

    def finite(values: Floats) -> Floats:
        return np.arcsinh(np.nan_to_num(values, posinf=0, neginf=0))

    sizes = abs(problem.matrix)
    sides = finite(problem.row_lower) + finite(problem.row_upper)
    kinds = (
        finite(problem.sign * problem.cost),
        finite(problem.lower) + finite(problem.upper),
        sides / np.sqrt(np.diff(sizes.indptr).clip(1)) @ sizes.sign(),
        finite(sizes.sum(axis=0)),
    )
    hashes = np.array([zlib.crc32(name.encode(errors="replace")) for name in problem.names])
    hashes = hashes.astype(np.uint64) * np.uint64(2654435761) >> np.uint64(16)  # CRCs are linear
    buckets, signs = (hashes >> 1).astype(int) % BUCKETS, (hashes & 1) * 2.0 - 1
    return np.array([np.bincount(buckets, signs * kind, BUCKETS) for kind in kinds])


def nearest_first(today: Floats, past: Floats) -> np.ndarray:
    """Each kind of data that varies counts alike."""
    distances = np.linalg.norm(past - today, axis=2)
    usual = distances.mean(axis=0) + 1e-5 * np.linalg.norm(today, axis=1) + 1e-12
    return np.argsort((distances / usual).sum(axis=1), kind="stable")
