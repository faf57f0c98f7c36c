"""What a fit's solves show of one candidate beside a default, for its report."""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from mipguide.fitting import gate
from mipguide.fitting.proposals import Standings
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate, TrialResult
from mipguide.goal import primal_gap

PHASES = "To a first solution", "To the last solution", "After it"
Pair = tuple[TrialResult, TrialResult]
"""The default's solve of an instance, and the candidate's."""


class Agreement(NamedTuple):
    """Of the pairs of solves that both proved the goal."""

    pairs: int
    largest_difference: float
    contradicted: bool


def pairs_of(fit: Fit, baseline: Candidate, candidate: Candidate) -> list[Pair]:
    shared = (own for own in gate.measured(fit) if baseline in own and candidate in own)
    return [(own[baseline], own[candidate]) for own in shared]


def agreement(fit: Fit, pairs: list[Pair]) -> Agreement:
    """Under a time limit, the two may rightly end with different solutions."""
    proven = [
        pair for pair in pairs if all(own.finished for own in pair) and not fit.goal.time_limit
    ]
    objectives = [(a.objective, b.objective) for a, b in proven if a.objective is not None]
    differences = [primal_gap(*pair) for pair in objectives]
    compared = {own.trial.candidate for pair in pairs for own in pair}
    return Agreement(len(proven), max(differences, default=0), bool(compared & fit.refuted()))


def phases(fit: Fit, results: list[TrialResult]) -> list[float]:
    """The mean seconds in each of the `PHASES`."""

    def spans(result: TrialResult) -> np.ndarray:
        end = fit.goal.time_limit or result.seconds
        times = [when for when, _ in result.incumbents] or [end]
        return np.diff(np.clip([0, times[0], times[-1], end], 0, end))

    return np.mean([spans(result) for result in results], axis=0).tolist()


def contributions(fit: Fit, candidate: Candidate) -> dict[str, float]:
    """By knob, the search's estimate of the factor by which its change lowers the cost."""
    effects = Standings(fit, Standings(fit)).surrogate.effects()
    return {
        knob: math.exp(-effects[candidate.solver, knob, option])
        for knob, option in candidate.changes
    }


def default_shares(fit: Fit, solver: str) -> dict[str, float]:
    """By knob, the share of the default solver's time that it governs, where that is known."""
    results = fit.results + fit.checks
    profiles = [t.profile for t in results if t.profile and t.trial.candidate == Candidate(solver)]
    knobs = {knob for profile in profiles for knob in profile}
    return {knob: fmean(own[knob][0] for own in profiles if knob in own) for knob in knobs}
