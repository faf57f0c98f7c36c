"""Planted times, in which luck can be told from merit."""

from types import SimpleNamespace

import numpy as np
import pytest

from mipguide.guidance import Guidance
from mipguide.learning.timings import Timings
from mipguide.measuring.retiming import Retiming

OPTIONS = [Guidance({"x": number}) for number in range(8)]


class Planted:
    """Stands in for a ledger: each option has its true time on every further seed."""

    def __init__(self, *truth):
        self.truth, self.calls = truth, []

    def solve(self, guidance, cap, seed):
        self.calls.append((number := guidance.priorities.get("x"), seed))
        seconds = 4 if number is None else self.truth[number]
        status = "optimal" if seconds < cap else "time_limit"
        return SimpleNamespace(status=status, seconds=min(seconds, cap), fault="")


def first_timed(*seconds):
    return Timings(np.zeros((8, 1)), np.array(seconds, float), np.ones(8, bool), 4.0)


def test_lucky_options_fall_behind_the_one_that_is_fast():
    solves = Planted(5, 99, 2, 6, 6, 6, 6, 6)
    raced = Retiming(best=1).raced(first_timed(1, 1.5, 2, 6, 6, 6, 6, 6), solves, OPTIONS, 8)
    assert raced.seconds[:4].tolist() == [3, 4.75, 2, 6]
    assert raced.finished.tolist() == [True, False, *[True] * 6]
    assert [number for number, _ in solves.calls] == [0, 1, 2, 2]
    assert len(set(solves.calls)) == 4


def test_a_race_at_most_doubles_the_solves():
    Retiming(best=8, repeats=9).raced(
        first_timed(*[1] * 8), solves := Planted(*[1] * 8), OPTIONS, 8
    )
    assert len(solves.calls) == 8


def test_the_ceiling_owes_nothing_to_the_solves_that_chose_the_winner():
    retiming, solves = Retiming(best=1, ceiling_seeds=2), Planted(*[2] * 8)
    raced = retiming.raced(first_timed(3, 0.1, *[3] * 6), solves, OPTIONS, 8)
    seeds, solves.calls = {seed for _, seed in solves.calls}, []
    assert np.isnan(raced.ceiling)
    assert retiming.with_ceiling(raced, solves, OPTIONS, 60).ceiling == pytest.approx(2)
    assert {number for number, _ in solves.calls} == {None, 1}
    assert not seeds & {seed for _, seed in solves.calls}
