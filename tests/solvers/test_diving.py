"""A dive changes the path, and never the answer or its proof."""

import numpy as np
import pytest

from helpers import brute_force, knapsacks, make_problem
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.solvers import registry, solve
from mipguide.solvers.diving import dive


@pytest.mark.parametrize("solver", registry.names())
def test_the_optimum_is_reached_though_the_dive_misses_it(solver):
    missed = 0
    for seed in range(12):
        problem = knapsacks(seed, columns=7, upper=3, cover=seed % 2)
        optimum, found = brute_force(problem), dive(problem, Goal(), 9).solution
        missed += found is None or problem.objective(found) != pytest.approx(optimum)
        run = solve(problem, Guidance(dive=True), solver=solver)
        assert (run.status, run.objective) == ("optimal", pytest.approx(optimum))
    assert missed > 3


@pytest.mark.parametrize("cover", [False, True])
@pytest.mark.parametrize("offset", [0, -1000])
def test_the_solver_is_skipped_only_if_the_lp_proves_the_gap(cover, offset, monkeypatch):
    problem = knapsacks(1, columns=16, rows=2, cover=cover)
    problem = type(problem)(**vars(problem) | {"offset": offset})
    optimum = brute_force(problem)
    monkeypatch.setattr(registry.entry("scip").solver, "optimise", lambda _: 1 / 0)
    run = solve(problem, Guidance(dive=True), goal=Goal(0.2))
    assert run.status == "optimal" and 0 < run.gap <= 0.2
    assert problem.sign * run.bound < problem.sign * optimum <= problem.sign * run.objective + 1e-9
    assert run.incumbents[-1][1] == run.objective
    with pytest.raises(ZeroDivisionError):
        solve(problem, Guidance(dive=True), goal=Goal(1e-6))


@pytest.mark.parametrize(
    ("problem", "status"),
    [
        (make_problem([1, 1], [3, 5], 8, 8, upper=9), "optimal"),
        (make_problem([1, 1], [2, 2], 1, 1), "infeasible"),
        (make_problem([-1, 0], [1, -1], 0, 0, upper=np.inf), "unbounded"),
    ],
)
def test_a_dive_that_finds_nothing_says_nothing_of_the_problem(problem, status):
    assert solve(problem, Guidance(dive=True)).status == status
