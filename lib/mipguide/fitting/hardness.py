"""Whether a family is too hard for a fit's budget, and what would do instead."""

import math
from statistics import median

from mipguide.fitting.budget import spoken
from mipguide.fitting.state import Fit
from mipguide.goal import percentage

WHOLE = 0.8
"""The share of the limit that a solve must have had as its own time, to count as a whole one."""
FEWEST_BEYOND = 2
FEWEST_FAILURES = 8


def too_hard(fit: Fit) -> str:
    """Why the fit should stop, or "". Most of the instances tried must have had a whole solve."""
    timings = fit.timings
    if len(timings) >= FEWEST_FAILURES and all(timing.fault for timing in timings):
        return f"every solve failed: {timings[0].fault}"
    solved = {timing.trial.instance for timing in timings if timing.finished}
    whole = [t for t in timings if t.seconds >= WHOLE * fit.limit and not t.fault]
    beyond = {timing.trial.instance for timing in whole} - solved
    hopeless = len(beyond) >= FEWEST_BEYOND and len(beyond) > 2 * len(solved)
    if not hopeless and (solved or fit.step != "gate"):
        return ""
    if fit.load_remark and not hopeless:
        return f"no solve finished, but {fit.load_remark}. Fit again when it is quiet"
    longest = max(timing.seconds for timing in timings)
    return (
        f"the instances are too hard for the budget: {'most' if solved else 'all'} of those tried "
        f"were short of {fit.goal} after {longest:.3g} s, the most that it allows a solve. "
        f"Try {', or '.join(_remedies(fit))}"
    )


def _remedies(fit: Fit) -> list[str]:
    """A gap that was reached early leaves time for a fit."""
    early = [t for t in fit.timings if t.seconds <= fit.limit / 2 and t.gap is not None]
    remedies = []
    for timings in (early, [t for t in fit.timings if t.gap is not None]):
        gaps: dict[int, float] = {}
        for timing in timings:
            gap, instance = timing.gap or 0, timing.trial.instance
            gaps[instance] = min(gap, gaps.get(instance, gap))
        if gaps and fit.goal.gap < (gap := _rounded_up(median(gaps.values()))) < 1:
            seconds = max(timing.seconds for timing in timings)
            remedies.append(f"--gap {percentage(gap)}, which was reached within {seconds:.3g} s")
            break
    remedies.append(f"a budget of {spoken(5 * fit.budget)}")
    firsts = [t.first_solution for t in fit.timings if t.first_solution is not None]
    if firsts:
        limit = _rounded_up(max(2 * median(firsts), 1))
        remedies.append(f"`solve --time-limit {limit:g}` for a solution without the proof")
    return remedies


def _rounded_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(max(value, 1e-9)))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= value)
