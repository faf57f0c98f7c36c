"""Mixed integer knapsacks, in the style of Atamtürk's."""

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from mipguide.instances.base import Generator, assemble
from mipguide.problem import Problem


class Knapsack(Generator):
    """Pack bounded integer items. Continuous variables buy capacity, each for some of the rows."""

    items: int = Field(38, ge=1, le=10_000)
    continuous: int = Field(5, ge=1, le=1_000)
    rows: int = Field(15, ge=1, le=1_000)
    density: float = Field(0.3, gt=0, le=1)
    max_copies: int = Field(10, ge=1)

    def build(self, rng: np.random.Generator) -> Problem:
        shape = self.rows, self.items
        weights = rng.integers(10, 100, shape) * (rng.random(shape) < self.density)
        copies = rng.integers(1, self.max_copies, self.items, endpoint=True)
        value = weights.sum(axis=0) + rng.integers(1, 100, self.items)
        buys = np.arange(self.rows)[:, None] % self.continuous == np.arange(self.continuous)
        price = np.ceil(rng.uniform(1.5, 2.5, self.continuous) * np.maximum(buys.sum(axis=0), 1))
        return assemble(
            np.concatenate([value, -price]),
            csr_array(np.hstack([weights, -1.0 * buys])),
            row_upper=np.ceil(0.3 * weights @ copies),
            upper=np.concatenate([copies, np.full(self.continuous, np.inf)]),
            integer=np.repeat([True, False], [self.items, self.continuous]),
            maximise=True,
        )
