"""The graph attention network, which scores each variable or each whole candidate."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing

from mipguide.learning.graph import Graph
from mipguide.learning.training import Standardise


def mlp(inputs: int, width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))


class Attention(MessagePassing):
    """One round, in which each target attends to its neighbours and itself.

    A head's score is w · LeakyReLU([target, source, edge]), a sum of three terms. The target's
    cancels in the softmax, and the exponential of the others is a product. So all that is done
    for each edge is to gather, multiply and add. Nodes are shaped (node, candidate, width).
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(aggr="sum", node_dim=0)
        self.shape = width // heads, heads  # heads last, so that their factors vectorise
        self.source, self.target, self.edge = (nn.Linear(width, width) for _ in range(3))
        self.source_weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(self.shape)))
        self.edge_weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(self.shape)))

    def forward(
        self, sources: Tensor, targets: Tensor, edges: Tensor, index: Tensor, kinds: Tensor
    ) -> Tensor:
        sums = self.propagate(
            index,
            x=(self._weighted(self.source(sources)), self._weighted(self.target(targets))),
            factor=self._exp_score(self._split(self.edge(edges)), self.edge_weight),
            kinds=kinds,
        )
        return (sums[:, :, :-1] / sums[:, :, -1:]).reshape(targets.shape)

    def message(self, x_j: Tensor, factor: Tensor, kinds: Tensor) -> Tensor:
        return x_j * factor.index_select(0, kinds)

    def aggregate(self, inputs: Tensor, index: Tensor, x: tuple[Tensor, Tensor]) -> Tensor:
        return x[1].index_add(0, index, inputs)

    def _split(self, values: Tensor) -> Tensor:
        return values.reshape(values.size(0), values.size(1), *self.shape)

    def _weighted(self, nodes: Tensor) -> Tensor:
        """Each head's values times its softmax numerator, and then that numerator."""
        values = self._split(nodes)
        numerator = self._exp_score(values, self.source_weight)
        return torch.cat([values * numerator, numerator], dim=2)

    @staticmethod
    def _exp_score(values: Tensor, weight: Tensor) -> Tensor:
        score = (nn.functional.leaky_relu(values, 0.2) * weight).sum(dim=2, keepdim=True)
        return score.clamp(-20, 20).exp()  # keeps products and sums within float32


class Gat(nn.Module):
    """Gives a logit for each variable or, if `pooled`, for each candidate.

    `graphs` fixes the scale of the inputs; only the first `features` of a variable are read.
    """

    def __init__(
        self,
        graphs: Sequence[Graph],
        features: int | None = None,
        pooled: bool = False,
        width: int = 64,
        heads: int = 8,
    ) -> None:
        super().__init__()
        self.pooled = pooled

        def embedding(blocks: list[np.ndarray], extra: int = 0) -> nn.Module:
            return mlp(blocks[0].shape[1] + extra, width, width).append(nn.ReLU())

        variables = [graph.variables for graph in graphs]
        constraints = [graph.constraints for graph in graphs]
        self.scale_variables = Standardise(variables, features)
        self.scale_constraints = Standardise(constraints)
        self.embed_variables = embedding(variables, extra=1)
        self.embed_constraints = embedding(constraints)
        self.embed_edges = embedding([graphs[0].coefficients])
        self.to_constraints = Attention(width, heads)
        self.to_variables = Attention(width, heads)
        self.output = mlp(width, width, 2 if pooled else 1)

    def forward(
        self,
        variables: Tensor,
        constraints: Tensor,
        edges: Tensor,
        coefficients: Tensor,
        membership: Tensor,
    ) -> Tensor:
        passes = membership.size(1)
        features = self.scale_variables(variables)[:, None].expand(-1, passes, -1)
        v = self.embed_variables(torch.cat([features, membership], dim=-1))
        c = self.embed_constraints(self.scale_constraints(constraints))
        c = c[:, None].expand(-1, passes, -1)
        e = self.embed_edges(coefficients)[:, None]
        rows, columns, kinds = edges[0], edges[1], edges[2]
        # The skip connections keep a node's own features from drowning among its neighbours'.
        c = c + self.to_constraints(v, c, e, torch.stack([columns, rows]), kinds)
        v = v + self.to_variables(c, v, e, torch.stack([rows, columns]), kinds)
        output = self.output(v)
        if not self.pooled:
            return output[:, 0, 0]
        # Attention pooling, tilted to the members: a mean would lose 8 variables among 1,000.
        attention = (output[..., 0] + 5 * membership[..., 0]).softmax(dim=0)
        return (attention * output[..., 1]).sum(dim=0)
