"""Maximum independent set."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from mipguide.instances.base import Generator, incidence, packing
from mipguide.instances.graphs import barabasi_albert, clique_cover, erdos_renyi
from mipguide.problem import Problem


class IndependentSet(Generator):
    nodes: int = Field(520, ge=2, le=1_000_000)
    graph: Literal["barabasi_albert", "erdos_renyi"] = "barabasi_albert"
    degree: int = Field(4, ge=1, le=100)
    """Barabási–Albert: the edges of each new node. Erdős–Rényi: the average degree."""
    merge_cliques: bool = True

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.degree >= self.nodes:
            raise ValueError("degree must be less than nodes")
        return self

    def build(self, rng: np.random.Generator) -> Problem:
        if self.graph == "barabasi_albert":
            edges = barabasi_albert(self.nodes, self.degree, rng)
        else:
            edges = erdos_renyi(self.nodes, self.degree / (self.nodes - 1), rng)
        cliques = clique_cover(self.nodes, edges) if self.merge_cliques else edges.tolist()
        rows = [row for row, clique in enumerate(cliques) for _ in clique]
        columns = [node for clique in cliques for node in clique]
        return packing(np.ones(self.nodes), incidence(rows, columns, (len(cliques), self.nodes)))
