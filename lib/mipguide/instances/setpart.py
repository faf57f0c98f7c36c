"""Set partitioning over vehicle routes."""

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from mipguide.instances.base import Generator, assemble
from mipguide.problem import Problem


class SetPartitioning(Generator):
    """Visit each customer exactly once. A route of their own keeps that feasible.

    Routes are short and nearly greedy, so that many overlap at almost the same cost. That is
    what gives the root LP a gap, and the separators much to find.
    """

    customers: int = Field(55, ge=2, le=2_000)
    routes: int = Field(1300, ge=1, le=100_000)
    """How many are drawn. Of those with the same customers, the cheapest is kept."""
    min_stops: int = Field(4, ge=1, le=50)
    extra_stops: int = Field(2, ge=0, le=50)
    noise: float = Field(1.0, ge=0, le=10)
    """Of the distances by which a route picks its next stop, as a log-normal deviation."""

    def build(self, rng: np.random.Generator) -> Problem:
        places = rng.uniform(-50, 50, (self.customers, 2))  # around the depot
        distance = np.linalg.norm(places[:, None] - places, axis=-1)
        home = np.linalg.norm(places, axis=1)
        alone = np.arange(self.customers)
        at = np.concatenate([alone, rng.integers(self.customers, size=self.routes)])
        stops = self.min_stops + rng.integers(self.extra_stops + 1, size=len(at))
        stops = np.minimum(stops, self.customers)
        stops[alone] = 1

        visited = alone == at[:, None]
        length = home[at]
        for stop in range(1, stops.max()):
            going = np.flatnonzero(stops > stop)
            seeming = distance[at[going]] * rng.lognormal(0, self.noise, visited[going].shape)
            following = np.where(visited[going], np.inf, seeming).argmin(axis=1)
            length[going] += distance[at[going], following]
            at[going] = following
            visited[going, following] = True
        cost = np.ceil(length + home[at])

        by_cost = np.argsort(cost, kind="stable")
        _, first = np.unique(np.packbits(visited[by_cost], axis=1), axis=0, return_index=True)
        kept = np.sort(by_cost[first])
        return assemble(
            cost[kept], csr_array(visited[kept].T, dtype=float), row_lower=1, row_upper=1
        )
