"""The search over settings, and over learned guidance once there is some."""

import math
import time
import zlib
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from statistics import median

import numpy as np

from mipguide.fitting.arena import Arena, Bench, Time
from mipguide.fitting.budget import TOO_HARD, spoken
from mipguide.fitting.proposals import FREE_KNOBS, propose
from mipguide.fitting.race import LONGEST, SHORTEST, Terms, run_race
from mipguide.fitting.state import Fit, Race, Slot, changed
from mipguide.policy.family import Summary, traits
from mipguide.progress import QUIET_SECONDS
from mipguide.solvers.space import DEFAULT, Choices

SCREENED, SCREENING_END = 3, 0.22
"""Instances, and the share of the budget after which no more is screened."""
MOST_RACES = 1500
"""Tiny instances would otherwise fill a long budget with races that find nothing."""
PATIENCE, PATIENCE_WITH_FAVOURITES = 0.4, 0.8
"""Presets and learned guidance are likelier to win than a proposal, so they get longer."""


def survey(fit: Fit, arena: Arena) -> None:
    """Sum up the family, and see at once whether the default solver leaves time for a fit."""
    each = [own for _, own in arena.each(_traits, range(fit.instances))]
    fit.blank = fit.blank.model_copy(update={"family": Summary.of(each)})
    fit.say(f"{len(fit.training)} instances to learn from, and {len(fit.aside)} kept aside")
    sample = fit.training[: max(SHORTEST, min(fit.cores, 8))]
    unfinished = 0
    for instance, took in arena.each(_default_time, sample):
        fit.default_seconds[instance] = took.seconds
        unfinished += not took.finished
    if unfinished > len(sample) / 2:
        reason = (
            f"{TOO_HARD}: the default solver did not solve {unfinished} of {len(sample)} in "
            f"{fit.hardest:.3g} s. A fit needs {fit.budget / fit.hardest:.3g} times a typical "
            f"solve: try a budget of {spoken(5 * fit.budget)}, more cores, or smaller instances "
            "of the same kind"
        )
        fit.blank = fit.blank.model_copy(update={"reason": reason})
    else:
        fit.say(f"the default solver takes about {median(fit.default_seconds.values()):.3g} s")
        fit.queue = screened(fit, arena)


def presets(fit: Fit) -> list[Choices]:
    return [dict.fromkeys(fit.space.knobs, DEFAULT) | own for own in fit.space.presets.values()]


def screened(fit: Fit, arena: Arena) -> list[Choices]:
    """The presets, best first on a few easy instances.

    A close race between two poor ones could otherwise spend the budget before the best is tried.
    """
    easiest = sorted(fit.default_seconds.items(), key=itemgetter(1))[: max(SCREENED, fit.cores)]
    deadline = fit.deadline(SCREENING_END)
    logs = np.zeros(len(fit.space.presets))
    for _, seconds in arena.each(partial(_screen, deadline=deadline), easiest, deadline):
        logs += np.log(seconds)
    return [presets(fit)[index] for index in np.argsort(logs, kind="stable")]


def search(fit: Fit, arena: Arena, deadline: float, explore: bool = True) -> None:
    """Race the queue and then, if asked to `explore`, proposals until the deadline."""
    racing: list[Choices] = []
    reported = time.time()

    def entries() -> Iterator[tuple | None]:
        while True:
            waiting = [changes for changes in fit.queue if changes not in racing]
            room = deadline - time.time() > SHORTEST * fit.typical(fit.incumbent)
            if not waiting and explore and room and len(fit.races) < MOST_RACES:
                waiting = [changes] if (changes := propose(fit)) else []
                fit.queue += waiting
                fit.keep()
            if not waiting or not room:
                yield None
            elif changed(fit.incumbent, waiting[0]) == fit.incumbent:
                fit.queue.remove(waiting[0])
            else:
                racing.append(waiting[0])
                yield waiting[0], *entry(fit, waiting[0])

    for (changes, *_), race in arena.each(partial(_race, deadline=deadline), entries(), deadline):
        racing.remove(changes)
        fit.races.append(race)
        # A winner over an incumbent that has since been replaced stays queued, to meet the new one.
        if not race.won or race.incumbent == fit.incumbent:
            fit.queue.remove(changes)
            fit.incumbent = race.challenger if race.won else fit.incumbent
        fit.keep()
        if time.time() - reported > (1 if race.won else QUIET_SECONDS):
            reported = time.time()
            best = fit.typical(fit.incumbent)
            fit.say(f"{len(fit.races)} candidates raced; the best takes about {best:.3g} s")


def entry(fit: Fit, changes: Choices) -> tuple[Race, Terms]:
    """The race of the incumbent against these changes to it."""
    challenger = changed(fit.incumbent, changes)
    too_slow = {i for race in fit.races if race.incumbent == fit.incumbent for i in race.too_slow}
    seeds = range(math.ceil(2 * LONGEST / len(fit.training)))
    slots = [Slot(i, seed) for seed in seeds for i in fit.training if i not in too_slow]
    known = {
        *fit.times(fit.incumbent),
        *(Slot(i, 0) for i in fit.default_seconds if not fit.incumbent),
    }
    # Solves that the incumbent has already paid for come first, then other instances.
    rng = np.random.default_rng([fit.seed, zlib.crc32(repr(sorted(challenger.items())).encode())])
    slots = [slots[index] for index in rng.permutation(len(slots))]
    slots.sort(key=lambda slot: -1 if slot in known else slot.seed)
    if fit.incumbent and len(known) < len(slots):
        # One new solve for each close race, so that the search does not fit itself to a few.
        slots.insert(2, slots.pop(len(known)))
    favourite = len(changes) > FREE_KNOBS or changes.keys() & {"priorities", "cuts"}
    typical = fit.typical(fit.incumbent)
    terms = Terms(
        slots,
        patience=PATIENCE_WITH_FAVOURITES if favourite else PATIENCE,
        limit=min(max(10 * typical, fit.hardest / 3), 2 * fit.hardest),
        shift=0.01 + typical / 4,
    )
    return Race(incumbent=fit.incumbent, challenger=challenger), terms


def _race(bench: Bench, entry: tuple[Choices, Race, Terms], deadline: float) -> Race:
    return run_race(bench, entry[1], entry[2], deadline)


def _screen(bench: Bench, default: tuple[int, float], deadline: float) -> list[float]:
    """Each preset stops soon after the best time so far."""
    instance, best = default
    seconds = []
    for preset in bench.fit.space.presets.values():
        took = Time(1.3 * best + 0.01, False)
        if time.time() < deadline:
            took = bench.time(bench.ledger(instance), preset, Slot(instance, 0), took.seconds)
        seconds.append(took.seconds)
        best = min(best, took.seconds)
    return np.minimum(seconds, 1.3 * best + 0.01).tolist()


def _traits(bench: Bench, instance: int) -> dict[str, float]:
    return traits(bench.problem(instance))


def _default_time(bench: Bench, instance: int) -> Time:
    return bench.time(bench.ledger(instance), {}, Slot(instance, 0), bench.fit.hardest)
