"""What `export` writes, read back by the solvers themselves."""

import gurobipy
import highspy
import numpy as np
import pytest

from helpers import brute_force
from mipguide.cli import main
from mipguide.goal import Goal
from mipguide.learning.case import Case
from mipguide.policy.parts.dive import Dive
from mipguide.solvers.files import read_problem
from small_policy import PROBLEM, highs_model, policy_for, scip_model


def export(tmp_path, file, solver, **fields):
    (policy := policy_for(solver).model_copy(update=fields)).save(tmp_path / "p")
    before = file.read_bytes()
    assert main(["export", str(file), "--policy", str(tmp_path / "p"), "--out", str(tmp_path)]) == 0
    assert file.read_bytes() == before
    return policy.guide(Case(PROBLEM))


def test_scip_reads_back_what_is_exported(tmp_path, file, capsys):
    guidance = export(tmp_path, file, "scip")
    assert "SCIP has no file format for priorities" in capsys.readouterr().out
    model = scip_model(tmp_path / "today.guided.mps")
    model.readParams(str(tmp_path / "today.guided.set"))
    assert {name: model.getParam(name) for name in guidance.settings} == guidance.settings
    assert model.getNConss() == PROBLEM.rows + len(guidance.cuts) > PROBLEM.rows
    model.optimize()
    assert model.getObjVal() == pytest.approx(brute_force(PROBLEM))


def test_gurobi_reads_back_what_is_exported(tmp_path, file, gurobi_env):
    guidance = export(tmp_path, file, "gurobi")
    model = gurobipy.read(str(tmp_path / "today.guided.mps"), gurobi_env)
    for extension in ("prm", "ord"):
        model.read(str(tmp_path / f"today.guided.{extension}"))
    model.optimize()
    assert {name: model.getParamInfo(name)[2] for name in guidance.settings} == guidance.settings
    priorities = {x.VarName: x.BranchPriority for x in model.getVars() if x.BranchPriority}
    assert priorities == guidance.priorities
    assert model.ObjVal == pytest.approx(brute_force(PROBLEM), rel=1e-4)


def test_highs_reads_back_what_is_exported_with_the_goal(tmp_path, file):
    guidance = export(tmp_path, file, "highs", goal=Goal("0.001%"))
    model = highs_model(tmp_path / "today.guided.mps")
    assert model.readOptions(str(tmp_path / "today.guided.opt")) == highspy.HighsStatus.kOk
    expected = guidance.settings | {"mip_rel_gap": 1e-5}
    assert {name: model.getOptionValue(name)[1] for name in expected} == expected
    assert model.getNumRow() == PROBLEM.rows + len(guidance.cuts) > PROBLEM.rows
    model.setOptionValue("threads", 0)  # as this process has started HiGHS with
    model.run()
    assert model.getObjectiveValue() == pytest.approx(brute_force(PROBLEM))


def test_a_format_1_policy_leaves_the_gap_to_the_user(tmp_path, file):
    export(tmp_path, file, "gurobi", exports_goal=False)
    assert "MIPGap" not in (tmp_path / "today.guided.prm").read_text()


def test_a_tiny_coefficient_is_exported(tmp_path):
    (file := tmp_path / "tiny.lp").write_text("max\n x\nst\n 5e-10 x <= 1\nend\n")
    export(tmp_path, file, "scip")
    assert read_problem(tmp_path / "tiny.guided.mps").matrix.data.tolist() == [5e-10]


def test_each_solver_reads_an_exported_start(tmp_path, file, gurobi_env):
    export(tmp_path, file, "highs", parts={"dive": Dive()})
    path = tmp_path / "today.guided.sol"
    expected = [float(line.split()[1]) for line in path.read_text().splitlines()[1:]]
    assert sum(expected) > 0 and PROBLEM.violation(np.array(expected)) < 1e-9
    highs, scip, gurobi = highs_model(file), scip_model(file), gurobipy.read(str(file), gurobi_env)
    highs.readSolution(str(path), 0)
    solution = scip.readSolFile(str(path))
    gurobi.read(str(path))
    gurobi.update()
    assert highs.getSolution().col_value == gurobi.getAttr("Start") == expected
    assert {x.name: solution[x] for x in scip.getVars()} == dict(
        zip(PROBLEM.names, expected, strict=True)
    )
