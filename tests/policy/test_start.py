"""A policy with past solutions: its file, its nearest instances, and live models."""

import base64
import gzip
import json
import pickle
import zlib
from dataclasses import replace

import gurobipy
import highspy
import numpy as np
import pyscipopt
import pytest

from helpers import feasible_points, knapsacks
from mipguide import InputError, Policy
from mipguide.api.exporting import export
from mipguide.goal import Goal
from mipguide.learning.starts.past import PastSolutions, Solved
from mipguide.policy.parts.start import PastStart
from mipguide.solvers.files import write_problem
from mipguide.solvers.solution_formats import read_solution

PROBLEMS = [knapsacks(seed, columns=12) for seed in range(5)]
OPTIMA = [max(feasible_points(own), key=own.objective).astype(float) for own in PROBLEMS]
PAST = PastSolutions()
for own, x in zip(PROBLEMS, OPTIMA, strict=True):
    PAST = PAST.with_last(Solved.of(own, x))
TODAY, BEST = PROBLEMS[3], PROBLEMS[3].objective(OPTIMA[3])


def policy(solver="scip"):
    plain = Policy(solver=solver, solver_version="1", goal=Goal(time_limit=5))
    return plain.with_parts(PastStart(past=PAST))


def test_the_nearest_instance_is_found_in_any_order_of_variables():
    order = np.random.default_rng(0).permutation(12)
    for own, x in zip(PROBLEMS, OPTIMA, strict=True):
        names = tuple(own.names[j] for j in order)
        today = replace(own, cost=1.01 * own.cost[order], matrix=own.matrix[:, order], names=names)
        assert PAST.nearest_first(today)[0].tolist() == x.tolist()


def test_it_survives_its_file_and_a_pickle(tmp_path):
    policy().save(tmp_path / "p")
    assert Policy.load(tmp_path / "p") == pickle.loads(pickle.dumps(policy())) == policy()
    assert "their values in 5 solutions" in policy().parts["start"].disclosure()


@pytest.mark.parametrize(
    "change",
    [
        {"values": base64.b64encode(zlib.compress(bytes(10**8))).decode()},
        {"values": "AAAA"},
        {"sketches": "AAAA"},
        {"names": ["a"]},
    ],
    ids=["huge", "values", "sketches", "names"],
)
def test_damaged_solutions_are_refused(change, tmp_path):
    policy().save(path := tmp_path / "p")
    values = json.loads(gzip.decompress(path.read_bytes()))
    values["start"]["past"] |= change
    path.write_bytes(gzip.compress(json.dumps(values).encode()))
    with pytest.raises(InputError, match="past solutions are damaged"):
        Policy.load(path)


def test_export_writes_the_start_and_the_time_limit(tmp_path):
    write_problem(TODAY, tmp_path / "a.mps")
    list(export(tmp_path / "a.mps", policy(), tmp_path))
    assert read_solution(tmp_path / "a.guided.sol").objective == pytest.approx(BEST)
    (scip := pyscipopt.Model()).readParams(str(tmp_path / "a.guided.set"))
    assert scip.getParam("limits/time") == 5


@pytest.fixture
def file(tmp_path):
    write_problem(TODAY, tmp_path / "a.mps")
    return str(tmp_path / "a.mps")


def test_scip_takes_the_start_beside_the_users(file):
    (model := pyscipopt.Model()).hideOutput()
    model.readProblem(file)
    model.addSol(model.createSol())
    assert policy().apply(model)
    assert sorted(map(model.getSolObjVal, model.getSols())) == pytest.approx([TODAY.offset, BEST])


@pytest.mark.parametrize("has_own", [False, True])
def test_highs_takes_the_start_beside_the_users(file, has_own):
    (model := highspy.Highs()).silent()
    model.readModel(file)
    if has_own:
        model.setSolution(12, np.arange(12, dtype=np.int32), np.zeros(12))
    assert policy("highs").apply(model)
    found = []
    model.cbMipSolution.subscribe(
        lambda event: found.append(event.data_out.objective_function_value)
    )
    model.run()
    assert found[: 1 + has_own] == pytest.approx([TODAY.offset, BEST][not has_own :])


def test_gurobi_takes_the_start_beside_the_users(file):
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.read(file, env) as model:
        model.setAttr("Start", model.getVars(), [0] * 12)
        assert policy("gurobi").apply(model)
        starts = [model.getAttr("Start")]
        model.Params.StartNumber = 1
        assert [*starts, model.getAttr("Start")] == [[0] * 12, OPTIMA[3].tolist()]
