import re
import runpy
import tomllib

import jsonschema
import pytest
import yaml

from helpers import PROJECT, config, config_file
from mipguide.errors import InputError
from mipguide.experiments.config import Config, sections
from mipguide.experiments.methods import KINDS, method_class
from mipguide.experiments.stages.plan import Plan
from mipguide.goal import Goal
from mipguide.instances import GENERATORS
from mipguide.learning.backdoors.mcts import MctsConfig


def test_layers_override_key_by_key_but_families_replace():
    merged = config({"instances": {"test": 9}, "families": {"sc": {"small": {"rows": 90}}}})
    assert (merged.instances.test, merged.instances.train) == (9, config().instances.train)
    assert list(merged.families) == ["sc"]
    assert merged.generator("sc") == config().generator("sc").model_copy(update={"rows": 90})
    assert config({"families": {"sc": {"path": "mine"}}}).families["sc"].small == {}


def test_loosely_typed_values_work():
    loose = {"solver": "SCIP", "name": 2027, "families": {"mis": None}, "variants": None}
    merged = config(loose, {"methods": {"cl": {"learning_rate": "1e-4"}}})
    assert (merged.solver, merged.name, merged.method("cl").learning_rate) == ("scip", "2027", 1e-4)


def test_variants_inherit_and_stand_beside_their_original():
    merged = config(
        {"backdoors": {"size": 5}, "variants": {"hot": {"like": "cl", "temperature": 1}}}
    )
    assert merged.method("hot") == merged.method("cl").model_copy(update={"temperature": 1})
    assert merged.method("hot").size == merged.method("random").size == 5
    assert merged.table_methods("ablation")[-2:] == ["cl", "hot"]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ({"solvr": "scip"}, "unknown key 'solvr' (did you mean 'solver'?)"),
        ({"backdoors": {"mcts": {"budget": 3}}}, "backdoors.mcts: unknown key 'budget'"),
        ({"methods": {"cl": {"temprature": 1}}}, "methods.cl: unknown key 'temprature'"),
        ({"methods": {"cll": {"epochs": 1}}}, "methods.cll: unknown kind of method"),
        ({"families": {"sc": {"large": {"row": 1}}}}, "families.sc.large: unknown key 'row'"),
        ({"families": {"mine": {}}}, "for your own files, give a path"),
        ({"families": {}}, "at least one family"),
        ({"tables": {"backdoors": {"methods": ["rankd"]}}}, "did you mean 'ranked'"),
        ({"tables": {"other": {"methods": []}}}, "unknown table 'other'"),
        ({"variants": {"hot": {"temperature": 1}}}, "like: METHOD"),
        ({"methods": {"a": {"like": "b"}, "b": {"like": "a"}}}, "is like itself"),
        ({"methods": {"ranked": {"base": "ranked"}}}, "is its own base"),
        ({"seeds": {"test": [0]}}, "test seeds must differ"),
        ({"time_limit": "soon"}, "time_limit: Input should be a valid number"),
        ({"name": "../up"}, "name: '../up' names files"),
        ({"families": {"m": {"miplib": {"train": ["a"], "test": ["a"]}}}}, "'a' is listed twice"),
        ({"solver": "cbc"}, "CBC cannot take branching priorities"),
        ({"solver": "highs"}, "tables.backdoors: HiGHS cannot take branching priorities"),
        ({"solver": "hihgs"}, "solver: unknown solver 'hihgs' (did you mean 'highs'?)"),
        ({"solver": "auto"}, "solver: unknown solver 'auto'"),
        ({"policy": {"solver": "cbc"}}, "policy.solver: unknown solver to fit 'cbc'"),
        (
            {"policy": {"solver": "auto"}, "tables": {"policy": {"methods": ["degree"]}}},
            "tables.policy: HiGHS cannot take branching priorities, which the method 'degree'",
        ),
        (
            {"cuts": {"solver": "highs"}, "methods": {"adaptive_cuts": {"stand_in": True}}},
            "tables.cuts: HiGHS cannot turn its cuts off",
        ),
        ({"families": {"sc": {"goal": {"gap": 1}}}}, "families.sc.goal.gap: the gap '1' is not"),
        ({"families": {"sc": {"goal": {"time_limit": 9}}}}, "need a budget of 8m"),
        ({"families": {"sc": {"test_path": "t"}}}, "families.sc: test_path needs a path"),
        ({"families": {"sc": {"goal": {"threads": 0}}}}, "families.sc.goal.threads"),
    ],
)
def test_faults_are_named(layer, message):
    with pytest.raises(InputError, match=re.escape(message)):
        config(layer)


