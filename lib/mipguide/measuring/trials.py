"""Timing options for one instance, which is where every timed label comes from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.learning.timings import Timings
from mipguide.measuring.ledger import Ledger
from mipguide.measuring.retiming import Retiming
from mipguide.problem import Problem
from mipguide.runtime.progress import tracked

SHORTEST_CAP = 0.5
"""Seconds. Below it, the clock's noise would cap good candidates."""


def time_options(
    solves: Ledger,
    case: Case,
    options: Sequence[Guidance],
    time_limit: float,
    seeds: Sequence[int],
    cap: float,
    base: Guidance | None = None,
    retiming: Retiming = Retiming(),  # noqa: B008
) -> Timings:
    """Clear losers stop at `cap` times the time of `base`, or the default's, on the same seed."""
    reference = partial(solves.solve, base) if base else solves.reference
    defaults = [reference(time_limit, seed) for seed in seeds]
    caps = [min(max(cap * run.seconds, SHORTEST_CAP), time_limit) for run in defaults]
    seconds = np.tile(caps, (len(options), 1))
    finished = np.zeros(seconds.shape, dtype=bool)
    for i, option in enumerate(tracked(options, "timing guidance")):
        for j, seed in enumerate(seeds):
            run = solves.solve(option, caps[j], seed) if option else defaults[j]
            if run.status == "optimal":
                seconds[i, j], finished[i, j] = run.seconds, True
    timings = Timings(
        priorities=_priorities(solves.problem, options),
        seconds=seconds.mean(axis=1),
        finished=np.asarray(finished.all(axis=1)),
        default_seconds=float(np.mean([run.seconds for run in defaults])),
    )
    timings = retiming.raced(timings, solves, options, max(caps))
    timings = retiming.with_ceiling(timings, solves, options, time_limit)
    if not any(option.cuts for option in options):
        return timings
    bags = [np.isin(np.arange(len(case.pool)), option.cuts.numbers) for option in options]
    return replace(timings, bags=np.array(bags), cut_features=case.cut_features)


def _priorities(problem: Problem, options: Sequence[Guidance]) -> np.ndarray:
    priorities = np.zeros((len(options), problem.columns), dtype=np.int32)
    for row, option in zip(priorities, options, strict=True):
        for name, priority in option.priorities.items():
            row[problem.position[name]] = priority
    return priorities
