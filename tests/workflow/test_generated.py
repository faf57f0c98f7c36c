"""Every method and table on a tiny generated family, then what each change would rerun."""

import os
import re
import shutil

import h5py
import pandas as pd
import pytest

from experiment import Experiment
from helpers import config, config_file

TINY = {
    "instances": {
        "train": 1,
        "validation": 2,
        "classifier_train": 1,
        "classifier_validation": 0,
        "test": 2,
        "large": 1,
    },
    "families": {"sc": {"small": {"rows": 90, "columns": 45}, "large": {"rows": 100}}},
    "backdoors": {"size": 4, "candidates": 4, "mcts": {"evaluations": 8}},
    "methods": {name: {"epochs": 2} for name in ("cl", "scorer", "classifier", "ranker")},
}
LABELLED = ["train-0000", "validation-0000", "validation-0001"]


def evaluations(*tables):
    keys = {"generalisation": ["large-0000"]}
    small = ["test-0000", "test-0001"]
    return {f"evaluations/{table}/sc/{key}" for table in tables for key in keys.get(table, small)}


EVERY_EVALUATION = evaluations("backdoors", "generalisation", "ablation")


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    experiment = Experiment(tmp_path_factory.mktemp("generated"), TINY)
    experiment.output = experiment.run(cores=64)
    return experiment


def test_every_method_reaches_the_same_optimum(experiment):
    runs = pd.read_csv(experiment.results / "runs.csv")
    assert set(runs["status"]) == {"optimal"}
    assert (runs["objective"].round(5).groupby(runs["instance"]).nunique() == 1).all()
    assert not runs.duplicated(["instance", "method", "seed"]).any()
    guided = runs.groupby("method")["guided"].all()
    assert guided[["cl", "cl_sampling", "scorer", "scorer_sampling", "random", "degree"]].all()
    assert (runs.loc[runs["guided"], "overhead_seconds"] > 0).all()
    assert runs.groupby("method")["seed"].first()[["default", "reseeded"]].nunique() == 2


@pytest.mark.parametrize("name", ["backdoors", "generalisation", "ablation"])
def test_tables_derive_from_the_runs(experiment, name):
    runs = pd.read_csv(experiment.results / "runs.csv")
    runs = runs[runs["split"].isin(config().tables[name].splits)]
    means = (runs["seconds"] + runs["overhead_seconds"]).groupby(runs["method"]).mean()
    path = experiment.results / "tables" / f"{name}.csv"
    table = pd.read_csv(path)
    assert list(table["method"]) == config().table_methods(name)
    assert list(table["mean"]) == pytest.approx(list(means[table["method"]]))
    assert "| cl " in path.with_suffix(".md").read_text()
    assert r"\begin{tabular}" in path.with_suffix(".tex").read_text()
    assert f"results/tiny/tables/{name}.csv\nfamily" in experiment.output


def test_the_report_is_self_contained_and_opens_with_the_verdict(experiment):
    page = (experiment.results / "report.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", page)[0] == "Verdict"
    assert [url[:15] for url in re.findall('(?:src|href)="(.*?)"', page)] == ["data:image/png;"] * 6
    assert "The paper's, on Gurobi" in page


def test_positives_and_negatives_are_stored(experiment):
    with h5py.File(experiment.results / "models/sc/cl.h5") as file:
        assert file.attrs["format_version"] == 1
        assert {sets["negatives"].shape for sets in file["details"].values()} == {(2, 2, 4)}


def test_jobs_never_outnumber_physical_cores(experiment):
    running = peak = 0
    for event in re.findall(r"^(localrule|Finished jobid)", experiment.output, re.M):
        running += 1 if event == "localrule" else -1
        peak = max(peak, running)
    assert 1 <= peak <= len(os.sched_getaffinity(0))


def test_a_second_call_has_nothing_to_do(experiment):
    assert "Nothing to be done" in experiment.run()


