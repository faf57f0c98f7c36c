"""A policy on a model that the user has built."""

import dataclasses

import gurobipy
import numpy as np
import pyscipopt
import pytest

from helpers import brute_force, feasible_points, make_problem
from mipguide import InputError, Policy
from mipguide.goal import Goal
from mipguide.learning.case import Case
from mipguide.policy.parts.dive import Dive
from mipguide.policy.parts.priorities import Priorities
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry
from small_policy import PROBLEM, highs_model, policy_for, scip_model


def first_branching(model):
    found = []

    def record(model, _):
        found.append(model.getChildren()[0].getParentBranchings()[0][0].name.removeprefix("t_"))

    model.attachEventHandlerCallback(record, [pyscipopt.SCIP_EVENTTYPE.NODEBRANCHED])
    model.optimize()
    assert model.getObjVal() == pytest.approx(brute_force(PROBLEM))
    return found[0]


def test_scip_keeps_the_users_parameters_and_priorities(file):
    policy = policy_for("scip").with_parts(Priorities())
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
    assert policy_for("scip").with_parts(Settings(parameters=settings)).apply(model, cuts=True)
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


def test_highs_keeps_the_users_options_and_gap(file):
    model = highs_model(file)
    model.setOptionValue("mip_pscost_minreliable", 5)
    model.setOptionValue("mip_rel_gap", 0.0)
    policy = policy_for("highs").model_copy(update={"goal": Goal(0.5)})
    assert policy.apply(model, cuts=True)
    names = "mip_pscost_minreliable", "mip_rel_gap", "mip_allow_restart"
    assert [model.getOptionValue(name)[1] for name in names] == [5, 0, False]
    assert model.getNumRow() > PROBLEM.rows
    model.run()
    assert model.getObjectiveValue() == pytest.approx(brute_force(PROBLEM))


def test_another_solvers_model_is_left_alone(file):
    model = scip_model(file)
    applied = policy_for("highs").apply(model, cuts=True)
    assert not applied and "fit --solver scip" in applied.reason
    assert (model.getParams(), model.getNConss()) == (scip_model(file).getParams(), PROBLEM.rows)
    with pytest.raises(InputError, match="is not a model of a solver"):
        policy_for("scip").apply("today.mps")


def test_negated_variables_are_read_as_what_they_stand_for(tmp_path):
    rng = np.random.default_rng(0)
    weights, values = rng.integers(1, 30, (4, 12)), rng.integers(10, 30, 12)
    lines = ["min: " + " ".join(f"-{v} x{j + 1}" for j, v in enumerate(values)) + " ;"]
    for row in weights:  # what is left out must weigh at least half
        lines.append(
            " ".join(f"+{w} ~x{j + 1}" for j, w in enumerate(row)) + f" >= {row.sum() // 2} ;"
        )
    (tmp_path / "a.opb").write_text("\n".join(["* #variable= 12 #constraint= 4", *lines, ""]))
    same = make_problem(-values, weights, row_upper=weights.sum(axis=1) - weights.sum(axis=1) // 2)
    model = scip_model(tmp_path / "a.opb")
    assert policy_for("scip").apply(model, cuts=True)
    assert model.getNConss() > 4
    model.optimize()
    assert model.getObjVal() == pytest.approx(brute_force(same))


def test_gurobis_scenarios_get_no_cuts(file, gurobi_env):
    model = gurobipy.read(str(file), gurobi_env)
    model.Params.MIPGap, model.NumScenarios, model.Params.ScenarioNumber = 0, 2, 1
    for row in model.getConstrs():
        row.ScenNRHS = 1.5 * row.RHS
    applied = policy_for("gurobi").apply(model, cuts=True)
    assert applied and "scenarios" in applied.reason
    model.optimize()
    looser = dataclasses.replace(PROBLEM, row_upper=1.5 * PROBLEM.row_upper)
    assert model.ScenNObjVal == pytest.approx(brute_force(looser))


def test_a_dive_gives_a_start_unless_the_user_has_one(file, gurobi_env):
    def applied(solver, model):
        assert Policy(solver=solver, solver_version="1").with_parts(Dive()).apply(model)
        return model

    scip = applied("scip", scip_model(file))
    gurobi = applied("gurobi", gurobipy.read(str(file), gurobi_env))
    gurobi.update()
    starts = [
        applied("highs", highs_model(file)).getSolution().col_value,
        gurobi.getAttr("Start"),
        [scip.getSols()[0][x] for x in sorted(scip.getVars(), key=lambda x: int(x.name[1:]))],
    ]
    assert all(sum(x) > 0 and PROBLEM.violation(np.array(x)) < 1e-9 for x in starts)

    highs, gurobi = highs_model(file), gurobipy.read(str(file), gurobi_env)
    highs.setSolution(13, np.arange(13, dtype=np.int32), np.zeros(13))
    gurobi.setAttr("Start", gurobi.getVars(), [0] * 13)
    assert not any(applied("highs", highs).getSolution().col_value)
    applied("gurobi", gurobi).update()
    assert not any(gurobi.getAttr("Start"))
