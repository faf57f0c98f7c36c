"""linopy's models, which PyPSA's are too."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import linopy
import numpy as np
from scipy.sparse import csr_array, vstack

from mipguide.adapters.base import Adapter, problem_of
from mipguide.errors import InputError
from mipguide.problem import Floats
from mipguide.solvers.base import Status
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

MODEL = linopy.Model
ABSENT = -1
"""The label of a variable that is masked out."""


class Linopy(Adapter):
    """Its matrices are scaled as the user asked. The columns and the objective are scaled back."""

    def __init__(self, model: linopy.Model) -> None:
        self.model, self.title = model, "linopy model"
        arrays = model.matrices
        if not hasattr(arrays, "var_scaling"):
            raise InputError(f"linopy {linopy.__version__} is too old; install 0.10 or later")
        if arrays.Q is not None:
            raise InputError("the objective is not linear")
        self.labels, scale = arrays.vlabels, arrays.var_scaling
        blocks = [block for block in (arrays.A, arrays.indicator_A) if block is not None]
        matrix = vstack([csr_array((0, len(scale))), *blocks], format="csr")
        matrix.data *= scale[matrix.indices]
        senses = np.concatenate([arrays.sense, arrays.indicator_sense])
        sides = np.concatenate([arrays.b, arrays.indicator_b])
        switches = zip(arrays.indicator_binvar, arrays.indicator_binval, strict=True)
        variables = [model.variables[name] for name in model.variables]
        self.values = np.concatenate([np.zeros(0), *map(_values, variables)])
        self.problem = problem_of(
            cost=arrays.c * scale / model.objective.scaling,
            offset=0,
            maximise=model.objective.sense == "max",
            matrix=matrix,
            sides=np.c_[
                np.where(senses == "<", -np.inf, sides), np.where(senses == ">", np.inf, sides)
            ],
            bounds=np.c_[arrays.lb / scale, arrays.ub / scale],
            integer=np.isin(arrays.vtypes, ["B", "I"]),
            names=[name for variable in variables for name in _names(variable)],
            row_names=[f"c{row}" for row in range(len(sides))],
            disjunctions=StatedDisjunctions(
                sets=list(self._sets()),
                switches=dict(enumerate(switches, start=len(arrays.b))),
                semi=np.flatnonzero(arrays.vtypes == "S").tolist(),
            ),
        )

    def give_back(self, status: Status, objective: float | None, x: Floats | None) -> None:
        model = self.model
        model.reset_solution()
        model.termination_condition = status
        model.status = "ok" if x is not None else "error" if status == "error" else "warning"
        model.objective.set_value(np.nan if objective is None else objective)
        if x is not None:
            by_label = np.full(self.labels.max() + 2, np.nan)  # the last is for `ABSENT`
            by_label[self.labels] = x
            for _, variable in model.variables.items():
                labels = variable.labels
                variable.solution = labels.copy(data=by_label[labels.values]).drop_attrs()

    def _sets(self) -> Iterator[tuple[int, list[tuple[int, float]]]]:
        columns = self.model.variables.label_index.label_to_pos
        for _, variable in self.model.variables.sos.items():
            labels = variable.labels.transpose(..., variable.attrs["sos_dim"]).values
            for own in labels.reshape(-1, labels.shape[-1]):
                members = columns[own[own != ABSENT]].tolist()
                yield int(variable.attrs["sos_type"]), [(j, rank) for rank, j in enumerate(members)]


def _present(variable: Any) -> np.ndarray:
    return variable.labels.values.ravel() != ABSENT


def _values(variable: Any) -> Floats:
    present = _present(variable)
    if "solution" not in variable.data:
        return np.full(present.sum(), np.nan)
    return variable.data["solution"].transpose(*variable.labels.dims).values.ravel()[present]


def _names(variable: Any) -> list[str]:
    """NAME[COORDINATE,...]. Dates and times are given by position, since each day has others."""
    labels = variable.labels
    if not labels.dims:
        return [variable.name][: _present(variable).sum()]

    def words(dimension: str) -> list[str]:
        index = labels.get_index(dimension)
        levels = (index.get_level_values(level) for level in range(index.nlevels))
        is_dated = any(level.inferred_type.startswith(("date", "period")) for level in levels)
        return list(map(str, range(len(index)) if is_dated else index))

    *first, last = map(words, labels.dims)
    parts = [
        [f"{variable.name}["],
        *([f"{w}," for w in own] for own in first),
        [f"{w}]" for w in last],
    ]
    names = reduce(np.add.outer, (np.array(part, object) for part in parts))
    return names.ravel()[_present(variable)].tolist()


ADAPTER = Linopy
