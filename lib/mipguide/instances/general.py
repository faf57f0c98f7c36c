"""A mixture of families, which stands in for general MIPs where there is no network."""

import numpy as np

from mipguide.instances.base import Generator
from mipguide.instances.ca import Auction
from mipguide.instances.gisp import Gisp
from mipguide.instances.mis import IndependentSet
from mipguide.instances.sc import SetCover
from mipguide.problem import Problem


class Mixture(Generator):
    gisp: Gisp = Gisp()
    sc: SetCover = SetCover()
    ca: Auction = Auction()
    mis: IndependentSet = IndependentSet()

    def build(self, rng: np.random.Generator) -> Problem:
        return [self.gisp, self.sc, self.ca, self.mis][rng.integers(4)].build(rng)