@pytest.mark.parametrize("gap", ["1%", "1 %", 0.01, "1e-2"])
def test_a_family_has_its_own_goal(gap):
    merged = config({"families": {"sc": {"goal": {"gap": gap, "threads": 2}}, "mis": {}}})
    for each in (merged, Config.model_validate_json(merged.model_dump_json())):
        assert (each.goal("sc"), each.goal("mis")) == (Goal(0.01, threads=2), Goal())


def test_the_default_goal_leaves_a_jobs_params_as_they_were_without_goals():
    assert Plan(config()).solving("sc", "cuts") == '{"solver":"scip","time_limit":60.0}'


def test_each_table_has_its_solver():
    assert config({"solver": "gurobi"}).fit_solver == "gurobi"
    merged = config({"policy": {"solver": "HiGHS"}, "cuts": {"solver": "highs"}})
    assert (merged.solver, merged.fit_solver) == ("scip", "highs")
    assert [merged.method("preset", t).solver for t in ("policy", "ablation")] == ["highs", "scip"]
    assert not merged.method("adaptive_cuts").stand_in
    unused = {name: {"families": []} for name in ("backdoors", "generalisation", "ablation")}
    assert config({"solver": "highs", "tables": unused}).fit_solver == "highs"


def test_the_series_table_covers_the_folders_that_have_a_goal():
    goal = {"goal": {"gap": 0}}
    families = {"families": {"sc": goal, "plain": {"path": "a"}, "daily": {"path": "b"} | goal}}
    assert config(families).covered("series") == ["daily"]
    assert config(families, {"tables": {"series": {"families": ["sc"]}}}).covered("series") == [
        "sc"
    ]
    assert config().covered("series") == ["weekly_plan"]
    real = config(config_file("series"))
    assert [table for table in real.tables if real.covered(table)] == ["series"]
    assert real.covered("series") == list(real.families)


def test_the_paper_config_has_the_papers_settings():
    paper = config(config_file("paper"))
    cl, scorer = paper.method("cl_sampling"), paper.method("scorer")
    assert (cl.width, cl.heads, cl.temperature, cl.size) == (64, 8, 0.07, 8)
    assert (cl.learning_rate, cl.weight_decay, cl.batch_size, cl.epochs) == (5e-4, 0.01, 32, 100)
    for ranking in (scorer, paper.method("cl_cls")):
        assert (ranking.learning_rate, ranking.batch_size, ranking.epochs) == (5e-3, 128, 100)
    assert paper.backdoors.mcts == MctsConfig(seconds=5 * 3600, workers=10)
    assert (paper.solver, paper.backdoors.candidates, scorer.samples) == ("gurobi", 50, 50)


def test_every_key_is_documented():
    text = "".join((PROJECT / f).read_text() for f in ("config/README.md", "docs/instances.md"))
    parts = [value for value in vars(sections).values() if hasattr(value, "model_fields")]
    parts.remove(sections.Solving)  # what a job is told, and no part of a config
    classes = [Config, *parts, *GENERATORS.values(), *map(method_class, KINDS)]
    keys = {key for kind in classes for key in kind.model_fields}
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.]", text)} == set()


def test_the_schema_is_the_configs_own_and_accepts_the_shipped_ones():
    stored = (PROJECT / "workflow/schemas/config.schema.yaml").read_text()
    assert stored == runpy.run_path(PROJECT / "scripts/write_schema.py")["schema"]()
    for path in (PROJECT / "config").glob("*.yaml"):
        jsonschema.validate(config_file(path.stem), yaml.safe_load(stored))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"solvr": "scip"}, yaml.safe_load(stored))


def test_the_conda_environment_has_every_dependency_at_its_tested_version():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    needed = [*project["dependencies"], *extras["full"], *extras["gurobi"]]
    names = {re.split("[<>=]", line)[0] for line in needed if not line.startswith("snakemake")}
    pins = (PROJECT / "constraints.txt").read_text().lower().replace("_", "-").split()
    environment = yaml.safe_load((PROJECT / "workflow/envs/mipguide.yaml").read_text())
    assert set(environment["dependencies"][-1]["pip"]) == {
        p for p in pins if p.split("==")[0] in names
    }
