import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import Bounds, LinearConstraint, milp

from helpers import brute_force, knapsacks, make_problem
from mipguide.learning.backdoors.tree_weight import EXTRA_DEPTH, Incumbent, TreeWeight, cutoff
from mipguide.solvers.relaxation import Relaxation


def enumerated(problem, candidate, incumbent, lower, upper, depth=0):
    """The definition, with a cold HiGHS LP at every node."""
    rows = LinearConstraint(problem.matrix, problem.row_lower, problem.row_upper)
    lp = milp(problem.sign * problem.cost, constraints=rows, bounds=Bounds(lower, upper))
    if lp.status == 2:
        return 2.0**-depth
    fractional = np.abs(lp.x - lp.x.round()) > 1e-6
    bounded = incumbent and problem.sign * (problem.objective(lp.x) - incumbent) > -1e-6
    if bounded or not fractional.any():
        return 2.0**-depth
    column = next((j for j in candidate if fractional[j]), None)
    if column is None or depth == len(candidate) + EXTRA_DEPTH:
        return 0.0
    down, up = upper.copy(), lower.copy()
    down[column], up[column] = math.floor(lp.x[column]), math.ceil(lp.x[column])
    return sum(
        enumerated(problem, candidate, incumbent, *bounds, depth + 1)
        for bounds in ((lower, down), (up, upper))
    )


@pytest.mark.parametrize("upper", [1, 3], ids=["binary", "general"])
@given(seed=st.integers(0, 10_000), cover=st.booleans(), slack=st.sampled_from([0, 2, None]))
@settings(max_examples=15)
def test_matches_enumeration(upper, seed, cover, slack):
    problem = knapsacks(seed, columns=9 if upper == 1 else 6, upper=upper, cover=cover)
    value = None if slack is None else brute_force(problem) + problem.sign * slack
    root = Relaxation(problem).root()
    weigh = TreeWeight(problem, root, value and Incumbent(value, optimal=slack == 0))
    weigh.strong_branch(np.flatnonzero(problem.fractionality(root.x) > 1e-6))
    # Variables whose reduced cost exceeds the gap stay at their root value.
    fixed = np.abs(root.reduced_costs) > (abs(value - problem.objective(root.x)) if value else 1e9)
    bounds = np.where(fixed, root.x, problem.lower), np.where(fixed, root.x, problem.upper)
    rng = np.random.default_rng(seed)
    for _ in range(4):  # on one warm LP, through its cache
        candidate = sorted(rng.choice(problem.columns, 5, replace=False), key=weigh.rank.item)
        assert weigh(candidate) == enumerated(problem, candidate, value, *bounds)


def test_two_odd_cycles_need_a_variable_each():
    cycle = np.eye(5) + np.roll(np.eye(5), 1, axis=1)
    value = np.linspace(1, 1.09, 10)
    problem = make_problem(value, np.kron(np.eye(2), cycle), row_upper=1, maximise=True)
    weigh = TreeWeight(problem, Relaxation(problem).root(), None)
    assert [weigh(candidate) for candidate in ([], [0], [0, 1], [0, 5])] == [0, 0, 0, 1]


def test_a_whole_numbered_objective_must_improve_by_one():
    assert 9 < cutoff(make_problem([2, 3], []), 10) < 9.01
    assert 9.99 < cutoff(make_problem([2, 3.5], []), 10) < 10
    assert 9.99 < cutoff(make_problem([2, 3], [], integer=[True, False]), 10) < 10
