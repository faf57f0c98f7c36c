"""Folders with a goal, against both default solvers."""

import gzip
import re

import pandas as pd
import pytest

from experiment import Experiment
from helpers import brute_force, config, knapsacks
from mipguide import Policy
from mipguide.errors import InputError
from mipguide.experiments.stages.plan import Plan
from mipguide.experiments.stages.tabulate import gather_runs
from mipguide.goal import Goal
from mipguide.solvers.files import write_problem

GAP = 0.2
FAMILY = {"path": "past", "test_path": "test", "goal": {"gap": "20%"}}
SETTINGS = {
    "families": {"daily": FAMILY},
    "policy": {"solver": "auto"},
    "tables": {
        "series": {"methods": ["reseeded", "preset", "policy"]},
        "policy": {"methods": ["preset", "policy"], "rival": None},
        "backdoors": {"methods": ["ranker"]},
        "cuts": {"families": []},
    },
}


def problem(seed):
    return knapsacks(seed, columns=14, rows=6)


def fill(folder):
    for seed in range(13):
        write_problem(problem(seed), folder / "past" / f"{seed}.mps")
    for seed in (12, 13):
        write_problem(problem(seed), folder / "test" / f"{seed}.lp")


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """As if the fit had said "use default HiGHS", where the top level's solver is SCIP."""
    fill(folder := tmp_path_factory.mktemp("series"))
    experiment = Experiment(folder, SETTINGS)
    policy = Policy(solver="highs", solver_version="1", goal=Goal(GAP))
    policy.save(experiment.results / "models/daily/policy.policy")
    experiment.output = experiment.run("series")
    experiment.run("policy")
    return experiment


@pytest.fixture
def files(tmp_path, monkeypatch):
    fill(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_model_in_both_folders_is_only_tested(files):
    def names(family, of):
        plan = Plan(config({"families": {"daily": FAMILY | family}}))
        return {plan.instances["daily"][key].name for key in of(plan)}

    assert names({}, lambda plan: plan.past("daily")) == {f"{seed}.mps" for seed in range(12)}
    assert len(names({"sample": 12}, lambda plan: plan.past("daily"))) == 12
    assert names({}, lambda plan: plan.keys("daily", ["test"])) == {"12.lp", "13.lp"}
    with pytest.raises(InputError, match="every model in its path is in its test_path"):
        names({"test_path": "past"}, None)


def test_every_run_reaches_the_familys_goal_and_some_stop_short_of_the_optimum(experiment):
    runs = pd.read_csv(experiment.results / "runs.csv")
    assert len(runs) == 2 * 7
    assert set(runs["status"]) == {"optimal"}
    assert 0 < runs["gap"].max() <= GAP + 1e-9
    for run in runs.itertuples():
        low, high = sorted([run.objective, run.bound])
        assert low - 1e-6 <= brute_force(problem(int(run.instance[:2]))) <= high + 1e-6


def test_the_series_table(experiment):
    table = pd.read_csv(experiment.results / "tables/series.csv").set_index("method")
    each = [f"{m} ({s})" for m in ("default", "reseeded", "preset") for s in ("highs", "scip")]
    assert list(table.index) == ["default", *each, "policy"]
    policy = table.loc["policy"]
    assert policy["solver"] == "highs"
    assert policy["mean"] == pytest.approx(
        table.loc["default (highs)", "mean"] + policy["mean_overhead"], abs=1e-3
    )
    assert policy["speedup"] == pytest.approx(min(policy["over_scip"], policy["over_highs"]))
    assert re.search(r"over highs +over scip.*\n +daily +20% gap", experiment.output)


def test_the_policy_table_is_on_the_policys_solver(experiment):
    table = pd.read_csv(experiment.results / "tables/policy.csv")
    assert list(table["solver"]) == ["highs"] * 3
    assert list(table["runs"]) == [2] * 3


def test_the_report_opens_with_the_series(experiment):
    experiment.run(change={"tables": {"backdoors": {"families": []}}})
    page = (experiment.results / "report.html").read_text()
    assert re.search(r"20% gap</td><td>policy</td><td>HiGHS [^<]*</td><td>the better default", page)
    assert "reseeded (scip)" in page


def test_a_fits_files_cost_no_job_and_may_be_renamed_or_compressed(files, tmp_path):
    fitted = {"policy": {"solver": "scip", "budget": "10s"}}
    experiment = Experiment(tmp_path, SETTINGS | fitted)
    experiment.run("series")
    assert len(list(experiment.results.glob("logs/copy_instance/daily/*"))) == 2  # the tests
    for path in list((experiment.folder / "past").iterdir()):
        path.with_name(f"day {path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert experiment.jobs({}, "series") == set()


def test_labels_are_timed_to_the_goal_on_as_many_cores_as_it_has_threads(files, tmp_path):
    family = FAMILY | {"goal": {"gap": "20%", "threads": 3}}
    experiment = Experiment(tmp_path, SETTINGS | {"families": {"daily": family}})
    arguments = "backdoors", "--dry-run", "--printshellcmds", "--resources", "physical_cores=4"
    jobs = experiment.run(*arguments, cores=4).split("\nrule ")
    timed = [job for job in jobs if job.startswith(("count_branchings", "evaluate_instance"))]
    assert len(timed) > 2
    for job in timed:
        assert "physical_cores=3" in job
        assert re.search(r'"gap": ?0.2, ?.*"threads": ?3', job)


def test_more_threads_than_cores_are_refused(files, tmp_path):
    family = FAMILY | {"goal": {"threads": 1024}}
    result = Experiment(tmp_path, SETTINGS | {"families": {"daily": family}}).call("series")
    assert result.returncode == 2
    assert "families.daily.goal: solves on 1024 threads cannot be timed" in result.stdout


def test_evaluations_from_before_goals_still_gather(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = config({"families": {"sc": {}}, "instances": {"test": 1}})
    for table in ("backdoors", "ablation"):
        path = tmp_path / Plan(settings).evaluations([table])[0]
        path.parent.mkdir(parents=True)
        path.write_text("family,method,solver,seed,objective\nsc,default,scip,101,7\n")
    gather_runs(settings, ["backdoors"], tmp_path / "runs.csv")
    [run] = pd.read_csv(tmp_path / "runs.csv", keep_default_na=False).to_dict("records")
    expected = {"objective": 7, "gap": "", "bound": "", "goal_gap": 0, "threads": 1}
    assert run.items() >= (expected | {"tables": "backdoors ablation"}).items()
