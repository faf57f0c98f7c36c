"""Pyomo's concrete models, and blocks of them."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import numpy as np
from pyomo.core import Block, Constraint, Objective, SOSConstraint, Suffix, maximize
from pyomo.core.base.block import BlockData
from pyomo.core.base.component import ActiveComponent
from pyomo.core.staleflag import StaleFlagManager
from pyomo.repn import generate_standard_repn

from mipguide.adapters.base import Adapter, Rows, interval, problem_of
from mipguide.errors import InputError
from mipguide.problem import Floats
from mipguide.solvers.base import Status
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

MODEL = BlockData
UNDERSTOOD = {Block, Constraint, Objective, SOSConstraint, Suffix}


class Pyomo(Adapter):
    """Fixed variables are constants, and unused ones are left as they are, as by other solvers."""

    def __init__(self, model: BlockData, loads: bool = True) -> None:
        """Unless it `loads`, the model gets no answer back."""
        _check(model)
        self.title, self._loads = model.name, loads
        self.variables: list[Any] = []
        self._columns: dict[int, int] = {}
        objectives = list(model.component_data_objects(Objective, active=True))
        if len(objectives) > 1:
            raise InputError(
                f"the model has {len(objectives)} active objectives; deactivate all but one"
            )
        costs, rows = Rows(), Rows()
        offset = self._add(costs, objectives[0].expr if objectives else 0, *objectives)
        sides, row_names = [], []
        for row in model.component_data_objects(Constraint, active=True):
            constant = self._add(rows, row.body, row)
            sides.append([side - constant for side in interval(row.lb, row.ub)])
            row_names.append(row.name)
        sets = [self._set(own) for own in model.component_data_objects(SOSConstraint, active=True)]
        variables = self.variables
        for odd in (v for v in variables if not (v.is_continuous() or v.is_integer())):
            raise InputError(f"the domain of {odd.name} is neither an interval nor integers")
        self.values = np.array([variable.value for variable in variables], float)
        self.problem = problem_of(
            cost=costs.matrix(len(variables)).toarray()[0],
            offset=offset,
            maximise=any(objective.sense == maximize for objective in objectives),
            matrix=rows.matrix(len(variables)),
            sides=sides,
            bounds=[(v.value, v.value) if v.fixed else interval(*v.bounds) for v in variables],
            integer=[variable.is_integer() for variable in variables],
            names=list(_names(variables)),
            row_names=row_names,
            disjunctions=StatedDisjunctions(sets),
        )

    def give_back(self, status: Status, objective: float | None, x: Floats | None) -> None:
        """With no solution, the old values stay, marked as stale."""
        if not self._loads:
            return
        StaleFlagManager.mark_all_as_stale()
        for variable, value in zip(self.variables, () if x is None else x.tolist(), strict=False):
            variable.set_value(value, skip_validation=True)
        StaleFlagManager.mark_all_as_stale(delayed=True)

    def _add(self, rows: Rows, expression: Any, owner: Any = None) -> float:
        """Gives the expression's constant."""
        try:
            terms = generate_standard_repn(expression, quadratic=False)
        except ValueError as error:
            raise InputError(f"{owner.name}: {error}") from None
        if terms.nonlinear_expr is not None:
            raise InputError(f"{owner.name} is not linear")
        rows.columns += map(self._column, terms.linear_vars)
        rows.coefficients += terms.linear_coefs
        rows.end_row()
        return terms.constant

    def _column(self, variable: Any) -> int:
        column = self._columns.setdefault(id(variable), len(self.variables))
        if column == len(self.variables):
            self.variables.append(variable)
        return column

    def _set(self, constraint: Any) -> tuple[int, list[tuple[int, float]]]:
        if constraint.level > 2:
            raise InputError(
                f"{constraint.name}: SOS constraints of order 3 or more are not supported"
            )
        return constraint.level, [(self._column(v), weight) for v, weight in constraint.get_items()]


def _check(model: BlockData) -> None:
    if not model.is_constructed():
        raise InputError("the model is abstract; pass the result of its create_instance()")
    for kind in model.collect_ctypes(active=True) - UNDERSTOOD:
        if issubclass(kind, ActiveComponent):
            raise InputError(
                f"the model has an active {kind.__name__}; transform it to linear constraints first"
            )


def _names(variables: Sequence[Any]) -> Iterator[str]:
    """Pyomo's own, except that a date or time in an index becomes its rank among the model's."""
    indices = [variable.index() for variable in variables]
    indices = [index if isinstance(index, tuple) else (index,) for index in indices]
    dates = {part for index in indices for part in index if isinstance(part, date)}
    ranks = {own: rank for rank, own in enumerate(sorted(dates, key=str))}
    for variable, index in zip(variables, indices, strict=True):
        if ranks and not ranks.keys().isdisjoint(index):
            parts = ",".join(str(ranks.get(part, part)) for part in index)
            yield f"{variable.parent_component().name}[{parts}]"
        else:
            yield variable.name


ADAPTER = Pyomo
