"""Raced labels with their ceiling, and models that learn from only some of them."""

import re

import pandas as pd
import pytest

from experiment import Experiment
from mipguide.learning.timings import Timings

TINY = {
    "families": {"gisp": {"small": {"nodes": 45}}},
    "instances": {"train": 2, "validation": 0, "test": 1, "large": 0},
    "backdoors": {"candidates": 2, "retiming": {"best": 1, "ceiling_seeds": 1}},
    "methods": {"cl": {"epochs": 1, "candidates": "sampling"}},
    "tables": {"backdoors": {"methods": ["cl"]}},
}


def test_the_labels_table_has_the_ceiling(tmp_path):
    experiment = Experiment(tmp_path, TINY)
    experiment.run("backdoors")
    times = [Timings.load(path).fresh_seconds for path in experiment.results.glob("labels/*/*/*")]
    ratios = pd.Series([default / best for own in times for default, best in own])
    table = pd.read_csv(experiment.results / "tables/labels.csv")
    assert len(ratios) > 0
    assert table["ceiling"].item() == pytest.approx(ratios.prod() ** (1 / len(ratios)), rel=1e-3)


def test_a_model_takes_its_share_of_each_split(tmp_path):
    few = {"instances": {"train": 8, "validation": 4}, "methods": {"cl": {"instances": 3}}}
    output = Experiment(tmp_path, TINY).run("results/tiny/models/gisp/cl.h5", "-n", change=few)
    labelled = set(re.findall(r"labels/gisp/sampling-8/([\w-]+)\.h5", output))
    assert labelled == {"train-0000", "train-0001", "validation-0000"}
