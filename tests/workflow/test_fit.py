"""From a folder to a faster solve, and the policy's table."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

import mipguide
from experiment import Experiment, wait_for
from helpers import config
from mipguide.cli import main
from mipguide.instances import GENERATORS
from mipguide.solvers import solve
from mipguide.solvers.files import write_problem


def fill(folder, count, nodes):
    for index in range(count):
        problem = GENERATORS["gisp"](nodes=nodes + index % 3).generate(index)
        write_problem(problem, folder / f"<b>{{day}} '{index}' é.mps")
    return folder


def test_a_killed_fit_resumes_and_its_policy_solves(tmp_path):
    past, out = fill(tmp_path / "my $past", 13, 34), tmp_path / "é {x}.policy"
    command = [Path(sys.executable).with_name("mipguide"), "fit", past, "--out", out]
    command += ["--budget", "30s", "--cores", "2", "--gap", "0.01%"]
    results = tmp_path / ".mipguide" / out.name / "results/fit"

    def timings(pattern):
        with suppress(FileNotFoundError, StopIteration):
            return json.loads(next(results.glob(pattern)).read_text())["results"]

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        before = wait_for(lambda: timings("fits/.*.checkpoint-*/fit.json"))
        rival = subprocess.run(command, capture_output=True, text=True)
        assert (rival.returncode, "another fit is using" in rival.stderr) == (2, True)
        first.kill()
    assert not out.exists()
    second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 0, second.stderr
    assert timings("fits/*[!k].json")[: len(before)] == before
    assert "instances to learn from" not in second.stderr
    assert all(re.match(r"\[\w+ left\] |reading ", line) for line in second.stderr.splitlines())

    policy = mipguide.Policy.load(out)
    assert second.stdout.startswith("\n".join(policy.verdict()))
    assert (policy.family.instances, policy.goal.gap) == (13, 1e-4)
    assert all(f"default {name}" in second.stdout for name in ("SCIP", "HiGHS"))
    page = Path(f"{out}.html").read_text()
    assert "Verdict" in page and "<b>" not in page
    today = GENERATORS["gisp"](nodes=35).generate(99)
    write_problem(today, tmp_path / "today.mps")
    result = mipguide.solve(tmp_path / "today.mps", out)
    assert result.guided == bool(policy.gain)
    assert result.objective == pytest.approx(solve(today).objective, rel=1e-4)


def test_too_few_instances_are_refused_with_what_would_do(tmp_path):
    with pytest.raises(mipguide.InputError, match=r"3 distinct instances are too few.*Add 9"):
        mipguide.fit(fill(tmp_path / "past", 3, 20), tmp_path / "p")


def test_instances_that_are_too_hard_are_refused_with_what_would_do(tmp_path):
    # Other tests may hold the cores, and then the instances must not be blamed.
    why = r"too hard for the budget.*a budget of 50s|no solve finished, but the machine is busy"
    with pytest.raises(mipguide.InputError, match=why):
        mipguide.fit(fill(tmp_path / "past", 12, 130), tmp_path / "p", budget=10, cores=1)
    assert not (tmp_path / "p").exists()
    # So that the next call, perhaps with more cores, does not get this refusal back.
    assert len(list(tmp_path.rglob("fits/*.no-gain.json"))) == 1
    assert len(list(tmp_path.rglob("fits/*.json"))) == 2  # and its task


@pytest.mark.parametrize("name", ["crew", "crew.html"])
def test_a_users_own_file_is_not_overwritten(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert main(["fit", str(tmp_path), "--out", str(tmp_path / "crew")]) == 2
    assert "not overwritten" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
def test_the_policy_table(tmp_path, solver):
    settings = {
        "solver": solver,
        "families": {"gisp": {"small": {"nodes": 40}, "large": {"nodes": 44}}},
        "instances": {"policy": 12, "test": 2, "large": 1},
        "policy": {"budget": "10s"},
    }
    experiment = Experiment(tmp_path, settings)
    experiment.run("policy")
    table = pd.read_csv(experiment.results / "tables/policy.csv").set_index(["family", "method"])
    assert list(table.loc["gisp"].index) == config().table_methods("policy")
    assert list(table.loc["gisp (large)"].index) == ["default", "policy"]
    ours, theirs = table.loc["gisp", "policy"], table.loc["gisp", "tuned"]
    assert ours["over_tuned"] == pytest.approx(ours["speedup"] / theirs["speedup"])
    runs = pd.read_csv(experiment.results / "runs.csv")
    assert set(runs["status"]) == {"optimal"}
    assert (runs["objective"].round(4).groupby(runs["instance"]).nunique() == 1).all()
