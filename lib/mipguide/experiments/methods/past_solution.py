"""Control: one past solution as the start, as a user would give it by hand."""

from pathlib import Path
from typing import Literal

import numpy as np

from mipguide.experiments.methods.base import Method
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, Guide
from mipguide.learning.model import Model
from mipguide.learning.starts.past import PastSolutions


class PastSolution(Method):
    which: Literal["last", "nearest"] = "last"

    @property
    def needs(self) -> None:
        return None

    def file(self, name: str) -> str:
        return "solutions.json"

    def load(self, file: Path | None, base: Guide | None) -> Guide:
        assert file
        past = PastSolutions.model_validate_json(file.read_bytes())
        if not past:
            return self.ready()
        if self.which == "last":
            past = past.rows([len(past) - 1])

        def guide(case: Case) -> Guidance:
            values = zip(past.names, past.nearest_first(case.problem)[0].tolist(), strict=True)
            known = case.problem.position
            return Guidance(own_start={n: v for n, v in values if n in known and not np.isnan(v)})

        return guide

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        """With no past solutions."""
        return Guidance()


METHOD = PastSolution
