"""The policy file, and solving with it by command, by function and on a live model."""

import dataclasses
import json
import subprocess
import sys

import gurobipy
import numpy as np
import pyscipopt
import pytest

import mipguide
from helpers import brute_force, feasible_points, knapsacks
from mipguide import InputError, Policy
from mipguide.backdoors.labels import Branchings
from mipguide.case import Case
from mipguide.cli import main
from mipguide.instances import GENERATORS
from mipguide.methods.base import Sample
from mipguide.methods.ranker import Ranker
from mipguide.policy.family import Summary, traits
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.solvers import registry, solve
from mipguide.solvers.files import write_problem
from mipguide.solvers.scip.solver import Scip

PROBLEM = knapsacks(5, columns=13)


@pytest.fixture(scope="module")
def network():
    sample = Sample("", Case(PROBLEM).graph, Branchings.of(solve(PROBLEM, statistics=True)))
    return Ranker(kind="ranker", epochs=1, width=8).train([sample], [], 0).network.tobytes()


def policy_for(solver, network=b""):
    return Policy(
        solver=solver,
        solver_version="1",
        family=Summary.of([traits(knapsacks(seed, columns=12 + seed)) for seed in range(3)]),
        settings=registry.entry(solver).space.settings(
            registry.entry(solver).space.presets["no_cuts"]
        ),
        priorities=Priorities(network=network, tiers=(2, 3)),
        cuts=AddedCuts(share=0.3),
    )


@pytest.fixture
def file(tmp_path):
    write_problem(PROBLEM, tmp_path / "today.mps")
    return tmp_path / "today.mps"


def test_a_policy_comes_back_whole_and_solves_without_torch(tmp_path, file, network):
    (policy := policy_for("scip", network)).save(tmp_path / "p")
    assert Policy.load(tmp_path / "p") == policy
    script = "import sys, mipguide; r = mipguide.solve(*sys.argv[1:]); "
    script += "print(r.guided, 'torch' in sys.modules, r.objective)"
    output = subprocess.check_output([sys.executable, "-c", script, file, tmp_path / "p"]).split()
    assert output[:2] == [b"True", b"False"]
    assert float(output[2]) == pytest.approx(brute_force(PROBLEM))


