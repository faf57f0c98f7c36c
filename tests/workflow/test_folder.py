"""A user's folder, with awkward names and instances that leave nothing to learn."""

import itertools
import os

import numpy as np
import pandas as pd
import pytest

from experiment import Experiment
from helpers import brute_force, config, knapsacks, make_problem
from mipguide.experiments.reporting.formats import read_csv
from mipguide.instances.folder import list_files, split_of
from mipguide.solvers.files import write_problem

FAMILY = "=<b>{é} 'x'"
SHARES = {"train": 1, "validation": 0, "classifier_train": 0, "classifier_validation": 0, "test": 1}
MAKERS = {
    "ordinary": lambda seed: knapsacks(seed, columns=17, rows=10),
    "few": lambda seed: knapsacks(seed, columns=17, rows=3),
    "root": lambda seed: make_problem([1, 2 + seed], [1, 1], row_lower=1),
    "infeasible": lambda seed: make_problem([1, 2 + seed], [1, 1], row_lower=3),
}


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("folder")
    files = folder / "my {files} $HOME"
    optima = {}
    for (kind, make), split in itertools.product(MAKERS.items(), ["train", "test"]):
        path = files / f"{kind} {split}" / "a {b}'s.v1.mps"
        for problem in map(make, itertools.count()):
            write_problem(problem, path)
            if split_of(list_files(path.parent)[0], SHARES, config().seed) == split:
                break
        optima[path.relative_to(files).as_posix()] = brute_force(problem)
    settings = {
        "families": {FAMILY: {"path": files.name, "shares": SHARES}},
        "backdoors": {"size": 4, "candidates": 4, "mcts": {"evaluations": 8}},
        "methods": {"cl": {"epochs": 2}},
        "tables": {"backdoors": {"methods": ["degree", "cl"]}, "cuts": {"families": []}},
    }
    experiment = Experiment(folder, settings)
    experiment.files, experiment.optima, experiment.output = files, optima, experiment.run()
    return experiment


def test_every_run_has_the_true_outcome(experiment):
    runs = read_csv(experiment.results / "runs.csv")
    assert len(runs) == 4 * 3
    assert set(runs["family"]) == {FAMILY}
    expected = [experiment.optima[name] or np.nan for name in runs["instance"]]
    assert list(runs["objective"]) == pytest.approx(expected, nan_ok=True)
    assert list(runs["status"] == "infeasible") == list(pd.isna(expected))


def test_unusual_instances_are_reported_on_both_sides(experiment):
    remarks = read_csv(experiment.results / "tables/remarks.csv")
    found = dict(zip(remarks["instance"].str.partition("/")[0], remarks["remark"], strict=True))
    expected = {
        "few": "3 fractional variables, fewer than the backdoor size 4",
        "root": "solved at the root",
        "infeasible": "infeasible",
    }
    assert found == {f"{k} {split}": v for k, v in expected.items() for split in ("train", "test")}
    assert "solved at the root" in experiment.output


def test_names_stay_text_in_the_report(experiment):
    page = (experiment.results / "report.html").read_text()
    assert "=&lt;b&gt;{é}" in page
    assert "<b>" not in page


def test_touching_or_moving_the_files_reruns_nothing(experiment):
    moved = experiment.files.rename(experiment.folder / "moved")
    try:
        for path in moved.rglob("*.mps"):
            os.utime(path)
        assert experiment.jobs({"families": {FAMILY: {"path": "moved", "shares": SHARES}}}) == set()
    finally:
        moved.rename(experiment.files)


def test_a_table_without_instances_is_refused(experiment):
    assert "no family has instances" in experiment.call("generalisation").stdout


def test_a_changed_file_reruns_its_own_jobs_only(experiment):
    path = next(experiment.files.glob("ordinary test/*.mps"))
    original = path.read_bytes()
    try:
        for problem in map(MAKERS["ordinary"], itertools.count(100)):
            write_problem(problem, path)
            if split_of(file := list_files(path.parent)[0], SHARES, config().seed) == "test":
                break
        jobs = {(job.partition("/")[0], job.rpartition("/")[2]) for job in experiment.jobs()}
        assert jobs == {("instances", file.digest), ("evaluations", file.digest)}
    finally:
        path.write_bytes(original)