def test_a_training_parameter_reruns_no_search_and_no_label(experiment):
    change = {"methods": {"scorer_sampling": {"learning_rate": 0.1}}}
    assert experiment.jobs(change) == {"models/sc/scorer_sampling", *evaluations("ablation")}
    change = {"methods": {"cl_cls": {"epochs": 3}}}
    assert experiment.jobs(change) == {"models/sc/cl_cls", *evaluations("backdoors")}


def test_what_builds_on_a_retrained_method_follows_it(experiment):
    assert experiment.jobs({"methods": {"cl": {"temperature": 0.5}}}) == {
        "models/sc/cl",
        "models/sc/cl_sampling",
        "labels/sc/trials-cl_cls/classifier_train-0000",  # cl's new picks need timing
        "models/sc/cl_cls",
        *EVERY_EVALUATION,
    }


def test_more_instances_run_only_the_new_ones(experiment):
    assert experiment.jobs({"instances": {"test": 3}}) == {
        "instances/sc/test-0002",
        "evaluations/backdoors/sc/test-0002",
        "evaluations/ablation/sc/test-0002",
    }
    folders = ["instances/sc", "graphs/sc", "searches/sc/mcts-4", "labels/sc/mcts-4"]
    assert experiment.jobs({"instances": {"train": 2}}, "results/tiny/models/sc/cl.h5") == {
        "models/sc/cl",
        *(f"{folder}/train-0001" for folder in folders),
    }


@pytest.mark.parametrize("setting", [{"temperature": 0.5}, {"negative_rule": "slowest"}])
def test_a_variant_reuses_the_labels(experiment, setting):
    change = {"variants": {"other": {"like": "cl", **setting}}}
    assert experiment.jobs(change) == {"models/sc/other", *EVERY_EVALUATION}


def test_a_variant_of_another_size_collects_its_own(experiment):
    assert experiment.jobs({"variants": {"other": {"like": "cl", "size": 3}}}) == {
        "models/sc/other",
        *(f"{stage}/sc/mcts-3/{key}" for stage in ("searches", "labels") for key in LABELLED),
        *EVERY_EVALUATION,
    }


def test_a_target_runs_only_what_its_table_needs(experiment):
    change = {"methods": {"cl_sampling": {"epochs": 3}, "ranked": {"caution": 2}}}
    assert experiment.jobs(change, "ablation") == {
        "models/sc/cl_sampling",
        *evaluations("ablation"),
    }


def test_an_unknown_key_is_refused_by_name_without_a_traceback(experiment):
    result = experiment.call(change={"backdoors": {"sise": 3}})
    assert result.returncode == 2
    assert result.stdout.endswith("backdoors: unknown key 'sise' (did you mean 'size'?)\n")


def test_a_variant_is_the_only_method_that_is_solved_again(tmp_path, experiment):
    shutil.copytree(experiment.folder, tmp_path, dirs_exist_ok=True)
    copy = Experiment(tmp_path, TINY)
    before = pd.read_csv(copy.results / "runs.csv")
    copy.run("ablation", change={"variants": {"two": {"like": "degree", "size": 2}}})
    after = pd.read_csv(copy.results / "runs.csv")
    keys = ["instance", "method"]
    kept = after[after["method"] != "two"].sort_values(keys, ignore_index=True)
    pd.testing.assert_frame_equal(kept, before.sort_values(keys, ignore_index=True))
    methods = list(pd.read_csv(copy.results / "tables/ablation.csv")["method"])
    assert methods[methods.index("degree") + 1] == "two"


@pytest.mark.parametrize(
    ("name", "searched", "ranked"), [("paper", 200, 200), ("benchmark", 20, 36)]
)
def test_the_large_configs_build_their_dag(tmp_path, name, searched, ranked):
    output = Experiment(tmp_path, config_file(name)).run("--dry-run", "--quiet", "rules")
    assert re.search(rf"search_backdoors +{4 * searched}\n", output)
    assert re.search(rf"count_branchings +{4 * ranked}\n", output)


def test_snakemakes_own_report_holds_the_tables(experiment):
    experiment.run("--report", "snakemake.html")
    assert "backdoors.csv" in (experiment.folder / "snakemake.html").read_text()
