"""Unit commitment in linopy: record some days, fit a policy, and solve the next day with it."""

import linopy
import pandas as pd

import mipguide
from fleet import HOURS, RESERVE, UNITS, demand


def commitment(day: int) -> linopy.Model:
    units = pd.DataFrame(
        UNITS.values(), pd.Index(list(UNITS), name="unit", dtype=object)
    ).to_xarray()
    midnight = pd.Timestamp("2030-01-01") + pd.Timedelta(days=day)
    hours = pd.date_range(midnight, periods=len(HOURS), freq="h", name="hour")
    load = pd.Series(demand(day), hours)
    m = linopy.Model()
    coords = [units.indexes["unit"], hours]
    on = m.add_variables(coords=coords, binary=True, name="on")
    start = m.add_variables(coords=coords, binary=True, name="start")
    output = m.add_variables(lower=0, coords=coords, name="output")
    m.add_constraints(output.sum("unit") == load)
    m.add_constraints((on * units.most).sum("unit") >= RESERVE * load)
    m.add_constraints(output >= on * units.least)
    m.add_constraints(output <= on * units.most)
    m.add_constraints(start >= on - on.shift(hour=1).fillna(0))
    for name, unit in UNITS.items():
        recent = start.sel(unit=name).rolling(hour=unit.hours_on, min_periods=1).sum()
        m.add_constraints(recent <= on.sel(unit=name))
    m.add_objective(output * units.fuel_cost + on * units.running_cost + start * units.start_cost)
    return m


if __name__ == "__main__":
    for day in range(20):
        mipguide.solve(commitment(day), solver="highs", gap="0.1%", record="past")
    mipguide.fit("past", "day.policy", gap="0.1%", budget="1m")

    today = commitment(20)
    mipguide.solve(today, "day.policy")
    print(today.termination_condition, today.objective.value)
