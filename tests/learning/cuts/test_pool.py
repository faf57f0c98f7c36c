import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from helpers import feasible_points, make_problem
from mipguide.guidance import Cuts, Guidance
from mipguide.instances import GENERATORS
from mipguide.learning.cuts.features import FEATURES, features, standardised
from mipguide.learning.cuts.pool import Pool, distinct, generate, safe
from mipguide.learning.cuts.selection import diverse, top
from mipguide.solvers import solve


def cuts_of(rows, upper):
    return Cuts(csr_array(np.array(rows, dtype=float)), np.array(upper, dtype=float))


@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), kind=st.sampled_from(["knapsack", "conflicts", "general"]))
def test_no_cut_removes_a_feasible_point(seed, kind):
    rng = np.random.default_rng(seed)
    if kind == "general":
        matrix = rng.integers(-9, 10, (4, 5))
        sides = {"row_lower": [-12, -np.inf, -np.inf, -7], "row_upper": rng.integers(3, 15, 4)}
        problem = make_problem(rng.normal(size=5), matrix, lower=-2, upper=3, **sides)
    elif kind == "knapsack":
        matrix = rng.integers(1, 30, (3, 11))
        problem = make_problem(-matrix.sum(0) - 5, matrix, row_upper=matrix.sum(1) // 2)
    else:
        matrix = [rng.permutation(11) < 2 for _ in range(22)]
        problem = make_problem(rng.uniform(1, 2, 11), matrix, row_upper=1, maximise=True)
    pool = generate(problem)
    assert (pool.cuts.matrix @ feasible_points(problem).T <= pool.cuts.upper[:, None] + 1e-9).all()
    assert (pool.activity > pool.cuts.upper).all()
    assert len(distinct(pool.cuts, set())) == len(pool)


def test_no_cut_removes_a_point_within_fractional_bounds():
    cuts = 0
    for seed in range(80):
        rng = np.random.default_rng(seed)
        bounds = {
            "lower": rng.integers(-2, 1, 5) + rng.choice([0, -0.5, -0.3, 0.5], 5),
            "upper": rng.integers(1, 4, 5) + rng.choice([0, 0.5, 0.7], 5),
        }
        matrix, sides = rng.integers(-9, 10, (4, 5)), rng.integers(6, 30, 4) / 2
        problem = make_problem(rng.normal(size=5), matrix, row_upper=sides, **bounds)
        pool = generate(problem).cuts
        assert (pool.matrix @ feasible_points(problem).T <= pool.upper[:, None] + 1e-9).all(), seed
        cuts += len(pool)
    assert cuts > 200


def test_a_bound_that_is_whole_within_tolerance_is_not_rounded_past():
    nearly = make_problem([-5, -4], [[6, 4], [1, 2]], row_upper=[25, 6], upper=3 - 1e-9)
    whole = make_problem([-5, -4], [[6, 4], [1, 2]], row_upper=[25, 6], upper=3)
    assert generate(nearly).cuts == generate(whole).cuts != Cuts()


@pytest.mark.parametrize("solver", ["scip", "cbc"])
def test_all_cuts_of_a_mixed_problem_keep_its_optimum(solver):
    problem = GENERATORS["lotsizing"](items=3, periods=8).generate(1)
    pool = generate(problem)
    assert len(pool) > len(generate(problem, rounds=1)) > 0
    assert pool.cuts == generate(problem).cuts
    run = solve(problem, Guidance(cuts=pool.cuts), solver=solver)
    assert run.objective == pytest.approx(solve(problem).objective)


@pytest.mark.parametrize(
    "problem",
    [
        make_problem([1, 2], [1, 1], row_lower=1),
        make_problem([1, 2], [1, 1], row_lower=3),
        make_problem([-1, 0], [2, -1], 0, 0, upper=np.inf),
        make_problem([1, 2], []),
        make_problem([1, 2], [1, 1], row_lower=1, lower=0.2, upper=0.8),
    ],
    ids=["integral", "infeasible", "unbounded", "no rows", "no integer within bounds"],
)
def test_an_empty_pool(problem):
    assert features(problem, generate(problem)).shape == (0, 14)


def test_unsafe_unviolated_and_repeated_rows_are_dropped():
    rows = [[2, 2], [1, 1e-7], [1, 1], [1, -1], [0, 0], [1, 0]]
    cuts = distinct(safe(cuts_of(rows, [2, 0, 1, 1, -1, -1e9]), np.array([0.8, 0.8])), set())
    assert (cuts.matrix.toarray().tolist(), cuts.upper.tolist()) == ([[1, 1]], [1])


def test_features_of_a_worked_example():
    problem = make_problem([1, 2, 2, 0], [], integer=[True, False, True, True])
    cuts = cuts_of([[3, -4, 0, 0], [0, 0, 1, 0]], [2, 0])
    first, second = features(problem, Pool(cuts, activity=np.array([3.0, 0.25])))
    assert first == pytest.approx(
        [3, -4, -0.5, 3.5, 2, 1, 1.5, 0.5, 0.5, 0.5, 0.5, 0.2, 1 / 3, 0.2]
    )
    assert second == pytest.approx([1, 1, 1, 0, 2, 2, 2, 0, 0.25, 1, 0.25, 0.25, 2 / 3, 0.5])
    assert len(FEATURES) == 14


def test_standardising_leaves_constants_at_zero():
    assert standardised(np.array([[1, 0.1 + 0.2], [3, 0.3]])).tolist() == [[-1, 0], [1, 0]]


def test_the_top_share_and_its_diverse_part():
    cuts = cuts_of([[0, 1], [1, 0.01], [1, 0], [1, 1]], [1] * 4)
    assert top(cuts, np.array([1, 3, 4, 0]), 0.3).numbers.tolist() == [2, 1]
    assert diverse(top(cuts, np.array([1, 3, 4, 0]), 1), 2, 0.9).numbers.tolist() == [2, 0]
