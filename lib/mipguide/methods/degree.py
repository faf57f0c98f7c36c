"""Control: a rule that needs no learning, column degree × root fractionality."""

import numpy as np

from mipguide.backdoors.model import Model
from mipguide.backdoors.selection import Size, greedy
from mipguide.guidance import Guidance
from mipguide.methods.base import Method
from mipguide.problem import Problem
from mipguide.solvers.relaxation import Relaxation, root_fractionality


class Degree(Method):
    size: Size = 8

    def guide(
        self, problem: Problem, rng: np.random.Generator, model: Model, proposal: Guidance
    ) -> Guidance:
        fractionality = root_fractionality(problem, Relaxation(problem).root())
        return greedy(problem, problem.degree * fractionality, self.size)


METHOD = Degree
