"""An instance's candidate cuts: several rounds of CBC's separators at the root."""

import time
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.guidance import Cuts
from mipguide.problem import Floats, Problem

ROUNDS = 4
LAST_START = 30
"""CPU seconds after which no further round begins."""
MAX_RANGE = 1e5
"""Of a cut's coefficients. Wider rows make LPs unstable, and are where separators err."""
MAX_SIDE = 1e7
MIN_DISTANCE = 1e-4
SLACK = 1e-9
"""Added, relative to its size, to the side of a cut with fractional data, against rounding."""


@dataclass(frozen=True)
class Pool:
    """The cuts that a selector may choose from."""

    cuts: Cuts
    """In the problem's own columns, each scaled to a largest coefficient of 1."""
    activity: Floats
    """Each cut's left side at the LP point of its round, which is the point that it cuts off."""

    def __len__(self) -> int:
        return len(self.cuts)


def generate(problem: Problem, rounds: int = ROUNDS) -> Pool:
    """Empty if the root LP is integral, infeasible or unbounded."""
    from mipguide.solvers.cbc.cgl import Separator  # loads a second CBC

    deadline = time.process_time() + LAST_START
    separator = Separator(problem)
    matrices, uppers, activities = [csr_array((0, problem.columns))], [np.zeros(0)], [np.zeros(0)]
    seen: set[bytes] = set()
    for round_number in range(rounds):
        x = separator.solve()
        if x is None or problem.fractionality(x).max(initial=0) < 1e-6:
            break
        cuts = distinct(safe(separator.separate(round_number), x), seen)
        if not cuts:
            break
        separator.add(cuts)
        matrices.append(cuts.matrix)
        uppers.append(cuts.upper)
        activities.append(cuts.matrix @ x)
        if time.process_time() > deadline:
            break
    cuts = Cuts(vstack(matrices, format="csr"), np.concatenate(uppers), problem.names)
    return Pool(cuts, np.concatenate(activities))


def safe(cuts: Cuts, x: Floats) -> Cuts:
    """Those that are numerically sound and clearly cut off `x`, scaled."""
    cuts.matrix.sum_duplicates()
    cuts.matrix.eliminate_zeros()
    cuts = cuts[np.flatnonzero(np.diff(cuts.matrix.indptr))]
    if not cuts:
        return cuts
    matrix, starts = cuts.matrix, cuts.matrix.indptr[:-1]
    sizes = np.abs(matrix.data)
    largest, smallest = np.maximum.reduceat(sizes, starts), np.minimum.reduceat(sizes, starts)
    whole = np.logical_and.reduceat(sizes == sizes.round(), starts) & (cuts.upper % 1 == 0)
    upper = cuts.upper / largest
    upper += np.where(whole, 0, SLACK * np.maximum(1, np.abs(upper)))
    matrix.data /= np.repeat(largest, np.diff(matrix.indptr))
    distance = (matrix @ x - upper) / np.sqrt(np.add.reduceat(matrix.data**2, starts))
    sound = (largest <= MAX_RANGE * smallest) & (np.abs(upper) <= MAX_SIDE)
    return Cuts(matrix, upper, cuts.names)[np.flatnonzero(sound & (distance >= MIN_DISTANCE))]


def distinct(cuts: Cuts, seen: set[bytes]) -> Cuts:
    """The first of each cut that is not in `seen`, which they then join."""
    matrix, kept = cuts.matrix, []
    for row, (start, end) in enumerate(zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True)):
        values = np.append(matrix.data[start:end], cuts.upper[row]).round(7) + 0.0  # no -0
        key = matrix.indices[start:end].astype(np.int64).tobytes() + values.tobytes()
        if key not in seen:
            seen.add(key)
            kept.append(row)
    return cuts[np.array(kept, dtype=np.int64)]
