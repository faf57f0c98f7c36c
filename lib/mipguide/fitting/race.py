"""A challenger against the incumbent: a sequential test on paired solves, with capping.

Another seed alone moves a solve by about 30%, so the sum of log speed-ups walks at random. The
challenger loses below one rising line and wins above another. Each of its solves stops at the
time that would put it below the first.
"""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from mipguide.errors import DisagreementError
from mipguide.fitting.arena import Bench
from mipguide.fitting.state import Pair, Race, Slot

SLOPE = 0.06
"""The lines' rise with each solve: half the gain that a race is built to notice."""
WINNING_LEAD = 1.0
SHORTEST, LONGEST = 4, 24
CLIP = math.log(3)
"""So that no one solve decides a win."""
SAME_PATH_GAIN = 0.03
"""Enough where both take the same path, and only the clock is noisy."""
TREE_WEIGHT, SMALL_TREE = 0.15, 20
"""Cheaper nodes save the same share on any instance, but a larger tree costs more on a harder one.

So settings are charged this much of the log of their ratio of nodes, up to a ratio of e.
"""


class Terms(NamedTuple):
    slots: Sequence[Slot]
    patience: float
    """How far the challenger may fall behind."""
    limit: float
    """For a solve of the incumbent."""
    shift: float
    """Added to both times, so that the easiest instances count for less."""


def run_race(bench: Bench, race: Race, terms: Terms, deadline: float) -> Race:
    slots, patience, limit, shift = terms
    lead, same_path = 0.0, True
    # Priorities trade strong branching for nodes, so their node counts are not comparable.
    same_priorities = race.incumbent.get("priorities") == race.challenger.get("priorities")
    for slot in slots:
        if slot.instance in race.too_slow:
            continue
        solves = bench.ledger(slot.instance)
        theirs = bench.time(solves, race.incumbent, slot, min(limit, deadline - time.time()))
        if not theirs.finished:
            if theirs.seconds < limit:
                break
            race.too_slow.append(slot.instance)
            continue
        slack = min(lead - SLOPE + patience, CLIP)
        cap = (theirs.seconds + shift) * math.exp(slack) - shift
        try:
            ours = bench.time(solves, race.challenger, slot, min(cap, deadline - time.time()))
        except DisagreementError:
            return race  # settings that lead the solver astray must never win
        if not ours.finished and ours.seconds < cap:
            break
        gain = min(math.log((theirs.seconds + shift) / (ours.seconds + shift)), CLIP)
        if ours.finished and same_priorities:
            growth = math.log((ours.nodes + SMALL_TREE) / (theirs.nodes + SMALL_TREE))
            gain -= TREE_WEIGHT * max(-1, min(growth, 1))
        race.pairs.append(Pair(slot, theirs.seconds, ours.seconds, gain))
        if not ours.finished:
            return race
        lead += gain - SLOPE
        count = len(race.pairs)
        same_path &= ours.nodes == theirs.nodes > 1
        if same_path and count >= 2:
            faster = lead / count + SLOPE > SAME_PATH_GAIN
            if not faster or count >= SHORTEST:
                race.won = faster
                return race
        if (count >= SHORTEST and lead >= WINNING_LEAD) or count == LONGEST:
            break
    # A race that was cut short needs the same lead in proportion.
    count = len(race.pairs)
    race.won = count >= SHORTEST and lead >= WINNING_LEAD * (1 - count / LONGEST)
    return race
