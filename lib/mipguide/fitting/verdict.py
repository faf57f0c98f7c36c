"""From the gate's solves to a policy: which parts pay, and whether the whole surely gains."""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mipguide.fitting import gate, schedule
from mipguide.fitting.budget import MOST, spoken
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate, TrialResult
from mipguide.goal import primal_gap
from mipguide.measuring.speedups import FEWEST_FOR_INTERVAL, speedup
from mipguide.policy import Policy
from mipguide.policy.gain import Finish, Gain, Ratio
from mipguide.policy.parts import LEARNED
from mipguide.solvers.space import DEFAULT

SHIFT = 0.25
"""Of the default's mean time, added to all times. Users pay in seconds, so a day that takes next to
none must not outvote one that takes long."""
SIGNIFICANCE = 0.05
SAME_GAP = 1e-4
"""Primal gaps that differ by less count as the same. Solvers stop at this gap by default."""
UNFINISHED = 2
"""A variant that stops where the default finishes counts this many times its cap."""


class Comparison:
    """Two candidates on the seeded instances that both have solved, by instance."""

    def __init__(self, fit: Fit, slower: Candidate, faster: Candidate) -> None:
        shared = [own for own in gate.measured(fit) if slower in own and faster in own]
        rows = [[_charged(fit, own, candidate) for candidate in (slower, faster)] for own in shared]
        seconds = pd.DataFrame(rows, columns=["slower", "faster"], dtype=float)
        instances = np.array([own[slower].trial.instance for own in shared], int)
        self.seconds = seconds.groupby(instances).mean()
        self.longest = float(seconds["faster"].max())
        self.capped = any(not own[slower].finished for own in shared)
        self._shift = SHIFT * self.seconds["slower"].mean() + 0.001
        self._logs = np.log(seconds + self._shift).groupby(instances).mean()
        self.gains = self._logs["slower"] - self._logs["faster"]

    @property
    def ratio(self) -> Ratio:
        logs = (self._logs[name].to_numpy() for name in ("slower", "faster"))
        columns = speedup(*logs, shift=self._shift).columns  # type: ignore[misc]
        values = {name.split("_")[-1]: value for name, value in columns.items()}
        return Ratio(**values, at_least=self.capped)

    def margin(self, choices: int = 1) -> float:
        """What the mean gain must exceed, if it is the best of so many.

        A bootstrap on few instances is too sure of itself.
        """
        return stdtrit(len(self.gains) - 1, 1 - SIGNIFICANCE / choices) * self.gains.sem()


def decide(fit: Fit) -> Policy:
    """The best variant, if it surely beats the better default solver; or else that default."""
    count = len({next(iter(own.values())).trial.instance for own in gate.measured(fit)})
    baseline = fit.defaults[0] if fit.defaults else Candidate(next(iter(fit.versions)))
    if fit.refusal:
        return _default(fit, baseline, [])
    if count < FEWEST_FOR_INTERVAL:
        short = f"the budget ended after {count} of the instances kept aside"
        return _default(fit, baseline, [f"{short}; try {spoken(3 * fit.budget)}"])
    baseline, refuted = better_default(fit), fit.refuted()
    rivals = [
        f"it is {Comparison(fit, other, baseline).ratio} as fast as {other}"
        for other in fit.defaults
        if other != baseline
    ]
    eligible = [variant for variant in gate.variants(fit.finalist) if variant not in refuted]
    if not eligible:
        cause = f"the best candidate, {fit.finalist}, contradicted another solve's answer"
        return _default(fit, baseline, [*rivals, cause if fit.finalist else "nothing else ran"])
    best = _best(fit, baseline, eligible)
    whole = Comparison(fit, baseline, best)
    finish = None if fit.goal.time_limit is None else _finish(fit, baseline, best)
    if doubt := _doubt(fit, whole, len(eligible)) or _ends_worse(fit, finish):
        summary = f"the best candidate, {best}, gave {whole.ratio} and {doubt}"
        return _default(fit, baseline, [*rivals, summary])
    plain = best.changed(dict.fromkeys(LEARNED, DEFAULT))
    parts: dict[str, Ratio] = (
        {"settings": Comparison(fit, baseline, plain).ratio} if plain.changes else {}
    )
    for part in LEARNED:
        if part in best.choices:
            rest = best.changed({part: DEFAULT})
            parts[part] = Comparison(fit, rest if rest.changes else baseline, best).ratio
    gain = Gain(
        **whole.ratio.model_dump(),
        instances=len(whole.seconds),
        default_seconds=whole.seconds["slower"].mean(),
        seconds=whole.seconds["faster"].mean(),
        longest_seconds=whole.longest,
        fit_seconds=fit.spent * fit.cores * fit.goal.threads,
        parts=parts,
        finish=finish,
        baseline=baseline.solver,
        others={c.solver: Comparison(fit, c, best).ratio for c in fit.defaults if c != baseline},
    )
    return fit.policy(best).model_copy(update={"gain": gain, "family": fit.family()})


