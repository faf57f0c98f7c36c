"""Unit commitment in PuLP: record some days, fit a policy, and solve the next day with it."""

import pulp

import mipguide
from fleet import HOURS, RESERVE, UNITS, demand


def commitment(day: int) -> pulp.LpProblem:
    load = demand(day)
    m = pulp.LpProblem("commitment", pulp.LpMinimize)
    keys = [(g, t) for g in UNITS for t in HOURS]
    on = {(g, t): m.add_variable(f"on_{g}_{t}", cat=pulp.LpBinary) for g, t in keys}
    start = {(g, t): m.add_variable(f"start_{g}_{t}", cat=pulp.LpBinary) for g, t in keys}
    output = {(g, t): m.add_variable(f"output_{g}_{t}", lowBound=0) for g, t in keys}
    for t in HOURS:
        m += pulp.lpSum(output[g, t] for g in UNITS) == load[t]
        m += pulp.lpSum(UNITS[g].most * on[g, t] for g in UNITS) >= RESERVE * load[t]
        for g, unit in UNITS.items():
            m += output[g, t] >= unit.least * on[g, t]
            m += output[g, t] <= unit.most * on[g, t]
            m += start[g, t] >= on[g, t] - on.get((g, t - 1), 0)
            m += pulp.lpSum(start[g, s] for s in HOURS[: t + 1][-unit.hours_on :]) <= on[g, t]
    m += pulp.lpSum(
        unit.fuel_cost * output[g, t] + unit.running_cost * on[g, t] + unit.start_cost * start[g, t]
        for g, unit in UNITS.items()
        for t in HOURS
    )
    return m


if __name__ == "__main__":
    for day in range(20):
        mipguide.solve(commitment(day), solver="highs", gap="0.1%", record="past")
    mipguide.fit("past", "day.policy", gap="0.1%", budget="1m")

    today = commitment(20)
    today.solve(solver := mipguide.PulpSolver("day.policy"))
    print(solver.result.status, pulp.value(today.objective))
