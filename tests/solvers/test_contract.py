"""What every solver must do."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from helpers import SHARED, brute_force, knapsacks, make_problem, shared_table
from mipguide.errors import SolverError
from mipguide.guidance import Cuts, Guidance
from mipguide.instances import GENERATORS
from mipguide.learning.case import Case
from mipguide.learning.cuts.pool import generate
from mipguide.learning.cuts.selection import top
from mipguide.solvers import Limits, registry, solve
from mipguide.solvers.files import read_problem
from mipguide.solvers.relaxation import Relaxation, root_fractionality

every_solver = pytest.mark.parametrize("solver", registry.names())
FAST = [row for row in shared_table("instances/index.csv") if float(row["scip_seconds"] or 9) < 0.5]


@every_solver
@pytest.mark.parametrize("row", FAST, ids=lambda row: row["file"])
def test_reaches_the_published_optimum(solver, row):
    problem = read_problem(SHARED / "instances" / row["file"])
    if solver == "gurobi" and max(problem.rows, problem.columns) > 2000:
        pytest.skip("beyond the bundled licence")
    run = solve(problem, solver=solver, seed=1)
    assert run.status == "optimal"
    assert run.objective == pytest.approx(float(row["optimum"]), rel=1e-6, abs=1e-6)
    assert run.bound == pytest.approx(run.objective, rel=1e-4, abs=1e-4)
    activity = problem.matrix @ run.solution
    slack = 1e-5 * np.maximum(1, np.abs(activity))
    assert (problem.row_lower - slack <= activity).all()
    assert (activity <= problem.row_upper + slack).all()


@every_solver
@given(seed=st.integers(0, 10_000), maximise=st.booleans())
def test_agrees_with_brute_force_on_ranges_offsets_and_negative_integers(solver, seed, maximise):
    rng = np.random.default_rng(seed)
    low = rng.integers(-6, 6, 3)
    problem = make_problem(
        rng.integers(-9, 9, 4),
        rng.integers(-4, 5, (3, 4)),
        row_lower=low,
        row_upper=low + rng.integers(0, 4, 3),
        lower=-2,
        upper=3,
        maximise=maximise,
        offset=-7.25,
    )
    run, expected = solve(problem, solver=solver, seed=seed), brute_force(problem)
    assert run.status == ("infeasible" if expected is None else "optimal")
    assert run.objective == pytest.approx(expected, abs=1e-6)


@every_solver
@pytest.mark.parametrize(
    ("problem", "status", "objective"),
    [
        (make_problem([1, 1], [2, 2], 1, 1), "infeasible", None),
        (make_problem([1, 1], [1, 1], 0, lower=[0, 2], upper=1), "infeasible", None),
        (make_problem([-1, 0], [1, -1], 0, 0, upper=np.inf), "unbounded", None),
        (make_problem([1, 0], [2, 1], -5, lower=[-np.inf, 0], upper=[np.inf, 0]), "optimal", -2),
        (make_problem([1, 2], [2, 2], 3, integer=False), "optimal", 2),
        (make_problem([-1, 2], []), "optimal", -1),
    ],
    ids=["infeasible", "crossed bounds", "unbounded", "free integer", "pure LP", "no rows"],
)
def test_statuses(solver, problem, status, objective):
    run = solve(problem, solver=solver)
    assert (run.status, run.objective) == (status, pytest.approx(objective))


@every_solver
def test_time_limit_leaves_a_valid_bound(solver):
    problem = knapsacks(0, columns=120, rows=20)
    run = solve(problem, limits=Limits(0.3), solver=solver)
    assert run.status == "time_limit"
    assert run.objective is None or run.objective < run.bound


@every_solver
def test_a_seed_repeats_its_path_and_others_take_another(solver):
    problem = knapsacks(1, columns=22)
    nodes = [solve(problem, seed=seed, solver=solver).nodes for seed in (1, 1, 2, 3, 4)]
    assert nodes[0] == nodes[1]
    assert len(set(nodes)) > 1


def fractional_columns(problem):
    return np.flatnonzero(root_fractionality(problem, Relaxation(problem).root())).tolist()


def test_scip_branches_first_on_the_prioritised_variable():
    problem = knapsacks(2, columns=24, rows=8)
    for column in fractional_columns(problem)[:3]:
        with registry.entry("scip").solver(problem, Limits(), 0) as scip:
            scip.model.setParams({"separating/maxroundsroot": 0, "limits/nodes": 2})
            scip.prioritise({problem.names[column]: 1})
            branching = scip.record_branching()
            scip.optimise()
        assert branching[0] == (column, 0)


def test_gurobi_branches_first_on_the_prioritised_variable():
    from gurobipy import GRB

    problem = knapsacks(2, columns=24, rows=8)

    def always_integral_below_the_root(priorities):
        points = []

        def record(model, where):
            if (
                where == GRB.Callback.MIPNODE
                and model.cbGet(GRB.Callback.MIPNODE_STATUS) == GRB.OPTIMAL
                and model.cbGet(GRB.Callback.MIPNODE_NODCNT) > 0
            ):
                points.append(model.cbGetNodeRel(gurobi.x))

        with registry.entry("gurobi").solver(problem, Limits(), 0) as gurobi:
            for name, value in {"Cuts": 0, "Presolve": 0, "NodeLimit": 300}.items():
                gurobi.model.setParam(name, value)
            gurobi.prioritise(priorities)
            gurobi.model.optimize(record)
        # The root's own point is reported again when the search starts.
        below = [x for x in points if not np.allclose(x, Relaxation(problem).root().x)]
        return set(np.flatnonzero(problem.fractionality(np.array(below)).max(axis=0) < 1e-6))

    columns = set(fractional_columns(problem)) - always_integral_below_the_root({})
    assert len(columns) >= 3
    for column in columns:
        assert column in always_integral_below_the_root({problem.names[column]: 1})


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
def test_priorities_keep_the_optimum(solver):
    problem = knapsacks(3, columns=14)
    run = solve(problem, Guidance.from_tiers([["v3"], ["v1", "v9"]]), solver=solver)
    assert run.objective == pytest.approx(brute_force(problem))


@pytest.mark.parametrize("solver", ["gurobi", "cbc"])
def test_cuts_reach_the_solver_by_name(solver):
    # Not a valid cut, so that its effect shows: c <= 0, with the names in another order.
    problem = make_problem([1, 2, 4], [1, 1, 1], row_upper=2, maximise=True, names=tuple("abc"))
    cuts = Cuts(csr_array([[1.0, 0, 0]]), np.zeros(1), tuple("cab"))
    assert solve(problem, Guidance(cuts=cuts), solver=solver).objective == pytest.approx(3)


def test_removable_cuts_do_not_mislead_scips_presolve():
    # With linear dual presolving on, SCIP 10.0.2 calls 8336 optimal here.
    problem = GENERATORS["knapsack"](items=24, rows=10).generate([0, 5, 11])
    case = Case(problem, 102)
    cuts = top(case.pool.cuts, case.rng.random(len(case.pool)), 0.3)
    optimum = solve(problem, solver="gurobi").objective
    assert solve(problem, Guidance(cuts=cuts), seed=102).objective == pytest.approx(optimum)


def test_removable_cuts_reach_scip_by_name_and_shrink_its_tree():
    problem = GENERATORS["lotsizing"](items=3, periods=10).generate(0)
    pool = generate(problem).cuts
    backwards = Cuts(pool.matrix[:, ::-1], pool.upper, pool.names[::-1])
    off = {"separating/maxroundsroot": 0, "separating/maxrounds": 0}
    bare, cut = (solve(problem, Guidance({}, cuts, off)) for cuts in (Cuts(), backwards))
    assert cut.objective == pytest.approx(bare.objective)
    assert cut.nodes < bare.nodes / 2


@pytest.mark.parametrize("solver", ["scip", "gurobi"])
def test_skipping_root_separation_changes_the_path_but_not_the_optimum(solver):
    problem = GENERATORS["lotsizing"](items=3, periods=10).generate(0)
    space = registry.entry(solver).space
    default, bare = (
        solve(problem, Guidance(settings=space.settings(choices)), solver=solver)
        for choices in ({}, space.no_root_cuts)
    )
    assert bare.objective == pytest.approx(default.objective)
    assert bare.nodes > default.nodes


def test_guidance_that_cannot_be_taken_is_refused():
    with pytest.raises(SolverError, match="CBC cannot take branching priorities"):
        solve(knapsacks(0), Guidance({"v1": 1}), solver="cbc")
    with pytest.raises(SolverError, match="not a search setting of cbc"):
        solve(knapsacks(0), Guidance(settings={"separating/maxroundsroot": 0}), solver="cbc")
    with pytest.raises(SolverError, match="'nobody'"):
        solve(knapsacks(0), Guidance({"nobody": 1}))


def test_a_solution_that_breaks_a_row_is_an_error(monkeypatch):
    monkeypatch.setattr(registry.entry("scip").solver, "solution", lambda self: np.ones(9))
    run = solve(knapsacks(0))
    assert (run.status, run.objective) == ("error", None)


@pytest.mark.skipif("GRB_LICENSE_FILE" in os.environ, reason="needs the bundled licence")
def test_a_gurobi_licence_that_is_too_small_is_named():
    with pytest.raises(SolverError, match="licence that is too small"):
        solve(GENERATORS["gisp"](nodes=150).generate(0), limits=Limits(1), solver="gurobi")


@pytest.mark.parametrize(
    ("preamble", "message"),
    [
        ("import os; os.environ['GRB_LICENSE_FILE'] = 'absent.lic'", "no valid licence"),
        ("import sys; sys.modules['gurobipy'] = None", "pip install gurobipy"),
    ],
)
def test_a_missing_gurobi_is_named(tmp_path, preamble, message):
    (tmp_path / "a.lp").write_text("min\n x\nst\n x >= 1\nend\n")
    script = f"{preamble}\nfrom mipguide.cli import main\nraise SystemExit(main())"
    command = [sys.executable, "-c", script, "solve", "a.lp", "--solver", "gurobi"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert message in result.stderr
