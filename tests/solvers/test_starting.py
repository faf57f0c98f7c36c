"""A start changes the path, and never the answer or its proof."""

from dataclasses import replace

import numpy as np
import pytest

import mipguide
from helpers import brute_force, feasible_points, knapsacks, make_problem
from mipguide.cli import main
from mipguide.goal import Goal, primal_gap, primal_integral
from mipguide.guidance import Guidance, Start
from mipguide.instances import GENERATORS
from mipguide.solvers import registry, solve
from mipguide.solvers.attempts import Attempts
from mipguide.solvers.base import Limits
from mipguide.solvers.files import write_problem
from mipguide.solvers.incumbent import Incumbent
from mipguide.solvers.starting import start_apart


@pytest.mark.parametrize("solver", registry.names())
def test_the_optimum_is_reached_whatever_the_past_solutions_are(solver):
    for seed in range(8):
        problem, rng = (
            knapsacks(seed, columns=7, upper=3, cover=seed % 2),
            np.random.default_rng(seed),
        )
        # Two variables are new, one is gone, and values may be unknown or out of bounds.
        names = "gone", *rng.permutation(problem.names[2:]).tolist()
        past = rng.choice([-1, 0, 1, 2, 3, 9, np.nan], (seed, len(names)))
        run = solve(
            problem,
            Guidance(start=Start(names, past, 3, ["scip", "highs"][seed % 2])),
            solver=solver,
        )
        assert (run.status, run.objective) == ("optimal", pytest.approx(brute_force(problem)))
        values = [problem.sign * value for _, value in run.incumbents]
        assert values == sorted(values, reverse=True)


@pytest.mark.parametrize(
    ("problem", "status"),
    [
        (make_problem([1, 1], [3, 5], 8, 8, upper=9), "optimal"),
        (make_problem([1, 1], [2, 2], 1, 1), "infeasible"),
        (make_problem([-1, 0], [1, -1], 0, 0, upper=np.inf), "unbounded"),
    ],
)
def test_dives_say_nothing_of_the_problem(problem, status):
    start = Start(problem.names, np.zeros((1, 2)), 2)
    assert solve(problem, Guidance(start=start)).status == status


def test_a_past_solution_that_breaks_a_row_today_is_repaired():
    problem = make_problem([-3, -2, -1], [[1, 1, 0]], row_upper=1)
    start = Start(problem.names, np.ones((1, 3)))
    assert start_apart(problem, Guidance(start=start), 0, 9).tolist() == [1, 0, 1]


def test_a_repair_reaches_as_far_as_it_must():
    # A chain of equal values, whose first link must change today, among integers that need not.
    links = (np.eye(400) - np.eye(400, k=1))[:59]
    first = np.eye(400)[0]
    problem = make_problem(
        np.where(np.arange(400) < 60, 1, 0),
        [*links, first + np.eye(400)[1]],
        [*[0] * 59, 0.5],
        [*[0] * 59, np.inf],
    )
    start = Start(problem.names, np.zeros((1, 400)), patience=100)
    x = start_apart(problem, Guidance(start=start), 0, 30)
    assert x[:60].tolist() == [1] * 60


def test_with_no_past_solutions_a_local_search_gives_the_first():
    problem = GENERATORS["mis"](nodes=40).generate(0)
    incumbent = Incumbent(Attempts("scip", Goal(), Limits(), 0), problem, Start())
    assert incumbent.jump()
    assert problem.violation(incumbent.best) == 0
    assert problem.objective(incumbent.best) >= 0.8 * solve(problem).objective
    assert incumbent.answer.bound is None


def test_the_solver_is_skipped_if_the_lp_proves_a_past_solution(monkeypatch):
    problem = knapsacks(1, columns=14, rows=2)
    best = max(feasible_points(problem), key=problem.objective)
    guidance = Guidance(start=Start(problem.names, best[None].astype(float)))
    monkeypatch.setattr(registry.entry("scip").solver, "optimise", lambda _: 1 / 0)
    run = solve(problem, guidance, goal=Goal(0.2))
    assert run.status == "optimal" and run.objective == problem.objective(best) < run.bound


@pytest.mark.parametrize("solver", ["scip", "highs", "cbc"])
@pytest.mark.parametrize("given", ["all", "nonzeros", "integers", "some integers"])
def test_the_users_start_is_the_first_incumbent(solver, given, tmp_path):
    problem = GENERATORS["lotsizing"](items=3, periods=6).generate(1)
    write_problem(problem, tmp_path / "a.mps")
    best = solve(problem)
    kept = {
        "all": np.ones(problem.columns, bool),
        "nonzeros": best.solution != 0,
        "integers": problem.integer,
        "some integers": problem.integer & (problem.integer.cumsum() > 2),
    }[given]
    lines = (f"{problem.names[j]} {best.solution[j]}\n" for j in np.flatnonzero(kept))
    (tmp_path / "a.sol").write_text("".join(lines) + "gone 1\n")
    result = mipguide.solve(tmp_path / "a.mps", solver=solver, start=tmp_path / "a.sol")
    assert result.objective == pytest.approx(best.objective)
    assert result.incumbents[0][1] == pytest.approx(best.objective) or given == "some integers"


def test_a_start_for_another_model_is_refused(tmp_path, capsys):
    write_problem(knapsacks(0), tmp_path / "a.mps")
    (tmp_path / "a.sol").write_text("other 1\n")
    assert main(["solve", str(tmp_path / "a.mps"), "--start", str(tmp_path / "a.sol")]) == 2
    assert "a.sol: names no variable of the model" in capsys.readouterr().err


def test_starts_that_differ_share_no_timings():
    start = Start(("a",), np.ones((1, 1)))
    others = replace(start, patience=1), replace(start, solutions=np.zeros((1, 1)))
    assert len({str(Guidance(start=own).identity) for own in (start, *others)}) == 3


def test_the_primal_integral_of_a_worked_example():
    assert primal_gap(-1, 4) == primal_gap(None, 4) == 1
    incumbents = [(1, 200), (3, 125), (7, 100), (12, 100)]
    assert primal_integral(incumbents, 100, 10) == pytest.approx(1 + 2 * 0.5 + 4 * 0.2)
    assert primal_integral(incumbents, 100, 2) == pytest.approx(1.5)
