"""Disjunctions as files and modelling layers state them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import itemgetter

import numpy as np

from mipguide.disjunctions import Disjunctions, Indicator, Semi, Sos
from mipguide.problem import Problem


@dataclass
class StatedDisjunctions:
    """Beside a problem that has the indicators' rows among its own, and bounds that leave out 0."""

    sets: list[tuple[int, list[tuple[int, float]]]] = field(default_factory=list)
    """Each one's order, and its columns with their weights."""
    switches: dict[int, tuple[int, int]] = field(default_factory=dict)
    """By row, the column and the value that switch it on."""
    semi: list[int] = field(default_factory=list)

    def added_to(self, problem: Problem) -> Problem:
        """A `ValueError` says why they cannot be."""
        if not (self.sets or self.switches or self.semi):
            return problem
        lower, upper = problem.lower.copy(), problem.upper.copy()
        holed = [j for j in sorted(set(self.semi)) if not lower[j] <= 0 <= upper[j]]
        semi = tuple(map(Semi, holed, lower[holed].tolist(), upper[holed].tolist()))
        lower[holed], upper[holed] = np.minimum(lower[holed], 0), np.maximum(upper[holed], 0)
        plain = ~np.isin(np.arange(problem.rows), list(self.switches))
        sets, indicators = tuple(self._sets(problem)), tuple(self._indicators(problem))
        return replace(
            problem,
            lower=lower,
            upper=upper,
            matrix=problem.matrix[plain],
            row_lower=problem.row_lower[plain],
            row_upper=problem.row_upper[plain],
            row_names=tuple(compress(problem.row_names, plain)),
            disjunctions=Disjunctions(sets, indicators, semi),
        )

    def _sets(self, problem: Problem) -> Iterable[Sos]:
        for order, members in self.sets:
            columns = tuple(int(column) for column, _ in sorted(members, key=itemgetter(1)))
            if len(set(columns)) < len(columns):
                name = problem.names[max(columns, key=columns.count)]
                raise ValueError(f"variable {name[:60]!r} is twice in one SOS constraint")
            if len(columns) > order:
                yield Sos(order, columns)

    def _indicators(self, problem: Problem) -> Iterable[Indicator]:
        matrix, binary = (
            problem.matrix,
            problem.integer & (problem.lower >= 0) & (problem.upper <= 1),
        )
        for row, (switch, value) in sorted(self.switches.items()):
            if not binary[switch]:
                raise ValueError(
                    f"the indicator variable {problem.names[switch][:60]!r} is not binary"
                )
            entries = slice(*matrix.indptr[row : row + 2])
            columns, values = (
                tuple(own[entries].tolist()) for own in (matrix.indices, matrix.data)
            )
            lower, upper = float(problem.row_lower[row]), float(problem.row_upper[row])
            name = problem.row_names[row]
            whole = Indicator(int(switch), int(value), columns, values, lower, upper, name)
            if lower != upper and np.isfinite([lower, upper]).all():  # Gurobi misreads a range here
                yield whole._replace(upper=np.inf)
                whole = whole._replace(lower=-np.inf, name=f"{name}_upper")
            yield whole
