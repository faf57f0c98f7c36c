"""What a dive leaves out of a problem loses no solution, and lets no wrong one in."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from helpers import feasible_points, make_problem
from mipguide.goal import Goal
from mipguide.guidance import Start
from mipguide.solvers import checking
from mipguide.solvers.attempts import Attempts
from mipguide.solvers.base import Limits
from mipguide.solvers.held_rows import worth_holding
from mipguide.solvers.incumbent import Incumbent
from mipguide.solvers.neighbourhoods import Neighbourhoods


def short_rows(seed):
    """Of both signs and all senses, so that fixed values imply others."""
    rng = np.random.default_rng(seed)
    matrix = rng.choice([-2, -1, 0, 1, 2], (5, 6), p=[0.1, 0.1, 0.6, 0.1, 0.1])
    sums = matrix @ rng.integers(3, size=6)
    below, above = rng.choice([0, 1, np.inf], (2, 5))
    return make_problem(rng.normal(size=6), matrix, sums - below, sums + above, upper=2)


def test_a_neighbourhood_holds_exactly_the_solutions_with_its_fixed_values():
    implied = 0
    for seed in range(200):
        rng = np.random.default_rng([seed, 1])
        problem = short_rows(seed)
        x, fixed = rng.integers(3, size=6).astype(float), rng.permutation(6) < 2
        points = feasible_points(problem)
        inside = points[(points[:, fixed] == x[fixed]).all(axis=1)]
        around = Neighbourhoods(problem)
        if (box := around.propagated(x, fixed)) is None:
            assert not len(inside)
            continue
        implied += (~box.free & ~fixed).any()
        assert (inside[:, ~box.free] == box.lower[~box.free]).all()
        if box.free.any():
            found = feasible_points(small := around.restricted(box))
            assert found.tolist() == inside[:, box.free].tolist()
            objectives = list(map(problem.objective, inside))
            assert list(map(small.objective, found)) == pytest.approx(objectives)
    assert implied > 20


def network(seed, columns=300, long=100):
    """Long rows, of which some bind, over switches that each allow one flow."""
    rng, eye = np.random.default_rng(seed), np.eye(columns)
    lines = np.hstack([rng.uniform(0, 1, (long, columns)), np.zeros((long, columns))])
    links = np.vstack([np.hstack([eye, -size * eye]) for size in (1, 2, 3)])
    return make_problem(
        np.concatenate([-rng.uniform(1, 2, columns), rng.uniform(0, 1, columns)]),
        np.vstack([lines, links]),
        row_upper=np.concatenate([rng.uniform(30, 33, long), np.zeros(len(links))]),
        integer=np.arange(2 * columns) >= columns,
    )


@pytest.mark.parametrize("upper", [1, np.inf])  # with no bound, only the long rows give an optimum
def test_an_lp_has_the_same_optimum_with_rows_held_back(upper):
    problem = checking.relaxed(replace(network(0), upper=np.full(600, upper, float)))
    assert worth_holding(problem).sum() == 100
    x = Attempts("highs", Goal(), Limits(), 0).attempt(problem, lazily=True).solution
    whole = linprog(problem.cost, problem.matrix, problem.row_upper, bounds=(0, upper))
    assert problem.objective(x) == pytest.approx(whole.fun)
    assert not checking.breach(problem, x)


def test_a_dive_that_breaks_a_row_held_back_still_gives_a_solution():
    problem, attempts = network(1), Attempts("highs", Goal(), Limits(), 0)
    incumbent = Incumbent(attempts, problem, Start(solver="highs"))
    # Far from the root LP, other rows bind than those that it needed.
    others = (incumbent.root < 1e-6).astype(float)
    assert incumbent.dive(others, problem.integer & (np.arange(600) >= 305))
    assert problem.violation(incumbent.best) < 1e-6
    assert [value for _, value in attempts.incumbents] == [problem.objective(incumbent.best)]