def better_default(fit: Fit) -> Candidate:
    """The search's choice, unless another default was faster on the instances kept aside."""
    first = fit.defaults[0]
    gains = {other: Comparison(fit, first, other).gains.mean() for other in fit.defaults}
    right = [default for default in fit.defaults if default not in fit.refuted()]
    return max(right or fit.defaults, key=gains.__getitem__)


def _best(fit: Fit, baseline: Candidate, eligible: list[Candidate]) -> Candidate:
    best = max(eligible, key=lambda variant: Comparison(fit, baseline, variant).gains.mean())
    # Learned parts can go wrong in ways that settings cannot, so they must pay by a standard error.
    for part in reversed(LEARNED):
        simpler = best.changed({part: DEFAULT})
        if simpler != best and simpler in eligible:
            gains = Comparison(fit, simpler, best).gains
            best = best if gains.mean() > gains.sem() else simpler
    return best


def _doubt(fit: Fit, whole: Comparison, choices: int) -> str:
    """Why the gain is not proven, and what would decide; or "" if it is."""
    gain, margin, count = whole.gains.mean(), whole.margin(choices), len(whole.gains)
    if gain <= 0:
        return "is not faster"
    if whole.seconds["faster"].mean() >= whole.seconds["slower"].mean():
        return "loses on the hardest instances"
    if gain > margin and whole.ratio.low > 1:
        return ""
    # The margin shrinks with the root of the solves. Twice the bare need leaves room for luck.
    factor = 2 * max(margin / gain, 1) ** 2
    more = math.ceil(3 * factor * count) - fit.instances
    budget = f"a budget of about {spoken(factor * fit.budget)}"
    if more > 0 and fit.instances + more <= min(MOST, 3 * schedule.MOST_ASIDE):
        return f"is not surely faster; about {more} more instances and {budget} would decide"
    if factor <= 20:
        return f"is not surely faster; {budget} would decide"
    return "is too close to the default to tell apart"


def _finish(fit: Fit, baseline: Candidate, best: Candidate) -> Finish:
    gaps, matched = [], []
    for own in gate.measured(fit):
        if baseline in own:
            known = fit.best_known(own[best].trial.instance)
            # What a solver hands over as it stops counts, though it may be a moment late.
            gaps.append([primal_gap(own[c].objective, known) for c in (baseline, best)])
            ours = own[best].incumbents
            enough = gaps[-1][0] + SAME_GAP
            times = (when for when, value in ours if primal_gap(value, known) <= enough)
            matched.append(next(times, math.inf))
    default_gap, gap = np.mean(gaps, axis=0)
    typical = float(np.median(matched))
    return Finish(
        time_limit=fit.limit,
        default_gap=default_gap,
        gap=gap,
        matched_seconds=typical if math.isfinite(typical) else None,
    )


def _ends_worse(fit: Fit, finish: Finish | None) -> str:
    """A quick, poor solution must not win. Within the user's own gap, none is poor."""
    if not finish or finish.gap <= max(finish.default_gap + SAME_GAP, fit.goal.gap):
        return ""
    return (
        f"ends with worse solutions: {100 * finish.gap:.3g}% from the best known, "
        f"against {100 * finish.default_gap:.3g}%"
    )


def _charged(fit: Fit, results: dict[Candidate, TrialResult], candidate: Candidate) -> float:
    """A default counts only the time that it had. For a variant, stopping never pays."""
    result = results[candidate]
    if result.finished or not candidate.changes:
        return result.seconds
    default = results[fit.defaults[0]]
    return (
        UNFINISHED * max(result.trial.cap, default.seconds) if default.finished else fit.gate_limit
    )


def _default(fit: Fit, default: Candidate, reasons: list[str]) -> Policy:
    reason = fit.refusal or "; ".join(filter(None, [*reasons, fit.load_remark]))
    return fit.policy(default).model_copy(update={"reason": reason, "family": fit.family()})
