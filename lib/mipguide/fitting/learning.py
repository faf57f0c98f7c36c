"""Priorities and cuts, learned beside the search, under the settings that they will run with."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import NamedTuple

from mipguide.backdoors.graph import Graph
from mipguide.backdoors.labels import Branchings
from mipguide.case import Case
from mipguide.cuts.bags import sample_bags
from mipguide.fitting import schedule
from mipguide.fitting.search import Search
from mipguide.fitting.timer import FIRST_SEED, Timer
from mipguide.fitting.trial import LEARNED, Candidate
from mipguide.fitting.workers import Job
from mipguide.guidance import Guidance
from mipguide.isolation import isolated
from mipguide.methods.base import Sample
from mipguide.methods.ranked import Ranked
from mipguide.methods.ranker import Ranker
from mipguide.methods.tabnet import TabNet
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT
from mipguide.trials import time_options

LABEL_SEED = FIRST_SEED - 1
FEWEST_LABELLED = 4
SMALLEST_TREE = 5
"""Nodes of a typical solve, below which there is no branching to learn."""
BAGS = 10
SHARES = 0.1, 0.3
CUT_RULES = {f"distance, {share:.0%}": AddedCuts(share=share) for share in SHARES}
PROMISING = 0.05
"""The most that cuts chosen by rule may add to the log time, for TabNet to be worth its labels."""
TRIALS_OF_NEW = 3
"""Solves that each learned option gets, before the search judges it like any other."""
IMPORT_SECONDS, STEP_SECONDS, EDGE_SECONDS = 5, 0.005, 1.2e-6
"""Rough costs of training, from benchmarks/gat.py. The search absorbs their error."""


class Learned(NamedTuple):
    priorities: dict[str, Priorities]
    cuts: dict[str, AddedCuts]


class Learning:
    """Hands out solves for labels, and then the training. The search has the other cores."""

    def __init__(self, search: Search) -> None:
        self.search, self.fit = search, search.fit
        self._waiting: list[Job] | None = None
        self._running = 0
        self._branchings: list[Sample] = []
        self._bags: list[Sample] = []
        self._next: Callable[[], list[Job]] = self._label_branchings

    def draw(self) -> Job | None:
        fit = self.fit
        if fit.learned or fit.step != "search" or fit.until(schedule.LEARNING_START) > 0:
            return None
        if fit.until(schedule.LABELS_END) <= 0:
            self._waiting = []
        while not (self._waiting or self._running or fit.learned):
            self._waiting = self._next()
        if not self._waiting:
            return None
        self._running += 1
        job = self._waiting.pop()
        return Job(job.work, partial(self._done, job))

    def _done(self, job: Job, result: object) -> None:
        self._running -= 1
        job.done(result)

    def _label_branchings(self) -> list[Job]:
        fit, leader = self.fit, self.search.standings.leader
        entry, typical = registry.entry(leader.solver), self.search.typical_seconds(leader)
        own = [t.nodes for t in fit.timings if t.finished and t.trial.candidate == leader]
        affordable = schedule.SOLVES_FOR_LEARNING * typical < fit.budget * fit.cores
        if not (affordable and entry.can("priorities") and median(own or [0]) >= SMALLEST_TREE):
            fit.learned = True
            return []
        self._offer(Learned({"degree, tiers all": Priorities()}, CUT_RULES))
        self._next = self._label_bags
        work = partial(branchings, candidate=leader, limit=4 * typical + 0.1)
        return [Job(partial(work, instance=i), self._branchings.append) for i in fit.training]

    def _label_bags(self) -> list[Job]:
        self._next = self._train
        standings = self.search.refit()
        leader, effects = standings.leader, standings.surrogate.effects()
        best = min(effects.get((leader.solver, "cuts", name), 1) for name in CUT_RULES)
        limit = 4 * self.search.typical_seconds(leader) + 0.1
        if best > PROMISING or self.fit.until(schedule.LABELS_END) < BAGS * limit / 2:
            return []
        work = partial(bags, candidate=leader, limit=limit)
        return [Job(partial(work, instance=i), self._bags.append) for i in self.fit.training]

    def _train(self) -> list[Job]:
        seconds = self.fit.until(schedule.TRAINING_END)
        usable = [sample for sample in self._branchings if not sample.labels.remark]
        work = partial(train, sorted(usable), sorted(self._bags), seconds, self.fit.seed)
        return [Job(partial(_apart, work), self._trained)]

    def _trained(self, learned: Learned) -> None:
        self.fit.learned = True
        if self.fit.step != "search":
            return
        self._offer(learned)
        # Another preset may suit the priorities better.
        default = Candidate(self.search.standings.leader.solver)
        for name in (
            list(learned.priorities)[-1:]
            if "priorities" in self.fit.options(default.solver)
            else ()
        ):
            presets = registry.entry(default.solver).space.presets.values()
            self.search.queue += [default.changed(own | {"priorities": name}) for own in presets]

    def _offer(self, learned: Learned) -> None:
        fit = self.fit
        fit.priorities |= learned.priorities
        fit.cuts |= learned.cuts
        leader = self.search.refit().leader
        options = fit.options(leader.solver)
        changes: list[dict[str, str]] = [
            {knob: name} for knob in LEARNED if knob in options for name in getattr(learned, knob)
        ]
        if learned.cuts and {"cuts", "root_rounds"} <= options.keys():
            # In place of the solver's own, as far as its space allows.
            changes.append({"cuts": options["cuts"][-1], "root_rounds": options["root_rounds"][-1]})
        self.search.queue += [leader.changed(change) for change in changes] * TRIALS_OF_NEW


def branchings(timer: Timer, instance: int, candidate: Candidate, limit: float) -> Sample:
    """Not every solver reports where it branches. Without strong branching, that teaches little."""
    entry, choices = registry.entry(candidate.solver), candidate.choices
    if not entry.can("branching"):
        entry = registry.entry(registry.names("branching")[0])
        choices = entry.space.presets["lean"]
    elif choices.get("strong_branching", DEFAULT) in ("minimal", "off"):
        choices = choices | {"strong_branching": "light"}
    guidance = Guidance(settings=entry.space.settings(choices))
    run = timer.ledger(instance, entry.name).solve(guidance, limit, LABEL_SEED, statistics=True)
    return Sample(str(instance), Graph.of(timer.problem(instance)), Branchings.of(run))


def bags(timer: Timer, instance: int, candidate: Candidate, limit: float) -> Sample:
    case = Case(timer.problem(instance))
    settings = registry.entry(candidate.solver).space.settings(candidate.choices)
    drawn = sample_bags(len(case.pool), BAGS, case.rng)
    options = [Guidance(cuts=case.pool.cuts[bag], settings=settings) for bag in drawn]
    ledger, base = timer.ledger(instance, candidate.solver), Guidance(settings=settings)
    timings = time_options(ledger, case, options, limit, [LABEL_SEED - 1], 2, base)
    return Sample(str(instance), None, timings)


def train(branchings: list[Sample], bags: list[Sample], seconds: float, seed: int) -> Learned:
    """Whatever can be learned in about this time."""
    learned = Learned({}, {})
    seconds -= IMPORT_SECONDS
    if len(branchings) >= FEWEST_LABELLED:
        ranker = Ranker(kind="ranker")
        epoch = sum(STEP_SECONDS + EDGE_SECONDS * s.graph.edges.shape[1] for s in branchings)
        if (epochs := min(ranker.epochs, int(seconds / epoch))) >= 5:
            seconds -= epochs * epoch
            ranker = ranker.model_copy(update={"epochs": epochs})
            network = ranker.train(*_split(branchings), seed).network.tobytes()
            for tiers in Ranked(kind="ranked").tiers if network else ():
                part = Priorities(network=network, tiers=tiers)
                learned.priorities[f"ranker, tiers {tiers}"] = part
    if len(bags) >= FEWEST_LABELLED and seconds >= 0:
        tabnet = TabNet(kind="tabnet", pretraining_epochs=40, epochs=40, learning_rate=0.005)
        network = tabnet.train(*_split(bags), seed).network.tobytes()
        for share in SHARES if network else ():
            learned.cuts[f"tabnet, {share:.0%}"] = AddedCuts(network=network, share=share)
    return learned


def _apart(work: Callable[[], Learned], _timer: Timer) -> Learned:
    """With torch loaded, the worker would take longer to fork for each later solve."""
    return isolated(work)


def _split(samples: list[Sample]) -> tuple[list[Sample], list[Sample]]:
    validation = len(samples) // 6
    return samples[validation:], samples[:validation]
