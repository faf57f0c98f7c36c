"""Which candidate to time next."""

from collections.abc import Mapping

import numpy as np

from mipguide.fitting.priors import Option
from mipguide.fitting.state import Fit
from mipguide.fitting.surrogate import Surrogate
from mipguide.fitting.trial import Candidate
from mipguide.solvers.space import DEFAULT

CHARGE = 0.01
"""The share of the time that a change must save to be worth having."""
CAUTION = 0.15
"""Added to a candidate's level, over the root of its solves, so that luck alone cannot lead."""
SOLVES_FOR_TRUST = 40
"""With fewer finished, effects are mostly their priors, so the finalist must itself have run."""
CONTENDERS = 8
MOST_CHANGES = 4
"""From the leader at once: far from it, nearly all is slow."""
SMALL_GAIN, AFFORDABLE_LOSS = 0.025, 0.05
"""Pruning drops changes that each gain less than the first, until their sum reaches the second."""
REVERTED = 0.3
"""The chance that a trial of the pruning step leaves out each change."""


class Standings:
    """The candidates so far, ranked by a surrogate. A solver's leader is its best one.

    Those that have never finished a solve come last, however good they look.
    """

    leaders: dict[str, Candidate]

    def __init__(self, fit: Fit, earlier: "Standings | None" = None) -> None:
        self.surrogate = surrogate = Surrogate(fit, earlier.leaders if earlier else {})
        self.refuted = fit.refuted()
        candidates = surrogate.candidates
        self._charges = np.array(
            [np.inf if c in self.refuted else CHARGE * len(c.changes) for c in candidates]
        )
        levels, doubt = surrogate.levels + self._charges, CAUTION / np.sqrt(surrogate.solves)
        self.finishers = {result.trial.candidate for result in fit.results if result.finished}
        self._is_scarce = sum(result.finished for result in fit.results) < SOLVES_FOR_TRUST
        unseen = [candidate not in self.finishers for candidate in candidates]
        self.ranked = [
            candidates[row] for row in np.lexsort([levels + doubt, unseen, np.isinf(levels)])
        ]
        self.leaders = {own.solver: own for own in reversed(self.ranked)}
        self.leader = self.ranked[0]
        hopeful = np.argsort(levels - doubt, kind="stable")[:CONTENDERS].tolist()
        self._contenders = list({*hopeful, *(surrogate.row[c] for c in self.ranked[:3])})

    def contender(self, rng: np.random.Generator) -> Candidate:
        """One that may be the best, or the next after it, so that the leader meets its rivals."""
        levels = self.surrogate.sample(rng)[1] + self._charges
        order = sorted(self._contenders, key=levels.__getitem__)
        return self.surrogate.candidates[order[rng.integers(min(2, len(order)))]]

    def neighbour(self, rng: np.random.Generator) -> Candidate:
        """A leader, with a few of the changes that may be best."""
        effects, levels = self.surrogate.sample(rng)
        leader = min(self.leaders.values(), key=lambda c: levels[self.surrogate.row[c]])
        return improved(leader, effects, int(rng.integers(1, MOST_CHANGES + 1)))

    def best_guess(self, start: Candidate | None = None, most: int = MOST_CHANGES) -> Candidate:
        """The leader with the changes that are likeliest to pay, however little each."""
        return improved(start or self.leader, self.surrogate.effects(), most)

    def pruned(self, candidate: Candidate) -> Candidate:
        """Without the changes that do not pay, unless it was seen to be slower without them."""
        effects = self.surrogate.effects()
        gains = sorted((-effects[candidate.solver, *pair], pair[0]) for pair in candidate.changes)
        loss, dropped = 0.0, {}
        for gain, knob in gains:
            loss += max(gain, 0)
            if gain > SMALL_GAIN or loss > AFFORDABLE_LOSS:
                break
            dropped[knob] = DEFAULT
        simpler, level = candidate.changed(dropped), self.surrogate.level
        # Changes that stand in for each other each seem worthless while the others are there.
        seen_slower = (
            simpler in self.surrogate.row
            and level(simpler) > level(candidate) + 2 * AFFORDABLE_LOSS
        )
        return candidate if seen_slower or simpler in self.refuted else simpler

    def thinned(self, rng: np.random.Generator) -> Candidate:
        """The leader without some changes, drawn at random, which shows what each is worth."""
        knobs = [knob for knob in self.leader.choices if rng.random() < REVERTED]
        return self.leader.changed(dict.fromkeys(knobs, DEFAULT))

    def finalist(self) -> Candidate | None:
        """The best candidate that changes anything, pruned."""
        for candidate in self.ranked:
            if candidate.changes and candidate not in self.refuted:
                simpler = self.pruned(candidate)
                is_a_guess = self._is_scarce and simpler not in self.finishers
                return candidate if is_a_guess or not simpler.changes else simpler
        return None


def improved(candidate: Candidate, effects: Mapping[Option, float], most: int) -> Candidate:
    """With the `most` best changes that gain anything, if `effects` are true."""
    costs: dict[str, dict[str, float]] = {}
    for (solver, knob, option), effect in effects.items():
        if solver == candidate.solver:
            costs.setdefault(knob, {DEFAULT: 0.0})[option] = effect + CHARGE
    choices, gains = candidate.choices, []
    for knob, own in costs.items():
        best = min(own, key=own.__getitem__)
        gains.append((own[choices.get(knob, DEFAULT)] - own[best], knob, best))
    largest = sorted(gains, reverse=True)[:most]
    return candidate.changed({knob: option for gain, knob, option in largest if gain > CHARGE})
