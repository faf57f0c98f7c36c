"""A user's own highspy model, which takes guidance wherever they have not chosen otherwise."""

import weakref
from functools import cache
from typing import Any

import highspy
import numpy as np
from highspy import HighsVarType
from scipy.sparse import csc_array, csr_array

from mipguide.guidance import Cuts, Value
from mipguide.problem import Bools, Floats, Problem
from mipguide.solvers.highs.solver import Highs
from mipguide.solvers.live import reaching_zero, unique_names, with_infinities

MODEL = highspy.Highs


class Live(Highs):
    """A `LiveModel`."""

    def __init__(self, model: highspy.Highs) -> None:
        self.model, lp = model, model.getLp()
        kinds = list(map(int, lp.integrality_)) or [int(HighsVarType.kContinuous)] * lp.num_col_

        def among(*wanted: HighsVarType) -> Bools:
            return np.isin(kinds, list(map(int, wanted)))

        lower, upper = reaching_zero(
            with_infinities(lp.col_lower_),
            with_infinities(lp.col_upper_),
            among(HighsVarType.kSemiContinuous, HighsVarType.kSemiInteger),
        )
        matrix, shape = lp.a_matrix_, (lp.num_row_, lp.num_col_)
        layout = csc_array if matrix.format_ == highspy.MatrixFormat.kColwise else csr_array
        self.problem = Problem(
            cost=np.array(lp.col_cost_, dtype=float),
            matrix=layout((matrix.value_, matrix.index_, matrix.start_), shape, float).tocsr(),
            row_lower=with_infinities(lp.row_lower_),
            row_upper=with_infinities(lp.row_upper_),
            lower=lower,
            upper=upper,
            integer=among(HighsVarType.kInteger, HighsVarType.kSemiInteger),
            names=unique_names(lp.col_names_, lp.num_col_),
            maximise=lp.sense_ == highspy.ObjSense.kMaximize,
        )

    def time_limit(self) -> float:
        return self.model.getOptionValue("time_limit")[1]

    def why_no_cuts(self) -> str:
        relaxed = self.model.getOptionValue("solve_relaxation")[1]
        return "the model is to be solved as an LP, whose optimum they change" if relaxed else ""

    def configure(self, name: str, value: Value) -> None:
        status, default = _defaults().getOptionValue(name)
        if status == highspy.HighsStatus.kOk and self.model.getOptionValue(name)[1] == default:
            super().configure(name, value)

    def start_from(self, x: Floats) -> None:
        """HiGHS holds one start, so beside the user's, ours goes in during the solve."""
        if not self.model.getSolution().value_valid:
            super().start_from(x)
            return
        waiting, model = [x], weakref.proxy(self.model)

        def offer(event: Any) -> None:
            if waiting and len(waiting.pop()) == model.getNumCol():
                event.data_in.setSolution(x)

        self.model.cbMipUserSolution.subscribe(offer)

    def add_cuts(self, cuts: Cuts) -> None:
        start, matrix = self.model.getSolution(), cuts.matrix
        columns = np.array([self.problem.position[name] for name in cuts.names])[matrix.indices]
        sides = np.full(len(cuts), -np.inf), cuts.upper
        self.model.addRows(len(cuts), *sides, matrix.nnz, matrix.indptr, columns, matrix.data)
        if start.value_valid:  # new rows make HiGHS forget it
            self.model.setSolution(start)


@cache
def _defaults() -> highspy.Highs:
    model = highspy.Highs()
    model.silent()
    return model
