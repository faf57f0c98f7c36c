import itertools
import math

import numpy as np
import pytest

from helpers import make_problem
from mipguide.instances import GENERATORS
from mipguide.learning.backdoors.mcts import Mcts, MctsConfig, search
from mipguide.learning.backdoors.sampling import sample, sample_distinct
from mipguide.learning.backdoors.tree_weight import Incumbent, TreeWeight
from mipguide.solvers import solve
from mipguide.solvers.relaxation import Relaxation, root_fractionality


@pytest.fixture(scope="module")
def case():
    problem = GENERATORS["gisp"](nodes=36).generate(0)
    return problem, Relaxation(problem).root(), Incumbent(solve(problem).objective, optimal=True)


def test_beats_biased_sampling_with_as_many_evaluations():
    problem = GENERATORS["mis"](nodes=150).generate(0)
    case = problem, Relaxation(problem).root(), Incumbent(solve(problem).objective, optimal=True)
    found = list(search(*case, 3, MctsConfig(evaluations=200, stop_reward=2)).values())
    weigh, rng = TreeWeight(*case), np.random.default_rng(0)
    fractionality = root_fractionality(*case[:2])
    sampled = sorted(weigh(sample(fractionality, 3, rng)) for _ in range(200))
    assert found == sorted(found, reverse=True)
    assert np.mean(found[:10]) > 1.1 * np.mean(sampled[-10:])


def test_finds_the_best_pair(case):
    best = max(map(TreeWeight(*case), itertools.combinations(range(36), 2)))
    assert max(search(*case, 2, MctsConfig(evaluations=200)).values()) == best > 0


def test_a_seed_fixes_the_result_on_any_number_of_processes(case):
    settings = MctsConfig(evaluations=15, workers=2)
    one = search(*case, 4, settings, seed=3)
    assert list(one.items()) == list(search(*case, 4, settings, seed=3, processes=2).items())
    assert one != search(*case, 4, settings, seed=4)
    assert 15 < len(one) <= 30


def test_widens_with_the_root_of_the_visits(case):
    mcts = Mcts(TreeWeight(*case), np.arange(36), 4, MctsConfig(evaluations=1), [0])
    for visits in range(1, 60):
        mcts.step()
        assert len(mcts.root.children) == max(1, math.isqrt(visits - 1))
    assert mcts.root.best == max(mcts.weights.values())


def test_stops_on_its_time_budget_and_on_a_good_reward(case):
    assert search(*case, 6, MctsConfig(seconds=0.05, stop_reward=2))
    settings = MctsConfig(evaluations=10**9, stop_reward=1e-9)
    assert len(search(*case, 6, settings, at_least=7)) == 7


def test_fewer_fractional_variables_than_the_size_give_one_smaller_candidate():
    problem = make_problem([1, 1, 1], 1 - np.eye(3), row_upper=1, maximise=True)
    found = search(problem, Relaxation(problem).root(), None, 8, MctsConfig(evaluations=10**9))
    assert found == {(0, 1, 2): 1}


def test_sampling_follows_fractionality():
    rng, fractionality = np.random.default_rng(0), np.array([0.4, 0, 0.1])
    draws = [sample(fractionality, 1, rng)[0] for _ in range(2000)]
    assert np.bincount(draws) / 2000 == pytest.approx([0.8, 0, 0.2], abs=0.03)
    assert sample_distinct(fractionality, 8, 5, rng) == [(0, 2)]
    assert sample_distinct(np.zeros(3), 8, 5, rng) == []
