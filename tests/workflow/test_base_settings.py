"""The backdoor tables on top of a policy's settings."""

import pandas as pd
import pytest

from experiment import Experiment
from helpers import PROJECT
from mipguide import Policy
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.labels import Branchings
from mipguide.solvers import solve
from mipguide.solvers.files import read_problem

BASE = PROJECT / "policies/gisp.policy"
TINY = {
    "families": {"gisp": {"small": {"nodes": 45}, "base_settings": str(BASE)}},
    "instances": {"train": 1, "validation": 0, "test": 1, "large": 0, "policy": 12},
    "tables": {"backdoors": {"methods": ["degree"]}, "policy": {"methods": ["degree"]}},
}


def test_labels_methods_and_policies_have_them_and_other_tables_do_not(tmp_path):
    experiment = Experiment(tmp_path, TINY)
    labels, packaged = "labels/gisp/branchings/train-0000.h5", "policies/gisp/degree.policy"
    experiment.run(f"results/tiny/{labels}", f"results/tiny/{packaged}")
    output = experiment.run("backdoors", "policy")
    base = Guidance(settings=Policy.load(BASE).parts["settings"].parameters)

    def solved(key, guidance, seed):
        problem = read_problem(experiment.results / f"instances/gisp/{key}.mps")
        return solve(problem, guidance, seed=seed, statistics=True)

    runs = pd.read_csv(experiment.results / "runs.csv").set_index(["tables", "method"])
    plain, on_base = (solved("test-0000", own, 101).nodes for own in (Guidance(), base))
    assert runs["nodes"]["policy", "default"] == plain != on_base
    assert runs["nodes"]["backdoors", "default"] == on_base
    assert runs["objective"].round(5).nunique() == 1
    expected = Branchings.of(solved("train-0000", base, 0)).columns
    assert list(Branchings.load(experiment.results / labels).columns) == list(expected) != []
    parts = Policy.load(experiment.results / packaged).parts
    assert parts["settings"].parameters == base.settings and "priorities" in parts
    assert "on base settings" in (experiment.results / "tables/backdoors.md").read_text()
    assert "base settings" not in (experiment.results / "tables/policy.md").read_text()
    assert "on base settings" in output


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"families": {"gisp": {"base_settings": "none.policy"}}}, "none.policy"),
        ({"solver": "gurobi"}, "is for SCIP, so it needs `solver: scip`"),
    ],
)
def test_a_policy_that_cannot_serve_is_refused(tmp_path, change, cause):
    result = Experiment(tmp_path, TINY).call("backdoors", change=change)
    assert result.returncode == 2
    assert "families.gisp.base_settings" in result.stdout and cause in result.stdout
