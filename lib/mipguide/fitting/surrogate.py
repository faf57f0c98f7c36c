"""Every candidate's likely time, from all solves so far: a Bayesian regression on log seconds.

    log time = instance + instance × solver + solver + each option + an own term + noise

Each solve thus says something of every option that it used, which matters when there are only a
hundred. A candidate's own term takes up what does not add. It may be larger the further the
candidate lies from its solver's leader, so that far ones bend the effects near the leader little.
A capped solve enters with the time that it is expected to have needed (Tobit regression).
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import median

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.sparse import csr_array, diags_array
from scipy.special import erfcx

from mipguide.fitting.charges import log_times
from mipguide.fitting.priors import Option, priors
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate
from mipguide.problem import Floats

FAMILY, SOLVER, INSTANCE, INSTANCE_BY_SOLVER = 10, 0.7, 0.8, 0.3
"""The prior deviations of these terms."""
OWN, OWN_PER_CHANGE = 0.05, 0.03
"""That of a candidate's own term, and its growth with each knob that differs from the leader."""
NOISE, NOISE_WEIGHT = 0.35, 10
"""What another seed does to the log time, and for how many solves this guess counts."""
ROUNDS = 5
"""Of guessing the capped solves' times and fitting again."""


class Surrogate:
    """A candidate's `level` is its log time on a typical instance, up to a shared constant."""

    def __init__(self, fit: Fit, leaders: Mapping[str, Candidate]) -> None:
        results, expected = fit.results, priors(fit)
        self.size = len(results)
        self.shift = 0.01 + median(result.seconds for result in results) / 4
        """Added to all times, so that the easiest instances count for less."""
        deviations: dict[tuple, float] = {(): FAMILY}
        deviations |= {(solver,): SOLVER for solver in fit.versions}
        deviations |= {(i,): INSTANCE for i in fit.training}
        deviations |= {(i, s): INSTANCE_BY_SOLVER for i in fit.training for s in fit.versions}
        deviations |= {option: prior.deviation for option, prior in expected.items()}
        self._column = {term: column for column, term in enumerate(deviations)}
        self.options = list(expected)
        self._prior_mean = np.zeros(len(deviations))
        self._prior_mean[len(deviations) - len(expected) :] = [p.mean for p in expected.values()]
        self._prior_variance = np.array(list(deviations.values())) ** 2

        self.candidates = list(dict.fromkeys(result.trial.candidate for result in results))
        self.row = {candidate: row for row, candidate in enumerate(self.candidates)}
        self._terms = self._flags([self._terms_of(candidate) for candidate in self.candidates])
        self._group = np.array([self.row[result.trial.candidate] for result in results])
        self.solves = np.bincount(self._group)
        distances = np.array([c.distance(leaders.get(c.solver, c)) for c in self.candidates])
        self._own_variance = OWN**2 + (OWN_PER_CHANGE * distances) ** 2
        cases = [self._case(t.trial.instance, t.trial.candidate.solver) for t in results]
        design = self._terms[self._group] + self._flags(cases)
        capped = np.array([not result.finished for result in results])
        self._regress(design, log_times(results, self.shift, fit.goal), capped)
        self.levels = self._terms @ self._weights + self._own

    def level(self, candidate: Candidate) -> float:
        if candidate in self.row:
            return self.levels[self.row[candidate]]
        return self._sum(self._terms_of(candidate))

    def seconds(self, candidate: Candidate, instance: int) -> float:
        log = self.level(candidate) + self._sum(self._case(instance, candidate.solver))
        return max(math.exp(log) - self.shift, self.shift / 4)

    def effects(self) -> dict[Option, float]:
        """The most likely ones."""
        return self._effects(self._weights)

    def sample(self, rng: np.random.Generator) -> tuple[dict[Option, float], Floats]:
        """Effects, and the levels of the `candidates`, as they might be (Thompson sampling)."""
        noise = rng.standard_normal(len(self._weights))
        shift = solve_triangular(self._factor, noise, check_finite=False)
        own = self._own - self._pooling * (self._sums @ shift)
        own += np.sqrt(self._pooling * self._variance) * rng.standard_normal(len(own))
        return self._effects(self._weights + shift), self._terms @ (self._weights + shift) + own

    def _regress(self, design: csr_array, logs: Floats, capped: np.ndarray) -> None:
        """The candidates' own terms are integrated out, which leaves a small dense system."""
        count = len(logs)
        members = csr_array((np.ones(count), (self._group, np.arange(count))))
        self._sums = sums = members @ design
        gram = (design.T @ design).toarray()
        guessed, self._variance = logs + NOISE * capped, NOISE**2
        precision = 1 / self._prior_variance
        for _ in range(ROUNDS):
            variance = self._variance
            self._pooling = pooling = 1 / (variance / self._own_variance + self.solves)
            information = (gram - (sums.T @ diags_array(pooling) @ sums).toarray()) / variance
            factor = cho_factor(information + np.diag(precision), check_finite=False)
            self._factor = factor[0]
            totals = members @ guessed
            moments = (design.T @ guessed - sums.T @ (pooling * totals)) / variance
            self._weights = cho_solve(factor, moments + precision * self._prior_mean)
            self._own = pooling * (totals - sums @ self._weights)
            fitted = design @ self._weights + self._own[self._group]

            # The mean and variance of a normal distribution above each cap.
            z = (logs - fitted) / math.sqrt(variance)
            hazard = math.sqrt(2 / math.pi) / erfcx(z.clip(-20, None) / math.sqrt(2))
            guessed = np.where(capped, fitted + math.sqrt(variance) * hazard, logs)
            unseen = variance * (1 + z * hazard - hazard**2)[capped].sum()
            doubt = cho_solve(factor, np.eye(len(precision))).diagonal()
            freedom = (1 - doubt * precision).sum() + (pooling * self.solves).sum() / 2
            squares = ((guessed - fitted) ** 2).sum() + unseen + NOISE_WEIGHT * NOISE**2
            self._variance = squares / (max(count - freedom, count / 4) + NOISE_WEIGHT)

    def _effects(self, weights: Floats) -> dict[Option, float]:
        return dict(zip(self.options, weights[len(weights) - len(self.options) :], strict=True))

    def _terms_of(self, candidate: Candidate) -> list[int]:
        solver, column = candidate.solver, self._column
        return [column[solver,], *(column[solver, *change] for change in candidate.changes)]

    def _case(self, instance: int, solver: str) -> list[int]:
        return [self._column[term] for term in ((), (instance,), (instance, solver))]

    def _sum(self, columns: list[int]) -> float:
        return float(self._weights[columns].sum())

    def _flags(self, rows: Sequence[list[int]]) -> csr_array:
        ends = np.cumsum([0, *map(len, rows)])
        entries = np.ones(ends[-1]), list(chain.from_iterable(rows)), ends
        return csr_array(entries, (len(rows), len(self._column)))
