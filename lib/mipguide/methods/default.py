"""Control: the solver as it comes."""

import numpy as np

from mipguide.backdoors.model import Model
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.problem import Problem


class Default(Method):
    def guide(
        self, problem: Problem, rng: np.random.Generator, model: Model, proposal: Guidance
    ) -> Guidance:
        return Guidance()


METHOD = Default
