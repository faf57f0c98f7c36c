"""Whether a family is too hard for a fit's budget, and what would do instead."""

import math
from statistics import median

from mipguide.fitting.budget import spoken
from mipguide.fitting.state import Fit
from mipguide.goal import percentage

WHOLE = 0.8
"""The share of the limit that a solve must have had as its own time, to count as a whole one."""
FEWEST_BEYOND = 3
FEWEST_FAILURES = 8


def too_hard(fit: Fit) -> str:
    """Why the fit should stop, or "". Most of the instances tried must have had a whole solve."""
    results = fit.results
    if len(results) >= FEWEST_FAILURES and all(result.fault for result in results):
        return f"every solve failed: {results[0].fault}"
    if fit.goal.time_limit is not None:
        return ""
    solved = {result.trial.instance for result in results if result.finished}
    whole = [t for t in results if t.seconds >= WHOLE * fit.limit and not t.fault]
    beyond = {result.trial.instance for result in whole} - solved
    hopeless = len(beyond) >= FEWEST_BEYOND and len(beyond) > 2 * len(solved)
    if not hopeless and (solved or fit.step != "gate"):
        return ""
    if fit.load_remark and not hopeless:
        return f"no solve finished, but {fit.load_remark}. Fit again when it is quiet"
    longest = max(result.seconds for result in results)
    return (
        f"the instances are too hard for the budget: {'most' if solved else 'all'} of those tried "
        f"were short of {fit.goal} after {longest:.3g} s, the most that it allows a solve. "
        f"Try {', or '.join(_remedies(fit))}"
    )


def _remedies(fit: Fit) -> list[str]:
    """A gap that was reached early leaves time for a fit."""
    early = [t for t in fit.results if t.seconds <= fit.limit / 2 and t.gap is not None]
    remedies = []
    for results in (early, [t for t in fit.results if t.gap is not None]):
        gaps: dict[int, float] = {}
        for result in results:
            gap, instance = result.gap or 0, result.trial.instance
            gaps[instance] = min(gap, gaps.get(instance, gap))
        if gaps and fit.goal.gap < (gap := _rounded_up(median(gaps.values()))) < 1:
            seconds = max(result.seconds for result in results)
            remedies.append(f"--gap {percentage(gap)}, which was reached within {seconds:.3g} s")
            break
    remedies.append(f"a budget of {spoken(5 * fit.budget)}")
    firsts = [t.first_solution for t in fit.results if t.first_solution is not None]
    if firsts:
        limit = _rounded_up(max(2 * median(firsts), 1))
        remedies.append(f"--time-limit {limit:g}, for the best solution without the proof")
    return remedies


def _rounded_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10 ** math.floor(math.log10(max(value, 1e-9)))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= value)
