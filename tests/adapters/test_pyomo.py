import subprocess
import sys
from datetime import datetime, timedelta

import pyomo.environ as pyo
import pytest
from pyomo.gdp import Disjunction

import mipguide
from mipguide.adapters import adapted
from mipguide.solvers.files import read_problem


def shop():
    """By hand: 2 boxes for New York and 1 for Oslo, with 1.5 of bulk, give 10 + 3 + 3 + 8 + 100."""
    m = pyo.ConcreteModel("shop")
    m.boxes = pyo.Var(["New York", "Oslo"], [1], domain=pyo.NonNegativeIntegers, bounds=(0, 2))
    m.part = pyo.Block()
    m.part.bulk = pyo.Var(bounds=(None, 1.5))
    m.fixed, m.unused = pyo.Var(domain=pyo.Integers), pyo.Var(initialize=7)
    m.fixed.fix(2)
    m.price = pyo.Param(initialize=5, mutable=True)
    m.room = pyo.Constraint(expr=(3, m.boxes["New York", 1] + m.boxes["Oslo", 1] + m.fixed, 5.5))
    m.off = pyo.Constraint(expr=m.part.bulk <= 0)
    m.off.deactivate()
    gain = m.price * m.boxes["New York", 1] + 3 * m.boxes["Oslo", 1] + m.fixed * m.part.bulk
    m.gain = pyo.Objective(expr=gain + 4 * m.fixed + 100, sense=pyo.maximize)
    return m


@pytest.mark.parametrize("solver", ["scip", "highs"])
def test_the_model_gets_its_values_and_its_file_the_same_names(tmp_path, solver):
    result = mipguide.solve(m := shop(), solver=solver, record=tmp_path)
    assert result.objective == pyo.value(m.gain) == 124
    assert result.values == {"boxes[New_York,1]": 2, "boxes[Oslo,1]": 1, "part.bulk": 1.5}
    assert (m.fixed.value, m.fixed.fixed, m.unused.value) == (2, True, 7)
    [instance] = tmp_path.glob("*.mps.gz")
    again = mipguide.solve(instance, start=next(tmp_path.glob("*.sol")))
    assert (again.objective, again.values) == (124, result.values)
    mipguide.solve(m, record=tmp_path)
    assert len(list(tmp_path.iterdir())) == 2
    assert read_problem(instance).row_names == ("room",)


def test_values_on_the_model_are_a_start():
    m = shop()
    m.boxes["New York", 1], m.boxes["Oslo", 1], m.part.bulk = 0, 1, 0
    assert mipguide.solve(m).incumbents[0][1] == 111


def test_as_a_pyomo_solver():
    solver = pyo.SolverFactory("mipguide", solver="highs")
    solver.options["mip_rel_gap"] = 0
    results = solver.solve(m := shop(), tee=True, timelimit=10)
    pyo.assert_optimal_termination(results)
    assert results.problem.lower_bound == pyo.value(m.gain) == 124
    assert solver.available() and results.solver.name == "mipguide (highs)"

    results = solver.solve(m := shop(), load_solutions=False)
    assert m.part.bulk.value is None
    m.solutions.load_from(results)
    assert pyo.value(m.gain) == 124

    m.never = pyo.Constraint(expr=m.fixed >= 3)
    assert solver.solve(m).solver.termination_condition == pyo.TerminationCondition.infeasible
    with pytest.raises(mipguide.InputError, match="did you mean 'threads'"):
        solver.solve(m, options={"thread": 2})


@pytest.mark.parametrize("order", ["mipguide, pyomo.environ", "pyomo.environ, mipguide"])
def test_it_is_registered_whichever_is_imported_first(order):
    script = f"import {order}; print(pyomo.environ.SolverFactory('mipguide').available())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"


def test_a_piecewise_function_goes_by_sos():
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(bounds=(0, 3)), pyo.Var()
    points = {"pw_pts": [0, 1, 2, 3], "f_rule": [0, 5, 1, 6]}
    m.curve = pyo.Piecewise(m.y, m.x, pw_constr_type="EQ", pw_repn="SOS2", **points)
    m.at, m.low = pyo.Constraint(expr=m.x == 1.5), pyo.Objective(expr=m.y)
    assert mipguide.solve(m).objective == pytest.approx(3)


def test_dated_indices_give_the_same_names_each_day():
    def names(day):
        m = pyo.ConcreteModel()
        m.on = pyo.Var(["a"], [datetime(2030, 1, day) + timedelta(hours=h) for h in range(2)])
        m.cost = pyo.Objective(expr=sum(m.on.values()))
        return adapted(m).problem.names

    assert names(1) == names(2) == ("on[a,0]", "on[a,1]")


@pytest.mark.parametrize(
    ("component", "message"),
    [
        (lambda m: pyo.Constraint(expr=m.part.bulk**2 <= 1), "extra is not linear"),
        (lambda m: pyo.Constraint(expr=float("nan") * m.part.bulk <= 1), "'part.bulk' is NaN"),
        (lambda m: pyo.Objective(expr=m.unused), "2 active objectives"),
        (lambda m: Disjunction(expr=[[m.unused <= 0], [m.unused >= 1]]), "an active Disjunct"),
    ],
)
def test_what_cannot_be_carried_is_named(component, message):
    m = shop()
    m.extra = component(m)
    with pytest.raises(mipguide.InputError, match=message):
        mipguide.solve(m)


def test_the_wrong_call_names_the_right_one():
    with pytest.raises(mipguide.InputError, match=r"call mipguide.solve\(model, policy\)"):
        mipguide.Policy(solver="scip", solver_version="1").apply(shop())
    with pytest.raises(mipguide.InputError, match=r"call policy.apply\(model\)"):
        mipguide.solve(object())
    with pytest.raises(mipguide.InputError, match="create_instance"):
        mipguide.solve(pyo.AbstractModel())
