"""Unit commitment in Pyomo: record some days, fit a policy, and solve the next day with it."""

import pyomo.environ as pyo

import mipguide
from fleet import HOURS, RESERVE, UNITS, demand


def commitment(day: int) -> pyo.ConcreteModel:
    load = demand(day)
    m = pyo.ConcreteModel("commitment")
    m.on = pyo.Var(list(UNITS), HOURS, domain=pyo.Binary)
    m.start = pyo.Var(list(UNITS), HOURS, domain=pyo.Binary)
    m.output = pyo.Var(list(UNITS), HOURS, domain=pyo.NonNegativeReals)
    m.rules = pyo.ConstraintList()
    for t in HOURS:
        m.rules.add(sum(m.output[g, t] for g in UNITS) == load[t])
        m.rules.add(sum(UNITS[g].most * m.on[g, t] for g in UNITS) >= RESERVE * load[t])
        for g, unit in UNITS.items():
            m.rules.add(m.output[g, t] >= unit.least * m.on[g, t])
            m.rules.add(m.output[g, t] <= unit.most * m.on[g, t])
            m.rules.add(m.start[g, t] >= m.on[g, t] - (m.on[g, t - 1] if t else 0))
            m.rules.add(sum(m.start[g, s] for s in HOURS[: t + 1][-unit.hours_on :]) <= m.on[g, t])
    m.cost = pyo.Objective(
        expr=sum(
            unit.fuel_cost * m.output[g, t]
            + unit.running_cost * m.on[g, t]
            + unit.start_cost * m.start[g, t]
            for g, unit in UNITS.items()
            for t in HOURS
        )
    )
    return m


if __name__ == "__main__":
    for day in range(20):
        mipguide.solve(commitment(day), solver="highs", gap="0.1%", record="past")
    mipguide.fit("past", "day.policy", gap="0.1%", budget="1m")

    today = commitment(20)
    results = pyo.SolverFactory("mipguide", policy="day.policy").solve(today)
    print(results.solver.termination_condition, pyo.value(today.cost))
