"""Generalised independent set (Hochbaum and Pathria 1997)."""

import numpy as np
from pydantic import Field
from scipy.sparse import hstack

from mipguide.instances.base import Generator, incidence, packing
from mipguide.instances.graphs import erdos_renyi
from mipguide.problem import Problem


class Gisp(Generator):
    """Choose nodes for their reward. Neighbours conflict, unless their edge is paid off."""

    nodes: int = Field(88, ge=2, le=5_000)
    edge_probability: float = Field(0.3, gt=0, le=1)
    removable: float = Field(0.25, ge=0, le=1)
    reward: float = Field(100, gt=0)
    removal_cost: float = Field(1, ge=0)

    def build(self, rng: np.random.Generator) -> Problem:
        edges = erdos_renyi(self.nodes, self.edge_probability, rng)
        rows = len(edges)
        paid = np.flatnonzero(rng.random(rows) < self.removable)
        ends = incidence(np.repeat(np.arange(rows), 2), edges.ravel(), (rows, self.nodes))
        removals = incidence(paid, np.arange(len(paid)), (rows, len(paid)))
        value = np.repeat([float(self.reward), -self.removal_cost], [self.nodes, len(paid)])
        return packing(value, hstack([ends, -removals], format="csr"))
