"""The cuts target: trained on one family, tested on it and on another."""

import pandas as pd
import pytest

from experiment import Experiment
from helpers import config

TINY = {
    "instances": {"train": 2, "validation": 2, "test": 1, "large": 1},
    "families": {"setpart": {}, "lotsizing": {"small": {"periods": 6}}},
    "cuts": {"bags": 5, "solver": "cbc"},
    "methods": {
        "tabnet": {"epochs": 2, "pretraining_epochs": 2},
        "cut_ranking": {"greedy_bags": 2},
    },
}


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    experiment = Experiment(tmp_path_factory.mktemp("cuts"), TINY)
    experiment.run()
    return experiment


def test_every_method_is_scored_on_every_set(experiment):
    runs = pd.read_csv(experiment.results / "runs.csv")
    assert (set(runs["status"]), set(runs["solver"])) == ({"optimal"}, {"cbc"})
    assert runs.groupby("method")["guided"].any()[["distance", "all_cuts", "random_cuts"]].all()
    table = pd.read_csv(experiment.results / "tables/cuts.csv")
    for family in ("setpart", "setpart (large)", "lotsizing"):
        rows = table[table["family"] == family]
        assert list(rows["method"]) == config().table_methods("cuts")
        assert rows["normalised_time"].between(0, 1).all()
        assert rows["normalised_time"].max() == 1
    assert "The paper's, on CBC" in (experiment.results / "report.html").read_text()


def test_selectors_learn_from_one_family_and_adaptive_cuts_from_each(experiment):
    assert [path.stem for path in (experiment.results / "models/lotsizing").iterdir()] == [
        "adaptive_cuts"
    ]


def test_new_thresholds_time_no_bag_again(experiment):
    jobs = experiment.jobs({"methods": {"tabnet_no_pretraining": {"lambda_1": 0.8}}})
    assert {job for job in jobs if not job.startswith("evaluations/cuts/")} == {
        "models/setpart/tabnet_no_pretraining"
    }
