"""Models on which a solver's tolerances, or guidance, could give a wrong answer."""

import itertools

import numpy as np
import pytest
from scipy.optimize import linprog

import mipguide
from helpers import PROJECT, SHARED, brute_force, knapsacks, make_problem, needs_shared
from mipguide import Policy
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.policy.family import Summary
from mipguide.solvers import Limits, registry, solve, solve_apart
from mipguide.solvers.files import read_problem, write_problem
from mipguide.solvers.scip.solver import Scip

every_solver = pytest.mark.parametrize("solver", registry.names())
RELEASED = sorted((PROJECT / "policies").glob("*.policy"))


def fixed_charges(big):
    """A flow of 3 needs one of two arcs open. The optimum is 500 + 3 × 2."""
    matrix = [[1, 0, -big, 0], [0, 1, 0, -big], [1, 1, 0, 0]]
    return make_problem(
        *([1, 2, 700, 500], matrix, [-np.inf, -np.inf, 3], [0, 0, np.inf]),
        upper=[np.inf, np.inf, 1, 1],
        integer=[False, False, True, True],
        row_names=("open_a", "open_b", "demand"),
    )


@every_solver
@pytest.mark.parametrize("big", [1e6, 1e7, 1e8, 1e9, 1e12])
def test_a_big_m_leak_is_never_called_optimal(solver, big):
    run = solve(fixed_charges(big), solver=solver)
    if big > 1e8 and run.status == "error":
        assert "'open_" in run.fault or "no optimum" in run.fault
    else:
        assert (run.status, run.objective) == ("optimal", pytest.approx(506))


def test_a_leak_that_stays_is_an_error_that_names_the_row(monkeypatch):
    monkeypatch.setattr(Scip, "solution", lambda _: np.array([3, 0, 3e-7, 0]))
    run = solve(fixed_charges(1e7))
    assert (run.status, run.objective) == ("error", None)
    assert "breaks row 'open_a' by 3" in run.fault


@every_solver
def test_a_bounded_problem_is_not_called_unbounded(solver):
    problem = make_problem(
        [-1, 0], [1e-10, -1], row_upper=0, upper=[np.inf, 3], integer=[False, True]
    )
    run = solve(problem, solver=solver)
    assert (run.status, run.objective) in [("optimal", pytest.approx(-3e10)), ("error", None)]


def badly_scaled(seed):
    """A mixed knapsack with its optimum, and then with rows and continuous columns rescaled."""
    rng = np.random.default_rng(seed)
    matrix = rng.integers(-3, 10, (5, 9)).astype(float)
    cost, sides = -rng.integers(1, 30, 9), matrix.clip(0).sum(axis=1) / 2 + 0.3
    integer = np.arange(9) < 4
    points = np.array(list(itertools.product((0, 1), repeat=4)))
    rests = (
        linprog(cost[4:], matrix[:, 4:], sides - matrix[:, :4] @ x, bounds=(0, 1)) for x in points
    )
    optimum = min(cost[:4] @ x + r.fun for x, r in zip(points, rests, strict=True) if r.success)
    rows, columns = (
        10.0 ** rng.integers(-3, 6, 5),
        np.where(integer, 1, 10.0 ** rng.integers(-3, 3, 9)),
    )
    scaled = matrix * rows[:, None] * columns
    return make_problem(
        cost * columns, scaled, row_upper=sides * rows, upper=1 / columns, integer=integer
    ), optimum


def every_guidance(problem):
    for solver in ("scip", "highs"):
        space = registry.entry(solver).space
        for choices in ({}, {"presolve": "off"}, *space.presets.values()):
            yield solver, Guidance(settings=space.settings(choices))
    for path in RELEASED:
        policy = Policy.load(path).model_copy(update={"family": Summary()})
        yield policy.solver, policy.guide(Case(problem))


def test_no_preset_or_released_policy_changes_a_badly_scaled_optimum():
    for seed in range(25):
        problem, optimum = badly_scaled(seed)
        for solver, guidance in every_guidance(problem):
            run = solve(problem, guidance, solver=solver)
            assert run.objective == pytest.approx(optimum, rel=1e-5), (seed, solver, guidance)


@needs_shared
def test_nor_that_of_a_reported_model():
    problem = read_problem(SHARED / "faults/badly_scaled.mps")
    for solver, guidance in every_guidance(problem):
        assert solve(problem, guidance, solver=solver).objective == pytest.approx(-569.73, abs=0.01)


def test_added_cuts_are_safe_under_scips_dual_reductions():
    for seed in range(40):
        problem = knapsacks(seed, columns=6, rows=3, upper=3, cover=seed % 2)
        run = solve(problem, Guidance(cuts=Case(problem).pool.cuts), seed=seed)
        assert run.objective == pytest.approx(brute_force(problem))


def test_a_stray_gurobi_env_loosens_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gurobi.env").write_text(
        "MIPGap 0.5\nMIPGapAbs 1000\nSolutionLimit 1\nCutoff 999\n"
    )
    write_problem(problem := knapsacks(4, columns=14), tmp_path / "a.mps")
    result = mipguide.solve("a.mps", solver="gurobi")
    assert (result.status, result.objective) == ("optimal", pytest.approx(brute_force(problem)))


@every_solver
@pytest.mark.parametrize("cover", [False, True])
def test_the_gap_means_the_same_on_every_solver(solver, cover):
    problem = knapsacks(1, columns=24, rows=5, cover=cover)
    exact, loose = (solve(problem, solver=solver, goal=Goal(gap)) for gap in (0, 0.03))
    assert (loose.status, exact.gap) == ("optimal", 0)
    assert 0 < abs(loose.objective - loose.bound) <= 0.03 * loose.objective
    assert min(loose.objective, loose.bound) - 1e-6 <= exact.objective
    assert exact.objective <= max(loose.objective, loose.bound) + 1e-6
    assert loose.nodes < exact.nodes
    times, objectives = np.array(exact.incumbents).T
    assert (np.diff(times) >= 0).all() and (problem.sign * np.diff(objectives) < 0).all()
    assert objectives[-1] == exact.objective


@pytest.mark.parametrize("solver", registry.names("threads"))
def test_threads_keep_the_optimum(solver):
    run = solve_apart(
        knapsacks(3, columns=14), Guidance(), Limits(), 0, solver, goal=Goal(threads=2)
    )
    assert run.objective == pytest.approx(brute_force(knapsacks(3, columns=14)))


@pytest.mark.parametrize("solver", registry.names("settings"))
def test_a_guided_solve_that_lasts_too_long_goes_on_with_the_defaults(solver, monkeypatch):
    entry, problem = registry.entry(solver), knapsacks(1, columns=26, rows=6)
    calls = []
    for name in ("take", "start_from"):
        method = getattr(entry.solver, name)
        monkeypatch.setattr(entry.solver, name, lambda *a, m=method: (calls.append(a[1]), m(*a)))
    settings = entry.space.settings(entry.space.presets["lean"])
    run = solve(problem, Guidance(settings=settings, fallback_seconds=0.02), solver=solver)
    guided, default, start = calls
    assert (run.status, run.fell_back, guided.settings, default) == (
        "optimal",
        True,
        settings,
        Guidance(),
    )
    assert problem.violation(start) < 1e-6
    assert run.objective == pytest.approx(solve(problem, solver=solver).objective)
