"""Capacitated lot sizing, in the style of Atamtürk and Muñoz's."""

import numpy as np
from pydantic import Field
from scipy.sparse import block_array, diags_array, eye_array, kron

from mipguide.instances.base import Generator, assemble
from mipguide.problem import Problem


class LotSizing(Generator):
    """Meet each item's demand in each period from production or stock, on one shared machine."""

    items: int = Field(8, ge=1, le=1_000)
    periods: int = Field(20, ge=1, le=1_000)
    capacity: float = Field(1.25, ge=1)
    """As a multiple of the mean demand of a period."""
    setup_cost: float = Field(900, ge=0)
    """On average; holding one unit for one period costs 1 to 3."""

    def build(self, rng: np.random.Generator) -> Problem:
        demand = rng.integers(20, 180, (self.items, self.periods))
        total = demand.sum(axis=0)
        # Never less than the period needs, unless earlier periods could have made up for it.
        needed = (total.cumsum() / np.arange(1, self.periods + 1)).max()
        capacity = np.ceil(max(self.capacity * total.mean(), needed))
        largest_lot = np.minimum(demand[:, ::-1].cumsum(axis=1)[:, ::-1], capacity).ravel()

        cells = demand.size  # production, stock and setups each have one column for each cell
        carried = eye_array(self.periods, k=-1) - eye_array(self.periods)
        matrix = block_array(
            [
                [eye_array(cells), kron(eye_array(self.items), carried), None],
                [eye_array(cells), None, diags_array(-largest_lot)],
                [kron(np.ones((1, self.items)), eye_array(self.periods)), None, None],
            ],
            format="csr",
        )
        holding = np.repeat(rng.integers(1, 4, self.items), self.periods)
        setup = np.round(self.setup_cost * rng.uniform(0.5, 1.5, cells))
        is_setup = np.arange(3 * cells) >= 2 * cells
        return assemble(
            np.concatenate([np.zeros(cells), holding, setup]),
            matrix,
            row_lower=np.concatenate([demand.ravel(), np.full(cells + self.periods, -np.inf)]),
            row_upper=np.concatenate([demand.ravel(), np.zeros(cells), [capacity] * self.periods]),
            upper=np.where(is_setup, 1, np.inf),
            integer=is_setup,
        )
