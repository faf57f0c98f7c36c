"""Fits that use solutions: for a gap, and for the best solution within a time limit."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pytest

import mipguide
from helpers import knapsacks
from mipguide.cli import main
from mipguide.fitting.trial import Candidate, TrialResult
from mipguide.goal import Goal
from mipguide.learning.starts.past import Solved
from mipguide.solvers import solve
from mipguide.solvers.files import write_problem
from mipguide.solvers.solutions import write_solution
from simulation import Family, simulate

PROBLEM = knapsacks(0)


@dataclass
class Unfinished(Family):
    """No solve ends. The solutions are alike, and each one's first value is its instance."""

    with_start: tuple = ((0.2, 101),)
    has_solutions: bool = True

    def past_solution(self, instance):
        return self._solved(instance, 100) if self.has_solutions else None

    def _solved(self, instance, objective):
        values = {"instance": instance} | {f"x{j}": j % 2 for j in range(200)}
        return Solved.of(PROBLEM, np.zeros(9))._replace(objective=objective, values=values)

    def time(self, trial, policy, cpu_share=1):
        self.elapsed += trial.cap
        found = (self.needed(trial), 150), (6, 105)
        if start := policy.parts.get("start"):
            known = start.past.nearest_first(PROBLEM)[:, :1]
            assert trial.instance not in known and known.min(initial=10) >= 10
            found = self.with_start if len(known) > 5 else found
        found = tuple(pair for pair in sorted(found) if pair[0] <= trial.cap)
        return TrialResult(
            trial, trial.cap, trial.cap == 10, objective=found[-1][1], incumbents=found
        )

    def time_and_keep(self, trial, policy, cpu_share):
        result = self.time(trial, policy)
        return result, self._solved(trial.instance, result.objective)


def fitted(**fields):
    family = Unfinished({"scip": 2, "highs": 1}, spread=0.1, noise=0.1, **fields)
    return simulate(family, goal=Goal(time_limit=10), budget=600, uses_solutions=True)[:2]


@pytest.mark.parametrize("has_solutions", [True, False])
def test_a_start_is_found_and_never_sees_the_solution_that_it_is_judged_on(has_solutions):
    fit, policy = fitted(has_solutions=has_solutions)
    assert fit.spent < 1.07 * fit.budget
    assert len(policy.parts["start"].past) == (30 if has_solutions else 20)
    assert policy.gain.baseline == "highs" and policy.gain.finish.matched_seconds == 0.2
    if has_solutions:
        expected = (1 + 5 * 50 / 150 + 4 * 5 / 105) / (0.2 + 9.8 / 101)
        assert policy.gain.speedup == pytest.approx(expected, rel=0.1)
        assert "0.99% from the best known on average, and the default's 4.76%" in str(
            policy.verdict()
        )


@dataclass
class Recurring(Family):
    """A start from three solutions or more halves the time, whether or not they are alike."""

    flipped: float = 0.1

    def time(self, trial, policy, cpu_share=1):
        start = policy.parts.get("start")
        family = replace(self, seconds={"highs": 5 if start and len(start.past) >= 3 else 10})
        result = Family.time(family, trial, policy, cpu_share)
        self.elapsed = family.elapsed
        return result

    def time_and_keep(self, trial, policy, cpu_share):
        flips = np.random.default_rng(trial.instance).random(200) < self.flipped
        values = {f"x{j}": float(j % 2 != flip) for j, flip in enumerate(flips)}
        return self.time(trial, policy), Solved.of(PROBLEM, np.zeros(9))._replace(values=values)


def test_for_a_gap_a_fit_starts_from_its_own_solutions_if_they_are_alike():
    _, policy, _ = simulate(Recurring({"highs": 10}))
    assert len(policy.parts["start"].past) >= 10 and policy.gain.speedup > 1.5
    fit, _, _ = simulate(Recurring({"highs": 10}, flipped=0.5))
    assert not any("start" in result.trial.candidate.choices for result in fit.results)


def test_a_quick_but_poor_solution_does_not_win():
    _, policy = fitted(with_start=((0.1, 110),))
    assert not policy.parts and "ends with worse solutions" in policy.reason


class NearlySolved(Unfinished):
    """Dives that take most of the time have the lowest integral, but end worse than the default."""

    def time(self, trial, policy, cpu_share=1):
        self.elapsed += trial.cap
        found = (1, 105), (6, 100.02)
        if start := policy.parts.get("start"):
            found = ((0.2, 100.2), (9, 100)) if start.share < 0.5 else ((0.17, 100.2),)
        return TrialResult(trial, trial.cap, True, objective=found[-1][1], incumbents=found)


def test_the_search_prefers_a_start_that_the_gate_would_not_decline():
    family = NearlySolved({"scip": 2, "highs": 1})
    _, policy, _ = simulate(family, goal=Goal(time_limit=10), budget=600, uses_solutions=True)
    assert policy.parts["start"].share < 0.5 and policy.gain.finish.gap == 0


class LateDefault(Unfinished):
    """A solver by itself hands over the optimum only as it stops."""

    def time(self, trial, policy, cpu_share=1):
        result = super().time(trial, policy)
        return result if "start" in policy.parts else result._replace(objective=100)


def test_the_default_is_credited_with_the_solution_that_its_user_would_get():
    family = LateDefault({"scip": 2, "highs": 1}, spread=0.1, noise=0.1)
    _, policy, _ = simulate(family, goal=Goal(time_limit=10), budget=600, uses_solutions=True)
    assert "start" not in policy.parts


def test_a_start_afresh_holds_none_of_the_users_data():
    fit, _ = fitted()
    policy = fit.policy(Candidate("highs").changed({"start": "afresh"}))
    assert not policy.parts["start"].past and not policy.parts["start"].disclosure()


def test_a_budget_without_room_for_the_limit_is_refused(tmp_path):
    with pytest.raises(mipguide.InputError, match=r"solves of 60 s, 1 at a time, need .* 55m"):
        mipguide.fit(tmp_path, tmp_path / "p", budget="10m", cores=1, time_limit=60)


def test_from_a_folder_with_solutions_to_a_solve(tmp_path, capsys):
    base, rng = knapsacks(0, columns=60, rows=20), np.random.default_rng(0)
    best = solve(base, solver="highs", goal=Goal(time_limit=1)).solution
    for day in range(19):
        problem = replace(base, cost=base.cost * rng.uniform(0.999, 1.001, 60))
        write_problem(problem, tmp_path / ("past" if day else "today") / f"{day}.mps")
        stated, values = (
            problem.objective(best) + (day == 1),
            zip(base.names, best.tolist(), strict=True),
        )
        write_solution(stated, dict(values), tmp_path / "past" / f"{day}.sol")
    out = tmp_path / "a.policy"
    arguments = ["--out", str(out), "--budget", "12s", "--time-limit", "0.15"]
    assert main(["fit", str(tmp_path / "past"), *arguments]) == 0
    printed = capsys.readouterr()
    assert re.findall(r"not used: .*/(\d+)\.sol: is stale", printed.err) == ["1"]
    assert mipguide.Policy.load(out).goal == Goal(time_limit=0.15)
    assert "primal integral" in (tmp_path / "a.policy.html").read_text()
    result = mipguide.solve(tmp_path / "today/0.mps", out)
    assert result.status == "time_limit"  # the policy's
