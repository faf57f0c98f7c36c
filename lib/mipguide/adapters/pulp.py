"""PuLP's problems."""

from typing import Any

import numpy as np
import pulp

from mipguide.adapters.base import Adapter, Rows, interval, problem_of
from mipguide.errors import InputError
from mipguide.problem import Floats
from mipguide.solvers.base import Status
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

MODEL = pulp.LpProblem
HAS_STATS = hasattr(pulp, "LpSolveStats")
"""From PuLP 4 on, a solve returns its status in these, and the problem holds none."""
STATUS: dict[Status, int] = {
    "optimal": 1,
    "infeasible": -1,
    "unbounded": -2,
    "infeasible_or_unbounded": -3,
}
"""The codes that every version has. 0 is "not solved"."""


class Pulp(Adapter):
    """Variables are told apart by their names, which PuLP also requires."""

    def __init__(self, model: pulp.LpProblem, relaxed: bool = False) -> None:
        self.model, self.title = model, model.name
        sets = _sets(model)
        variables = [*model.variables(), *(v for _, members in sets for v in members)]
        self.variables = variables = list({hash(v): v for v in variables}.values())
        names = [variable.name for variable in variables]
        position = {name: column for column, name in enumerate(names)}
        if len(position) < len(names):
            twice = next(name for column, name in enumerate(names) if position[name] != column)
            raise InputError(f"the model has two variables named {twice!r}")
        # Up to PuLP 3.2 they are in a dict.
        listed = model.constraints
        self.constraints = listed() if callable(listed) else list(listed.values())
        objective, rows = model.objective, Rows()
        expressions: list[Any] = [{} if objective is None else objective, *self.constraints]
        for expression in expressions:
            terms = expression.items()
            rows.columns += [position[variable.name] for variable, _ in terms]
            rows.coefficients += [coefficient for _, coefficient in terms]
            rows.end_row()
        matrix = rows.matrix(len(variables))
        self.values = np.array([variable.varValue for variable in variables], float)
        self.problem = problem_of(
            cost=matrix[[0]].toarray()[0],
            offset=0 if objective is None else objective.constant,
            maximise=model.sense == pulp.LpMaximize,
            matrix=matrix[1:],
            sides=[interval(row.getLb(), row.getUb()) for row in self.constraints],
            bounds=[interval(variable.lowBound, variable.upBound) for variable in variables],
            integer=[variable.cat == pulp.LpInteger and not relaxed for variable in variables],
            names=names,
            row_names=[row.name or f"_C{n}" for n, row in enumerate(self.constraints, start=1)],
            disjunctions=StatedDisjunctions(
                [(order, [(position[v.name], w) for v, w in own.items()]) for order, own in sets]
            ),
        )

    def give_back(self, status: Status, objective: float | None, x: Floats | None) -> None:
        """As with PuLP's other solvers, any solution is "optimal"; `sol_status` tells more."""
        values = [None] * len(self.variables) if x is None else x.tolist()
        for variable, value in zip(self.variables, values, strict=True):
            variable.varValue = value
        if x is not None:
            for row, activity in zip(
                self.constraints, (self.problem.matrix @ x).tolist(), strict=True
            ):
                row.slack = -row.constant - activity
        if HAS_STATS:
            return
        if status == "time_limit" and x is not None:
            self.model.assignStatus(pulp.LpStatusOptimal, pulp.LpSolutionIntegerFeasible)
        else:
            self.model.assignStatus(STATUS.get(status, 0))


def _sets(model: pulp.LpProblem) -> list[tuple[int, dict[Any, float]]]:
    # PuLP 4 has no public way to read them.
    by_order = model._sos_dicts_for_xpress() if HAS_STATS else (model.sos1, model.sos2)
    return [(order, own) for order, sets in enumerate(by_order, start=1) for own in sets.values()]


ADAPTER = Pulp
