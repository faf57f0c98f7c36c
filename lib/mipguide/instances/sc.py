"""Set cover (Balas and Ho 1980)."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from mipguide.instances.base import Generator, assemble, incidence
from mipguide.problem import Problem


class SetCover(Generator):
    """Every column covers at least two rows, and every row has a column."""

    rows: int = Field(500, ge=2, le=1_000_000)
    columns: int = Field(1000, ge=1, le=1_000_000)
    density: float = Field(0.05, gt=0, le=1)
    max_cost: int = Field(100, ge=1)

    @property
    def nonzeros(self) -> int:
        return round(self.rows * self.columns * self.density)

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        least, most = max(2 * self.columns, self.rows), 20_000_000
        if not least <= self.nonzeros <= most:
            raise ValueError(
                f"this density gives {self.nonzeros:,} nonzeros, outside {least:,} to {most:,}"
            )
        return self

    def build(self, rng: np.random.Generator) -> Problem:
        # A cell is column * rows + row. Dealing out a shuffled cycle of the rows, a run to each
        # column, meets both guarantees; the other cells are uniform among those left.
        dealt = np.arange(max(2 * self.columns, self.rows))
        owners = rng.permutation(self.columns)[dealt * self.columns // len(dealt)]
        required = owners * self.rows + rng.permutation(self.rows)[dealt % self.rows]
        drawn = rng.choice(self.rows * self.columns, self.nonzeros, replace=False)
        others = drawn[~np.isin(drawn, required)][: self.nonzeros - len(required)]
        columns, rows = np.divmod(np.concatenate([required, others]), self.rows)
        cost = rng.integers(1, self.max_cost, self.columns, endpoint=True).astype(float)
        return assemble(cost, incidence(rows, columns, (self.rows, self.columns)), row_lower=1)
