import linopy
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import mipguide
from mipguide.adapters import adapted


def shop(day=1, scaling=1):
    """By hand: each hour has room for 3 boxes, and Oslo is closed in the second: 13 + 10 + 3."""
    m = linopy.Model()
    hours = pd.date_range(f"2030-01-0{day}", periods=2, freq="h", name="hour")
    coords = [pd.Index(["New York", "Oslo"], name="city"), hours]
    is_open = xr.DataArray([[True, True], [True, False]], coords)
    boxes = m.add_variables(0, 2, coords, name="boxes", integer=True, mask=is_open)
    bulk = m.add_variables(upper=1.5, name="bulk", scaling=scaling)
    m.add_constraints(boxes.sum("city") <= 3.5, scaling=scaling)
    m.add_constraints(bulk + boxes.sum() <= np.inf)
    prices = xr.DataArray([5, 3], coords[:1])
    m.add_objective((boxes * prices).sum() + 2 * bulk, sense="max", scaling=scaling)
    return m


@pytest.mark.parametrize(("solver", "scaling"), [("scip", 1), ("highs", 8)])
def test_the_model_gets_its_solution_and_its_file_the_same_names(tmp_path, solver, scaling):
    result = mipguide.solve(m := shop(scaling=scaling), solver=solver, record=tmp_path)
    assert (m.status, m.termination_condition, m.objective.value) == ("ok", "optimal", 26)
    np.testing.assert_equal(m.solution.boxes.values, [[2, 2], [1, np.nan]])
    assert m.solution.bulk == 1.5
    assert list(result.values) == [
        "boxes[New_York,0]",
        "boxes[New_York,1]",
        "boxes[Oslo,0]",
        "bulk",
    ]
    assert adapted(shop(day=2)).problem.names == tuple(result.values)
    assert adapted(m).start == result.values
    assert mipguide.solve(next(tmp_path.glob("*.mps.gz"))).values == result.values


def test_an_infeasible_model_keeps_no_old_solution():
    mipguide.solve(m := shop())
    m.add_constraints(m.variables["bulk"] >= 2)
    mipguide.solve(m)
    assert (m.status, m.termination_condition) == ("warning", "infeasible")
    assert "solution" not in m.variables["bulk"].data


def test_disjunctions_are_carried():
    m = shop()
    m.add_sos_constraints(m.variables["boxes"], 1, "city")
    assert mipguide.solve(m).objective == 23
    on = m.add_variables(binary=True, name="on")
    m.add_constraints(on >= 1)
    m.add_indicator_constraints(on, 1, m.variables["bulk"] <= 1)
    assert mipguide.solve(m).objective == 22
    lot = m.add_variables(4, 9, name="lot", semi_continuous=True)
    m.add_constraints(m.variables["bulk"] - lot <= 0)
    m.add_constraints(lot <= 3)
    assert mipguide.solve(m).objective == 20


def test_a_quadratic_objective_is_refused():
    m = shop()
    m.add_objective(m.variables["bulk"] * m.variables["bulk"], overwrite=True)
    with pytest.raises(mipguide.InputError, match="not linear"):
        mipguide.solve(m)