def test_other_sizes_are_alike_and_other_families_are_not():
    sizes = {"gisp": "nodes", "sc": "rows", "ca": "bids", "mis": "nodes", "lotsizing": "periods"}
    for family, size in sizes.items():
        small = GENERATORS[family]()
        summary = Summary.of([traits(small.generate(seed)) for seed in range(2)])
        large = small.model_copy(update={size: getattr(small, size) * 3 // 2}).generate(9)
        assert summary.unlike(large) == ""
        for other in sizes.keys() - {family}:
            assert summary.unlike(GENERATORS[other]().generate(0)), (family, other)


def test_names_order_and_the_way_a_row_is_written_change_nothing(network):
    order = np.arange(PROBLEM.columns)[::-1]
    turned = dataclasses.replace(
        PROBLEM,
        cost=PROBLEM.cost[order],
        matrix=PROBLEM.matrix[:, order],
        names=tuple(f"other {PROBLEM.names[j]}" for j in order),
    )
    ours, theirs = (policy_for("scip", network).guide(Case(p)) for p in (PROBLEM, turned))
    assert {f"other {name}": p for name, p in ours.priorities.items()} == theirs.priorities
    packing = GENERATORS["mis"](nodes=20).generate(0)
    sides = {"row_lower": -packing.row_upper, "row_upper": -packing.row_lower}
    assert traits(dataclasses.replace(packing, matrix=-packing.matrix, **sides)) == traits(packing)


def test_the_command_says_why_a_file_is_not_guided(tmp_path, file, capfd):
    policy_for("scip").save(tmp_path / "p")
    (tmp_path / "lp.lp").write_text("min\n x\nst\n x >= 2\nend\n")
    command = ["solve", str(file), str(tmp_path / "lp.lp"), "--policy", str(tmp_path / "p")]
    assert main([*command, "--json"]) == 0
    alike, unlike = map(json.loads, capfd.readouterr().out.splitlines())
    assert alike["guided"] and alike["overhead_seconds"] > 0
    assert (unlike["guided"], unlike["objective"]) == (False, 2)
    assert "share of binary variables is 0" in unlike["reason"]
    assert main([*command, "--solver", "cbc"]) == 2
    assert "fitted for scip" in capfd.readouterr().err


def test_a_guided_solve_that_fails_is_solved_again_by_default(file, monkeypatch):
    monkeypatch.setattr(Scip, "prioritise", lambda *_: 1 / 0)
    result = mipguide.solve(file, policy_for("scip"))
    assert (result.status, result.guided) == ("optimal", False)
    assert result.objective == pytest.approx(brute_force(PROBLEM))


def scip_model(file):
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(file))
    return model


@pytest.fixture
def gurobi_env():
    with gurobipy.Env(params={"OutputFlag": 0}) as env:
        yield env


def first_branching(model):
    found = []

    def record(model, _):
        found.append(model.getChildren()[0].getParentBranchings()[0][0].name.removeprefix("t_"))

    model.attachEventHandlerCallback(record, [pyscipopt.SCIP_EVENTTYPE.NODEBRANCHED])
    model.optimize()
    assert model.getObjVal() == pytest.approx(brute_force(PROBLEM))
    return found[0]


def test_scip_keeps_the_users_parameters_and_priorities(file):
    policy = policy_for("scip").model_copy(update={"priorities": Priorities()})
    scores = Case(PROBLEM).degree_scores
    ours, *_, theirs = (PROBLEM.names[j] for j in np.argsort(-scores)[: (scores > 0).sum()])
    plain, own = scip_model(file), scip_model(file)
    own.chgVarBranchPriority(next(v for v in own.getVars() if v.name == theirs), 1)
    for model in (plain, own):
        model.setParams({"presolving/maxrounds": 0, "branching/relpscost/maxreliable": 0.5})
        model.setParam("branching/mostinf/priority", 10**6)
        assert policy.apply(model)
        assert model.getParam("branching/relpscost/maxreliable") == 0.5
        assert model.getParam("conflict/enable") is False
        assert model.getNConss() == PROBLEM.rows
    assert (first_branching(plain), first_branching(own)) == (ours, theirs)
    with pytest.raises(InputError, match="before the solve"):
        policy.apply(plain)


def test_gurobi_keeps_the_users_parameters_and_priorities(file, gurobi_env):
    plain, own = (gurobipy.read(str(file), gurobi_env) for _ in range(2))
    own.getVars()[0].BranchPriority = -4
    own.Params.Cuts = 2
    for model in (plain, own):
        assert policy_for("gurobi").apply(model)
        model.update()
    assert (plain.Params.Cuts, own.Params.Cuts, own.Params.Heuristics) == (0, 2, 0)
    assert sorted(plain.getAttr("BranchPriority"))[-6:] == [0, 1, 1, 1, 2, 2]
    assert sorted(set(own.getAttr("BranchPriority"))) == [-4, 0]
    with pytest.raises(InputError, match=r"is for pyscipopt\.Model"):
        policy_for("scip").apply(plain)


POINTS = feasible_points(PROBLEM)
MOST = POINTS[(POINTS @ PROBLEM.cost).argmax()].sum() - 1
"""The lazy constraint allows fewer items than the visible optimum has."""
LAZY_OPTIMUM = (POINTS[POINTS.sum(axis=1) <= MOST] @ PROBLEM.cost).max() + PROBLEM.offset


class Lazy(pyscipopt.Conshdlr):
    def violated(self, solution):
        return sum(self.model.getSolVal(solution, x) for x in self.x) > MOST + 1e-6

    def conscheck(self, _constraints, solution, *_):
        results = pyscipopt.SCIP_RESULT
        return {"result": results.INFEASIBLE if self.violated(solution) else results.FEASIBLE}

    def consenfolp(self, *_):
        if not self.violated(None):
            return {"result": pyscipopt.SCIP_RESULT.FEASIBLE}
        self.model.addCons(pyscipopt.quicksum(self.x) <= int(MOST))
        return {"result": pyscipopt.SCIP_RESULT.CONSADDED}

    def conslock(self, _constraint, kind, positive, negative):
        for x in self.x:
            self.model.addVarLocksType(self.model.getTransformedVar(x), kind, negative, positive)


@pytest.mark.parametrize("preset", registry.entry("scip").space.presets)
def test_scip_stays_right_with_lazy_constraints(file, preset):
    model, lazy = scip_model(file), Lazy()
    lazy.x = model.getVars()
    model.includeConshdlr(lazy, "lazy", "", enfopriority=-1, chckpriority=-1)
    model.addPyCons(model.createCons(lazy, "few items"))
    settings = registry.entry("scip").space.settings(registry.entry("scip").space.presets[preset])
    assert policy_for("scip").model_copy(update={"settings": settings}).apply(model, cuts=True)
    assert model.getNConss() > PROBLEM.rows + 1
    model.optimize()
    assert model.getObjVal() == pytest.approx(LAZY_OPTIMUM)


def test_gurobi_stays_right_with_lazy_constraints(file, gurobi_env):
    model = gurobipy.read(str(file), gurobi_env)
    model.Params.LazyConstraints, model.Params.MIPGap = 1, 0
    x = model.getVars()

    def lazy(model, where):
        if where == gurobipy.GRB.Callback.MIPSOL and sum(model.cbGetSolution(x)) > MOST + 0.5:
            model.cbLazy(gurobipy.quicksum(x) <= MOST)

    assert policy_for("gurobi").apply(model, cuts=True)
    model.optimize(lazy)
    assert model.NumConstrs > PROBLEM.rows
    assert model.ObjVal == pytest.approx(LAZY_OPTIMUM)


def export(tmp_path, file, solver):
    (policy := policy_for(solver)).save(tmp_path / "p")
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
