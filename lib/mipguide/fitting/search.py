"""The search for the best candidate: screening, Thompson sampling, and then pruning.

Its unit of work is one solve, drawn whenever a core is free, so that no core waits for another.
"""

import math
from collections import Counter, defaultdict
from functools import partial
from operator import methodcaller

import numpy as np

from mipguide.fitting import gate, schedule
from mipguide.fitting.charges import progress_of
from mipguide.fitting.hardness import too_hard
from mipguide.fitting.proposals import Standings
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate, Trial, TrialResult
from mipguide.fitting.workers import Job
from mipguide.learning.starts.past import Solved
from mipguide.policy.parts import PARTS


class CandidateSearch:
    """Hands out the solves of the screening, the search and the pruning."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.queue: list[Candidate] = []
        """Candidates to time before any proposal."""
        self._promoted: list[Candidate] = []
        """Those that are due a whole solve of the instance that they were screened on."""
        self._meetings: dict[int, int] = {}
        """The instance of each pass of the screening."""
        self._standings: Standings | None = None
        self._rng = np.random.default_rng([fit.seed, len(fit.results)])
        self._started = len(fit.results)
        self._tried: dict[Candidate, Counter[int]] = defaultdict(Counter)
        self._solves: Counter[int] = Counter()
        for result in fit.results:
            self._count(result.trial)
        self._end = (1 - schedule.LEAST_GATE) * fit.budget

        # Each default on a few instances, and each starting point on one.
        defaults = [Candidate(solver) for solver in fit.versions]
        self._screened = defaults * schedule.FIRST_INSTANCES + fit.starting_points()

    @property
    def standings(self) -> Standings:
        """There must be a result."""
        old = self._standings
        if not old or len(self.fit.results) > math.floor(
            schedule.REFIT_GROWTH * old.surrogate.size
        ):
            return self.refit()
        return old

    def refit(self) -> Standings:
        fit = self.fit
        # Without earlier leaders, a first pass finds them.
        self._standings = standings = Standings(fit, self._standings or Standings(fit))
        fit.defaults = sorted(map(Candidate, fit.versions), key=standings.surrogate.level)
        fit.finalist = standings.finalist()
        fit.gate_limit, seconds = gate.plan(fit, standings.surrogate)
        self._end = fit.budget - seconds
        fit.refusal = too_hard(fit)
        return standings

    def draw(self) -> Job | None:
        """The next solve, or None once the search is over."""
        fit = self.fit
        self._advance()
        if fit.step == "gate" or fit.refusal:
            return None
        self._try_own_solutions()
        candidate = self._candidate()
        instance = self._instance(candidate)
        cap = min(self._cap(candidate, instance), fit.limit)
        # A solve that outlasts the search would hold a core for nothing.
        cap = min(cap, max((self._end - fit.spent) * fit.cpu_share, cap / 10))
        trial = Trial(candidate, instance, self._tried[candidate][instance], cap)
        self._started += 1
        self._count(trial)
        policy = fit.policy(candidate, instance)
        return Job(methodcaller("time_and_keep", trial, policy, fit.cpu_share), self._keep)

    def _keep(self, outcome: tuple[TrialResult, Solved | None]) -> None:
        result, solved = outcome
        self.fit.solutions.keep(result.trial.instance, solved)
        # Only the gate's are shown, and thousands of traces would swell each checkpoint.
        needed = result.incumbents if self.fit.goal.time_limit else ()
        self.fit.record(result._replace(incumbents=needed, bounds=()))

    def typical_seconds(self, candidate: Candidate) -> float:
        """The median over the instances solved so far, which are the same for every candidate."""
        seconds = partial(self.standings.surrogate.seconds, candidate)
        return float(np.median([seconds(instance) for instance in self._solves]))

    def _advance(self) -> None:
        fit, first_pass = self.fit, len(self._screened)
        if fit.step == "gate" or not fit.results:
            return
        typical = self.typical_seconds(self.standings.leader)
        left = (self._end - fit.spent) * fit.cpu_share - (fit.goal.time_limit or typical)
        solves_left = schedule.MOST_SEARCH_SOLVES - self._started
        passes = self._started / first_pass
        if left <= 0 or solves_left <= 0:
            fit.step = "gate"
            self.refit()
        elif (
            self._end - fit.spent < schedule.PRUNING * self._end
            or solves_left < schedule.PRUNING * schedule.MOST_SEARCH_SOLVES
        ):
            fit.step = "prune"
        elif (
            fit.step == "screen"
            and passes >= 1
            and 2 * len(fit.results) >= first_pass
            and (fit.until(schedule.SCREEN_END) <= 0 or passes >= schedule.MOST_SCREEN_PASSES)
        ):
            fit.step = "search"
            if not any(result.finished for result in fit.results):
                self._promoted = self._furthest()[: schedule.PROMOTED]
                self.queue += self._promoted
            # Each default, less all that its statistics show to be wasted.
            self.queue += [self.standings.best_guess(c, most=100) for c in fit.defaults]

    def _try_own_solutions(self) -> None:
        fit = self.fit
        if fit.uses_solutions or fit.step != "search" or not fit.solutions.are_alike():
            return
        fit.uses_solutions = True
        fit.offer_rules()
        leader = self.refit().leader
        offers = [pair for pair in fit.offers(leader.solver) if PARTS[pair[0]].uses_solutions]
        self.queue += [leader.changed({name: option}) for name, option in offers]

    def _furthest(self) -> list[Candidate]:
        """By their progress. A regression on capped solves alone would hardly tell them apart."""
        progress = progress_of(self.fit.results)
        trials = sorted(progress, key=progress.__getitem__, reverse=True)
        candidates = [*(trial.candidate for trial in trials), *self.refit().ranked]
        return list(dict.fromkeys(candidates))

    def _candidate(self) -> Candidate:
        if self.fit.step == "screen":
            return self._screened[self._started % len(self._screened)]
        if self.queue:
            return self.queue.pop(0)
        standings, luck = self.standings, self._rng.random()
        if self.fit.step == "prune":
            if luck < 2 * schedule.BEST_GUESSES:
                simpler = standings.pruned(standings.leader)
                return simpler if luck < schedule.BEST_GUESSES else standings.contender(self._rng)
            return standings.thinned(self._rng)
        if luck < schedule.BEST_GUESSES:
            return standings.best_guess()
        if luck < schedule.BEST_GUESSES + schedule.NEIGHBOURS:
            return standings.neighbour(self._rng)
        return standings.contender(self._rng)

    def _instance(self, candidate: Candidate) -> int:
        """One that the candidate has met least, with hard ones solved somewhat less often.

        Easy ones alone would mislead: where a dive ends the solve, no setting matters.
        """
        fit, tried = self.fit, self._tried[candidate]
        if fit.step == "screen":
            count = schedule.FIRST_INSTANCES * max(
                math.ceil(self._started / len(self._screened)), 1
            )
        else:
            searched = max(self._started - len(self._screened), 0)
            count = schedule.FIRST_INSTANCES + searched // schedule.SOLVES_PER_INSTANCE
        count = max(count, fit.cores // 4)
        if not fit.results:
            return min(fit.training[:count], key=tried.__getitem__)
        standings = self.standings
        seconds = {
            i: standings.surrogate.seconds(standings.leader, i) for i in fit.training[:count]
        }
        if candidate in self._promoted:
            self._promoted.remove(candidate)
            return max(tried, key=tried.__getitem__)
        if fit.step == "screen" and candidate.changes:
            # All meet on one instance, the easiest so far, where their progress can be compared.
            easiest = min(seconds, key=lambda i: (tried[i], not self._solves[i], seconds[i]))
            return self._meetings.setdefault(tried.total(), easiest)
        usual = float(np.median(list(seconds.values())))
        by_default = self.typical_seconds(fit.defaults[0])
        most = max(usual, min(schedule.TOO_SLOW * by_default, fit.limit / 2))
        return min(
            (i for i in seconds if seconds[i] <= most),
            key=lambda i: (tried[i], (self._solves[i] + 1) * math.sqrt(seconds[i])),
        )

    def _cap(self, candidate: Candidate, instance: int) -> float:
        fit = self.fit
        if fit.goal.time_limit is not None:
            return fit.limit
        screening, short = fit.step == "screen", schedule.SHORT_CAP * fit.limit
        if not any(result.finished for result in fit.results):
            return short if screening else fit.limit
        margin = (
            schedule.LATER_MARGIN
            if candidate in self.standings.finishers
            else schedule.FIRST_MARGIN
        )
        if screening:
            margin = schedule.SCREEN_MARGIN if candidate.changes else 2 * schedule.LATER_MARGIN
        margin += schedule.UNKNOWN_MARGIN / (1 + self._solves[instance])
        surrogate = self.standings.surrogate
        seconds = surrogate.seconds(self.standings.leader, instance) + surrogate.shift
        cap = seconds * math.exp(margin) - surrogate.shift
        return min(cap, short) if screening else cap

    def _count(self, trial: Trial) -> None:
        self._tried[trial.candidate][trial.instance] += 1
        self._solves[trial.instance] += 1
