"""These pass on PuLP 3 and on PuLP 4, which needs Python 3.12."""

import pulp
import pytest

import mipguide
from mipguide.adapters.pulp import HAS_STATS


def shop():
    """By hand: 2 and 1 boxes, 1.5 of bulk and the fixed 2 give 10 + 3 + 3 + 8 + 100."""
    m = pulp.LpProblem("shop", pulp.LpMaximize)
    a, b = (m.add_variable(name, 0, 2, pulp.LpInteger) for name in ("New York", "Oslo"))
    bulk, fixed = m.add_variable("bulk", None, 1.5), m.add_variable("fixed", 2, 2)
    m += 5 * a + 3 * b + 2 * bulk + 4 * fixed + 100
    m += a + b + fixed <= 5.5, "room"
    return m, a, b, bulk


def status(returned):
    return returned.status if HAS_STATS else returned


@pytest.mark.parametrize("solver", ["scip", "highs"])
def test_the_problem_gets_its_values_and_its_file_the_same_names(tmp_path, solver):
    m, *variables = shop()
    result = mipguide.solve(m, solver=solver, record=tmp_path)
    assert result.objective == pulp.value(m.objective) == 124
    assert [variable.varValue for variable in variables] == [2, 1, 1.5]
    assert m.get_constraint_by_name("room").slack == 0.5
    assert HAS_STATS or pulp.LpStatus[m.status] == "Optimal"
    assert mipguide.solve(next(tmp_path.glob("*.mps.gz"))).values == result.values


def test_as_a_pulp_solver():
    m, a, b, bulk = shop()
    for variable, value in ((a, 0), (b, 1), (bulk, 0)):
        variable.setInitialValue(value)
    solver = mipguide.PulpSolver(timeLimit=10, gapRel=0, threads=1, solver="highs")
    assert status(m.solve(solver)) == 1
    assert pulp.value(m.objective) == 124
    assert solver.result.incumbents[0][1] < 115
    m.solve(mipguide.PulpSolver(mip=False))
    assert pulp.value(m.objective) == pytest.approx(125.5)
    m += a >= 3
    assert status(m.solve(solver)) == -1
    assert a.varValue is None


def test_a_problem_with_no_objective():
    m = pulp.LpProblem()
    m += 2 * (x := m.add_variable("x", cat=pulp.LpInteger)) == 6
    assert (status(m.solve(mipguide.PulpSolver())), x.varValue) == (1, 3)


def test_sos_sets_are_carried():
    m, a, b, _ = shop()
    if HAS_STATS:
        m.add_sos_group(pulp._rustcore.SosKind.Sos1, "one", {a: 1, b: 2})
    else:
        m.sos1["one"] = {a: 1, b: 2}
    assert mipguide.solve(m).objective == 121


def test_a_fit_takes_a_list_of_models_with_their_solutions(tmp_path):
    def solved(day):
        m, a, *_ = shop()
        m += a <= 1 + day / 10
        mipguide.solve(m)
        return m

    folder = tmp_path / ".mipguide/p/results/fit/models"
    with pytest.raises(mipguide.InputError, match="2 distinct instances are too few"):
        mipguide.fit([solved(20), solved(21)], tmp_path / "p")
    policy = mipguide.fit(map(solved, range(12)), tmp_path / "p", budget="10s", cores=1)
    assert len(list(folder.glob("*.sol"))) == len(list(folder.glob("*.gz"))) == 12
    assert mipguide.solve(solved(12), policy).objective == 124
