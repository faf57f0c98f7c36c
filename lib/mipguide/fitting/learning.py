"""Priorities and cuts, learned from solves under the settings that they will run with."""

import time
from functools import partial
from typing import NamedTuple

from mipguide.backdoors.graph import Graph
from mipguide.backdoors.labels import Branchings
from mipguide.case import Case
from mipguide.cuts.bags import sample_bags
from mipguide.fitting.arena import FIRST_SEED, Arena, Bench
from mipguide.fitting.race import run_race
from mipguide.fitting.search import entry
from mipguide.fitting.state import Fit
from mipguide.guidance import Guidance
from mipguide.methods.base import Sample
from mipguide.methods.ranked import Ranked
from mipguide.methods.ranker import Ranker
from mipguide.methods.tabnet import TabNet
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.solvers.scip.space import SPACE as SCIP
from mipguide.solvers.space import DEFAULT, Choices
from mipguide.trials import time_options

LABEL_SEED = FIRST_SEED - 1
FEWEST_LABELLED = 4
BAGS = 10
FEW_TIERS = Ranked(kind="ranked").tiers[0]
SHARES = 0.1, 0.3
CUT_RULES = {f"distance, {share:.0%}": AddedCuts(share=share) for share in SHARES}
PROMISING = -0.1
"""The log speed-up that cuts chosen by rule must reach, for TabNet to be worth its labels."""
IMPORT_SECONDS, STEP_SECONDS, EDGE_SECONDS = 5, 0.005, 1.2e-6
"""Rough costs of training, from benchmarks/gat.py. Later steps absorb their error."""


class Labels(NamedTuple):
    branchings: list[Sample]
    bags: list[Sample]


def collect(fit: Fit, arena: Arena, deadline: float) -> Labels:
    """The arena must know the `CUT_RULES`."""
    limit = 4 * fit.typical(fit.incumbent) + 0.1
    fit.say("learning where the solver branches")
    samples = arena.each(partial(_branchings, limit=limit), fit.training, deadline - limit / 4)
    branchings = [sample for _, sample in sorted(samples) if not sample.labels.remark]
    trial = entry(fit, {"cuts": next(reversed(CUT_RULES))})
    race = arena.submit(run_race, *trial, deadline).result()
    if len(race.pairs) < 2 or race.gain < PROMISING:
        return Labels(branchings, [])
    fit.say("timing bags of cuts")
    samples = arena.each(partial(_bags, limit=limit), fit.training, deadline - BAGS * limit / 4)
    return Labels(branchings, [sample for _, sample in sorted(samples)])


def train(fit: Fit, labels: Labels, deadline: float) -> None:
    """Queue whatever could be learned in time, and the rules, to be raced like any setting."""
    fit.queue = []
    if len(labels.branchings) >= FEWEST_LABELLED:
        ranker = Ranker(kind="ranker")
        epoch = sum(STEP_SECONDS + EDGE_SECONDS * s.graph.edges.shape[1] for s in labels.branchings)
        epochs = min(ranker.epochs, int((deadline - time.time() - IMPORT_SECONDS) / epoch))
        if epochs >= 5:
            fit.say(f"training the ranker on {len(labels.branchings)} instances")
            ranker = ranker.model_copy(update={"epochs": epochs})
            network = ranker.train(*_split(labels.branchings), fit.seed).network.tobytes()
            for tiers in reversed(Ranked(kind="ranked").tiers) if network else ():
                fit.priorities[f"ranker, tiers {tiers}"] = Priorities(network=network, tiers=tiers)
        fit.priorities["degree, tiers all"] = Priorities()
    if len(labels.bags) >= FEWEST_LABELLED and deadline - time.time() > IMPORT_SECONDS:
        fit.say(f"training TabNet on {len(labels.bags)} instances")
        tabnet = TabNet(kind="tabnet", pretraining_epochs=40, epochs=40, learning_rate=0.005)
        network = tabnet.train(*_split(labels.bags), fit.seed).network.tobytes()
        for share in SHARES if network else ():
            fit.cuts[f"tabnet, {share:.0%}"] = AddedCuts(network=network, share=share)
    # Left to proposals: a third tiering, and cuts that were too slow to be worth their bags.
    fit.queue += [{"priorities": n} for n, own in fit.priorities.items() if own.tiers != FEW_TIERS]
    if labels.bags:
        fit.queue += [{"cuts": name} for name in fit.cuts]
    # In place of the solver's own, as far as its space allows.
    fewest = fit.space.options["root_rounds"][-1]
    fit.queue.append({"cuts": next(reversed(fit.cuts)), "root_rounds": fewest})


def _split(samples: list[Sample]) -> tuple[list[Sample], list[Sample]]:
    validation = len(samples) // 6
    return samples[validation:], samples[:validation]


def _branchings(bench: Bench, instance: int, limit: float) -> Sample:
    """Only SCIP reports where it branches. Without strong branching, its choices teach little."""
    choices: Choices = bench.fit.incumbent
    if bench.fit.space is not SCIP:
        choices = SCIP.presets["lean"]
    elif choices.get("strong_branching", DEFAULT) in ("minimal", "off"):
        choices = choices | {"strong_branching": "light"}
    guidance = Guidance(settings=SCIP.settings(choices))
    run = bench.ledger(instance, "scip").solve(guidance, limit, LABEL_SEED, statistics=True)
    return Sample(str(instance), Graph.of(bench.problem(instance)), Branchings.of(run))


def _bags(bench: Bench, instance: int, limit: float) -> Sample:
    case = Case(bench.problem(instance))
    settings = bench.fit.space.settings(bench.fit.incumbent)
    bags = sample_bags(len(case.pool), BAGS, case.rng)
    options = [Guidance(cuts=case.pool.cuts[bag], settings=settings) for bag in bags]
    base = Guidance(settings=settings)
    timings = time_options(bench.ledger(instance), case, options, limit, [LABEL_SEED - 1], 2, base)
    return Sample(str(instance), None, timings)
