"""Control: variables drawn uniformly among those that are fractional in the root LP."""

import numpy as np

from mipguide.backdoors.model import Model
from mipguide.backdoors.selection import Size, greedy
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.problem import Problem
from mipguide.solvers.relaxation import Relaxation, root_fractionality


class Random(Method):
    size: Size = 8

    def guide(
        self, problem: Problem, rng: np.random.Generator, model: Model, proposal: Guidance
    ) -> Guidance:
        fractional = root_fractionality(problem, Relaxation(problem).root()) > 0
        return greedy(problem, fractional + rng.random(problem.columns), self.size)


METHOD = Random
