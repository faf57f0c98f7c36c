"""The solution and the bound over time, as the coordinates of an SVG chart."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mipguide.fitting.trial import TrialResult

WIDTH, HEIGHT = 300, 180
FINEST = 1e-4
"""The axis is the distance from the best solution: linear within this share, then logarithmic."""
LEVELS = {1: "100%", 0.01: "1%", 0: "0", -0.01: "−1%", -1: "−100%"}


class Chart(NamedTuple):
    """Its origin is the top left corner."""

    lines: list[tuple[str, str]]
    """For each solve, the SVG paths of its solution and of its bound."""
    times: list[tuple[float, str]]
    levels: list[tuple[float, str]]


def chart(results: Sequence[TrialResult], best: float, time_limit: float | None) -> Chart:
    """`best` is the instance's best objective, as if it were minimised."""
    ends = [time_limit or result.seconds for result in results]
    longest = max(*ends, 1e-3)

    def path(trace: Sequence[tuple[float, float]], end: float) -> str:
        points = [
            (WIDTH * when / longest, _y((value - best) / (abs(best) or 1))) for when, value in trace
        ]
        if not points:
            return ""
        steps = "".join(f"H{x:.1f}V{y:.1f}" for x, y in points[1:])
        return "M{:.1f},{:.1f}".format(*points[0]) + f"{steps}H{WIDTH * end / longest:.1f}"

    lines = []
    for result, end in zip(results, ends, strict=True):
        last = [] if result.bound is None else [(end, result.bound)]
        # The solver's first bounds may be weaker than one that a start has already proven.
        bounds = accumulate([*result.bounds, *last], lambda a, b: (b[0], max(a[1], b[1])))
        lines.append((path(result.incumbents, end), path(list(bounds), end)))
    step = 10 ** math.floor(math.log10(longest))
    step = next(step * part for part in (0.2, 0.5, 1, 2) if longest / (step * part) <= 5)
    times = [(WIDTH * when / longest, f"{when:g}") for when in np.arange(0, 1.001 * longest, step)]
    return Chart(lines, times, [(_y(share), label) for share, label in LEVELS.items()])


def _y(share: float) -> float:
    return HEIGHT / 2 * (1 - math.asinh(min(max(share, -1), 1) / FINEST) / math.asinh(1 / FINEST))
