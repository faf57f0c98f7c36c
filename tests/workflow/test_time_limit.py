"""A folder with past solutions, whose goal is the best solution within a time limit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experiment import Experiment
from helpers import brute_force, knapsacks
from mipguide import Policy
from mipguide.goal import Goal
from mipguide.learning.starts.past import PastSolutions
from mipguide.solvers import solve
from mipguide.solvers.files import write_problem
from mipguide.solvers.solutions import write_solution

LIMIT = 0.2
FAMILY = {"path": "past", "test_path": "test", "goal": {"time_limit": LIMIT}}
METHODS = ["last_solution", "nearest_solution", "tuned", "policy"]
SETTINGS = {
    "families": {"daily": FAMILY},
    "policy": {"solver": "auto", "budget": "10s", "cores": 1},
    "tables": {"series": {"methods": METHODS}},
}


def problem(day):
    base = knapsacks(0, columns=14, rows=6)
    return replace(base, cost=base.cost * np.random.default_rng(day).uniform(0.5, 1.5, 14))


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    for day in range(14):
        path = folder / ("past" if day < 12 else "test") / f"day{day}.mps"
        write_problem(own := problem(day), path)
        run = solve(own)
        values = dict(zip(own.names, run.solution.tolist(), strict=True))
        write_solution(run.objective, values, path.with_suffix(".sol"))
    experiment = Experiment(folder, SETTINGS)
    experiment.output = experiment.run()
    return experiment


def test_runs_are_charged_their_primal_integral(experiment):
    runs = pd.read_csv(experiment.results / "runs.csv")
    for run in runs.itertuples():
        best = brute_force(problem(int(run.instance[3:5])))
        assert run.status != "optimal" or run.objective == pytest.approx(best)
        assert run.primal_gap >= abs(1 - run.objective / best) / 2 - 1e-9
        assert LIMIT * run.primal_gap <= run.primal_integral <= LIMIT
    table = pd.read_csv(experiment.results / "tables/series.csv").set_index("method")
    ours = runs[runs["method"] == "policy"]
    assert table.loc["policy", "mean"] == pytest.approx(ours["primal_integral"].mean())
    assert "best in 0.2 s" in experiment.output
    assert "primal gap" in (experiment.results / "report.html").read_text()


def test_the_fit_and_its_controls_get_the_past_solutions(experiment):
    assert Policy.load(experiment.results / "models/daily/policy.policy").goal == Goal(0, LIMIT)
    past = PastSolutions.model_validate_json(
        (experiment.results / "models/daily/solutions.json").read_bytes()
    )
    last = problem(11)
    x = past.rows([11]).nearest_first(last)[0]
    assert len(past) == 12
    assert list(x) == list(solve(last).solution[last.integer])
    runs = pd.read_csv(experiment.results / "runs.csv")
    assert runs.loc[runs["method"].str.endswith("_solution"), "guided"].all()


def test_solutions_can_be_withheld(experiment):
    change = {"families": {"daily": FAMILY | {"solutions": False}}}
    assert {"models/daily/policy", "models/daily/solutions"} <= experiment.jobs(change, "series")
