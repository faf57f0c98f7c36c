"""SOS sets, indicators and semi-continuous variables, against enumeration and other programs."""

import itertools
from dataclasses import replace

import gurobipy
import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

import mipguide
from helpers import make_problem
from mipguide.guidance import Guidance, Start
from mipguide.instances.folder import list_files
from mipguide.learning.case import Case
from mipguide.solvers import checking, registry, solve
from mipguide.solvers.files import read_problem, write_problem
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions
from small_policy import policy_for, scip_model

KINDS = {
    "sos": {"sets": [(1, [(3, 1), (4, 2), (0, 3)]), (2, [(7, 9), (4, 1), (5, 2), (6, 3)])]},
    "indicators": {"switches": {2: (0, 1), 3: (1, 0)}},
    "semi": {"semi": [2, 4, 5, 6, 7]},
    "wide_semi": {"semi": [3, 6]},
}
CASES = [(solver, kind) for kind in KINDS for solver in registry.names(kind)]


def stated(seed, kind):
    """Two binaries, an integer, and five continuous variables."""
    rng = np.random.default_rng(seed)
    lower, upper = np.array([0, 0, 0, -2, 0, 0, 0, 0.0]), np.array([1, 1, 5, 4, 4, 4, 4, 4.0])
    if kind == "semi":
        lower[[2, 4, 5, 6, 7]] = 4, 3.5, 3.5, 3.9, 3.9
    if kind == "wide_semi":
        lower[[3, 6]], upper[[3, 6]] = (-4, 1.5), (-1, np.inf)
    problem = make_problem(
        rng.uniform(-1, 5, 8).round(2),
        rng.uniform(0.5, 3, (4, 8)).round(2),
        row_lower=[-np.inf, -np.inf, -np.inf, 1],
        row_upper=[20, 24, 9, 8 if kind == "indicators" else 30],
        lower=lower,
        upper=upper,
        integer=np.arange(8) < 3,
        maximise=True,
        row_names=("a", "b", "c", "d"),
    )
    return problem, StatedDisjunctions(**KINDS[kind])


def enumerated(problem, own):
    """The best over every way to decide the disjunctions. A case limits columns, or frees a row."""
    choices = [[{j: (0, 0)}, {}] for j in own.semi]
    for order, members in own.sets:
        columns = [j for j, _ in sorted(members, key=lambda member: member[1])]
        starts = range(len(columns) - order + 1)
        choices.append([dict.fromkeys(columns[:i] + columns[i + order :], (0, 0)) for i in starts])
    for row, (switch, value) in own.switches.items():
        choices.append([{switch: (value, value)}, {switch: (1 - value,) * 2, "free": row}])
    values = []
    for cases in itertools.product(*choices):
        lower, upper, rows = problem.lower.copy(), problem.upper.copy(), np.ones(problem.rows, bool)
        for key, limits in itertools.chain(*map(dict.items, cases)):
            if key == "free":
                rows[limits] = False
            else:
                lower[key], upper[key] = limits
        linear = LinearConstraint(
            problem.matrix[rows], problem.row_lower[rows], problem.row_upper[rows]
        )
        options = {"integrality": problem.integer, "options": {"mip_rel_gap": 0}}
        found = milp(-problem.cost, bounds=Bounds(lower, upper), constraints=linear, **options)
        values += [-found.fun] if found.success else []
    return max(values)


@pytest.mark.parametrize(("solver", "kind"), CASES)
def test_each_solver_reaches_the_enumerated_optimum_with_and_without_guidance(solver, kind):
    differs = False
    for seed in range(5):
        linear, own = stated(seed, kind)
        problem, best = own.added_to(linear), enumerated(linear, own)
        relaxed = solve(replace(problem, disjunctions=type(problem.disjunctions)()))
        differs |= relaxed.objective > best + 1e-3
        guided = policy_for(solver).guidance(Case(problem)) | Guidance(
            start=Start(problem.names, relaxed.solution[None], 2),
            own_start=dict(zip(problem.names, relaxed.solution, strict=True)),
            dive=True,
        )
        for guidance in (Guidance(), guided):
            run = solve(problem, guidance, solver=solver)
            assert (run.status, run.objective) == ("optimal", pytest.approx(best, abs=1e-4))
        assert bool(checking.breach(problem, relaxed.solution)) >= (relaxed.objective > best + 1e-3)
    assert differs


@pytest.mark.parametrize("extension", ["mps", "lp"])
@pytest.mark.parametrize("kind", KINDS)
def test_files_carry_them_to_and_from_other_programs(tmp_path, kind, extension):
    linear, own = stated(0, kind)
    best = pytest.approx(enumerated(linear, own), abs=1e-4)
    write_problem(own.added_to(linear), ours := tmp_path / f"ours.{extension}")
    assert mipguide.solve(ours).objective == best
    if kind == "wide_semi":  # which the others' readers take in different ways
        return
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.read(str(ours), env) as model:
        model.write(str(tmp_path / f"gurobi.{extension}"))
        model.optimize()
        assert model.ObjVal == best
    assert mipguide.solve(tmp_path / f"gurobi.{extension}").objective == best
    model = scip_model(tmp_path / f"gurobi.{extension}")
    model.writeProblem(str(tmp_path / f"scip.{extension}"), verbose=False)
    (model := scip_model(tmp_path / f"scip.{extension}")).optimize()
    assert kind == "semi" or model.getObjVal() == best  # SCIP's writer leaves semi-continuity out
    ours = mipguide.solve(tmp_path / f"scip.{extension}")
    assert ours.objective == pytest.approx(model.getObjVal(), abs=1e-4)


def test_a_solver_that_cannot_take_them_says_so_and_a_policy_gives_way(tmp_path):
    linear, own = stated(0, "sos")
    write_problem(own.added_to(linear), path := tmp_path / "a.mps")
    for solver in ("highs", "cbc"):
        with pytest.raises(mipguide.InputError, match="cannot take SOS constraints; use gurobi or"):
            mipguide.solve(path, solver=solver)
    result = mipguide.solve(path, policy_for("highs"))
    assert (result.solver, result.reason) == ("scip", "HiGHS cannot take SOS constraints")
    assert result.objective == pytest.approx(enumerated(linear, own))


def test_they_are_part_of_a_problems_identity(tmp_path):
    linear, own = stated(0, "sos")
    for index, problem in enumerate([linear, own.added_to(linear)]):
        write_problem(problem, tmp_path / f"{index}.mps")
    assert read_problem(tmp_path / "0.mps").digest != read_problem(tmp_path / "1.mps").digest
    assert {file.features for file in list_files(tmp_path)} == {(), ("sos",)}


def test_a_fit_leaves_out_the_solver_that_cannot_take_them(tmp_path):
    for seed in range(12):
        linear, own = stated(seed, "indicators")
        write_problem(own.added_to(linear), tmp_path / "past" / f"{seed}.lp")
    with pytest.raises(mipguide.InputError, match="HiGHS cannot take indicator constraints"):
        mipguide.fit(tmp_path / "past", tmp_path / "p", solver="highs")
    assert mipguide.fit(tmp_path / "past", tmp_path / "p", budget="10s", cores=1).solver == "scip"
