"""What a solve counts as in the surrogate, beyond its seconds: its tree, or the way left to go."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import numpy as np

from mipguide.fitting.trial import Trial, TrialResult
from mipguide.goal import Goal
from mipguide.problem import Floats

GAP_WEIGHT, MOST_FOR_GAP, SMALLEST_GAP = 0.1, 0.6, 1e-4
"""A capped solve would have run on for at least this share of the log of the gap left to close."""
FEWEST_RIVALS, LEAST_PROGRESS = 4, 0.3
"""So many capped solves of an instance, at one cap, are judged against each other instead. One that
is no further than a default solver is charged as if it had done this share of its work."""
ENDING_WEIGHT = 0.25
"""Under a time limit, a solve is charged this much of the log of its last primal gap."""
TREE_WEIGHT, SMALL_TREE = 0.15, 20
"""Cheaper nodes save the same share on any instance, but a larger tree costs more on a harder one.

So a solve is charged this much of the log of its nodes over the usual, up to a ratio of e.
"""


def log_times(results: Sequence[TrialResult], shift: float, goal: Goal) -> Floats:
    """For capped solves, lower bounds that count their progress."""
    if goal.time_limit is not None:  # the tree and the bound cost the user nothing
        return np.log([result.seconds + shift for result in results]) + _for_endings(results)

    def peers(result: TrialResult) -> tuple:
        """Priorities trade strong branching for nodes, so their trees are not like the others."""
        candidate, instance, *_ = result.trial
        return instance, candidate.solver, candidate.choices.get("priorities")

    trees = defaultdict(list)
    for result in results:
        if result.finished:
            trees[peers(result)].append(result.nodes)
    usual = {key: median(nodes) for key, nodes in trees.items()}

    progress = progress_of(results)

    def charge(result: TrialResult) -> float:
        if result.finished:
            growth = math.log((result.nodes + SMALL_TREE) / (usual[peers(result)] + SMALL_TREE))
            return TREE_WEIGHT * max(-1, min(growth, 1))
        if result.trial in progress:
            return -math.log(progress[result.trial])
        if result.gap is None:
            return MOST_FOR_GAP
        left = math.log(max(result.gap / max(goal.gap, SMALLEST_GAP), 1))
        return min(GAP_WEIGHT * left, MOST_FOR_GAP)

    return np.array([math.log(result.seconds + shift) + charge(result) for result in results])


def _for_endings(results: Sequence[TrialResult]) -> Floats:
    """The gate declines a policy that ends worse than the default, so the search must mind that.

    Endings that are all far better than the defaults' hardly differ.
    """
    defaults = defaultdict(list)
    for result in results:
        if not result.trial.candidate.changes:
            defaults[result.trial.candidate].append(result.primal_gap)
    floor = SMALLEST_GAP + min(map(median, defaults.values()), default=0) / 4
    logs = np.log([result.primal_gap + floor for result in results])
    return ENDING_WEIGHT * (logs - np.median(logs))


def progress_of(results: Sequence[TrialResult]) -> dict[Trial, float]:
    """The share of its work that each solve had done, where a default had the same cap.

    A solve with no solution is given its rivals' median: without heuristics, it may have none until
    it has nearly ended.
    """
    races = defaultdict(list)
    for result in results:
        _, instance, _, cap = result.trial
        if not result.finished and result.bound is not None:
            races[instance, cap].append((result.trial, result.objective, result.bound))
    progress = {}
    for rivals in races.values():
        objectives = [objective for _, objective, _ in rivals if objective is not None]
        if len(rivals) < FEWEST_RIVALS or not objectives:
            continue
        usual = median(objectives)
        left = {
            trial: (usual if objective is None else objective) - bound
            for trial, objective, bound in rivals
        }
        defaults = [distance for trial, distance in left.items() if not trial.candidate.changes]
        if (whole := min(defaults, default=0)) > 0:
            for trial, distance in left.items():
                closed = min(max(1 - distance / whole, 0), 1)
                progress[trial] = LEAST_PROGRESS + (1 - LEAST_PROGRESS) * closed
    return progress
