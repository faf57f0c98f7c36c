"""A policy's learned parts, made beside the search, under the settings that they will run with."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from mipguide.fitting import schedule
from mipguide.fitting.search import CandidateSearch
from mipguide.fitting.timer import FIRST_SEED, Timer
from mipguide.fitting.trial import Candidate
from mipguide.fitting.workers import Job
from mipguide.learning.model import Sample
from mipguide.learning.starts.past import PastSolutions
from mipguide.policy.parts import LEARNED, PARTS
from mipguide.policy.parts.base import Part
from mipguide.runtime import extra
from mipguide.runtime.isolation import isolated
from mipguide.solvers import registry

LABEL_SEED = FIRST_SEED - 1
Options = dict[str, dict[str, Part]]
"""By the names of a part and of its option."""


class Learning:
    """Hands out solves for labels, and then the training. The search has the other cores."""

    def __init__(self, search: CandidateSearch) -> None:
        self.search, self.fit = search, search.fit
        self._batches = self._in_order()
        self._waiting: list[Job] = []
        self._running = 0

    @property
    def _is_open(self) -> bool:
        """A start's network needs no settings, and a screening of whole solves may take long."""
        fit = self.fit
        is_early = fit.step == "screen" and fit.goal.time_limit is not None and bool(fit.results)
        return fit.step == "search" or is_early

    def draw(self) -> Job | None:
        fit = self.fit
        if fit.learned or not self._is_open or fit.until(schedule.LEARNING_START) > 0:
            return None
        if fit.until(schedule.LABELS_END) <= 0:
            self._waiting = []
        while not (self._waiting or self._running or fit.learned):
            self._waiting = next(self._batches)
        if not self._waiting:
            return None
        self._running += 1
        job = self._waiting.pop()
        return Job(job.work, partial(self._done, job))

    def _done(self, job: Job, result: object) -> None:
        self._running -= 1
        job.done(result)

    def _in_order(self) -> Iterator[list[Job]]:
        """Batches of jobs. Each is drawn up once the one before has ended."""
        fit, names = self.fit, self._worth_trying()
        self._offer({name: {**PARTS[name].by_rule()} for name in names if name in LEARNED})
        samples: dict[str, dict[int, Sample | None]] = {name: {} for name in names}
        if names and extra.installed(extra.TRAINING):
            for name in names:
                yield self._labelling(name, samples[name].__setitem__)
            labelled = {
                name: [sample for _, sample in sorted(own.items()) if sample]
                for name, own in samples.items()
            }
            work = partial(train, labelled, fit.until(schedule.TRAINING_END), fit.seed)
            yield [Job(partial(_apart, work), self._trained)]
        fit.learned = True
        yield []

    def _worth_trying(self) -> list[str]:
        fit, leader = self.fit, self.search.standings.leader
        if fit.goal.time_limit is not None:  # priorities and cuts serve the proof
            needs_network = not fit.solutions.are_alike()
            return [name for name, kind in PARTS.items() if kind.uses_solutions and needs_network]
        nodes = [own.nodes for own in fit.results if own.finished and own.trial.candidate == leader]
        needed = schedule.SOLVES_FOR_LEARNING * self.search.typical_seconds(leader)
        if needed >= fit.budget * fit.cores or median(nodes or [0]) < schedule.SMALLEST_TREE:
            return []
        entry = registry.entry(leader.solver)
        able = [name for name in LEARNED if entry.can(PARTS[name].ability)]
        return [name for name in able if extra.installed(PARTS[name].libraries)]

    def _labelling(self, name: str, keep: Callable[[int, Sample | None], None]) -> list[Job]:
        kind, standings, solutions = PARTS[name], self.search.refit(), self.fit.solutions
        leader, effects = standings.leader, standings.surrogate.effects()
        if kind.uses_solutions:
            limit = schedule.POOR_SOLUTION * self.fit.limit
            each = partial(label_solution, name=name, solver=leader.solver, limit=limit)
            return [
                Job(partial(each, instance=i, best=solutions.among([i])), partial(keep, i))
                for i in self.fit.training
                if i in solutions.objectives
            ]
        rules = [effects.get((leader.solver, name, option), 1) for option in kind.by_rule()]
        limit = schedule.LABEL_CAP * self.search.typical_seconds(leader) + 0.1
        has_time = self.fit.until(schedule.LABELS_END) > kind.solves_per_label * limit / 2
        if min(rules, default=0) > kind.most_for_rules or not has_time:
            return []
        work = partial(label, name=name, candidate=leader, limit=limit)
        return [Job(partial(work, instance=i), partial(keep, i)) for i in self.fit.training]

    def _trained(self, learned: Options) -> None:
        if not self._is_open:
            return
        self._offer(learned)
        # Another preset may suit a learned part better.
        default = Candidate(self.search.standings.leader.solver)
        presets = registry.entry(default.solver).space.presets.values()
        for name, option in dict(self._usable(learned, default.solver)).items():
            self.search.queue += [default.changed(own | {name: option}) for own in presets]

    def _offer(self, options: Options) -> None:
        for own in options.values():
            self.fit.offer(own)
        leader = self.search.refit().leader
        usable, space = self._usable(options, leader.solver), registry.entry(leader.solver).space
        changes = [{name: option} for name, option in usable]
        for name, option in dict(usable).items():
            if replaced := PARTS[name].stands_in_for(space):
                changes.append({name: option} | replaced)
        self.search.queue += [leader.changed(change) for change in changes] * schedule.TRIALS_OF_NEW

    def _usable(self, options: Options, solver: str) -> list[tuple[str, str]]:
        offers = self.fit.offers(solver)
        return [(name, option) for name, option in offers if option in options.get(name, ())]


def label(
    timer: Timer, name: str, instance: int, candidate: Candidate, limit: float
) -> Sample | None:
    ledger = timer.ledger(instance, candidate.solver)
    return PARTS[name].label(ledger, candidate.choices, limit, LABEL_SEED)


def label_solution(
    timer: Timer, name: str, instance: int, solver: str, best: PastSolutions, limit: float
) -> Sample | None:
    return PARTS[name].label_solution(timer.ledger(instance, solver), best, limit, LABEL_SEED)


def train(labelled: dict[str, list[Sample]], seconds: float, seed: int) -> Options:
    """Whatever can be learned in about this time."""
    learned: Options = {}
    end = time.monotonic() + seconds - schedule.IMPORT_SECONDS
    for name, samples in labelled.items():
        if len(samples) >= schedule.FEWEST_LABELLED and (left := end - time.monotonic()) > 0:
            split = len(samples) // schedule.VALIDATION_EVERY
            learned[name] = {**PARTS[name].learn(samples[split:], samples[:split], left, seed)}
    return learned


def _apart(work: Callable[[], Options], _timer: Timer) -> Options:
    """With torch loaded, the worker would take longer to fork for each later solve."""
    return isolated(work)
