import dataclasses
import math

import numpy as np
import pytest
import torch

from helpers import knapsacks, make_problem
from mipguide.learning.backdoors import losses
from mipguide.learning.backdoors.gat import Attention, Gat
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.backdoors.gat_training import Example, export, loss_of, train_gat
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_attention_equals_the_softmax_over_concatenated_embeddings():
    layer = Attention(16, heads=4)
    sources, targets, edges = torch.randn(5, 1, 16), torch.randn(3, 1, 16), torch.randn(2, 1, 16)
    links = [(0, 0, 0), (1, 0, 1), (4, 0, 1), (1, 1, 0)]  # source, target, kind; target 2 has none
    source, target, kind = torch.tensor(links).T
    result = layer(sources, targets, edges, torch.stack([source, target]), kind)

    s, t = layer.source(sources).view(5, 4, 4), layer.target(targets).view(3, 4, 4)
    e = layer.edge(edges).view(2, 4, 4)
    weight = torch.cat([torch.randn(4, 4), layer.source_weight, layer.edge_weight])
    for i in range(3):
        neighbours = [(t[i], torch.zeros(4, 4))] + [(s[j], e[k]) for j, to, k in links if to == i]
        joined = torch.stack([torch.cat([t[i], *pair]) for pair in neighbours])
        attention = (torch.nn.functional.leaky_relu(joined, 0.2) * weight).sum(1).softmax(dim=0)
        expected = (attention[:, None] * torch.stack([value for value, _ in neighbours])).sum(0)
        torch.testing.assert_close(result[i, 0], expected.flatten())


def test_scores_ignore_the_order_of_rows_and_columns():
    problem, rng = knapsacks(0, columns=12, rows=5), np.random.default_rng(0)
    rows, columns = rng.permutation(5), rng.permutation(12)
    shuffled = dataclasses.replace(
        problem,
        cost=problem.cost[columns],
        matrix=problem.matrix[rows][:, columns],
        row_upper=problem.row_upper[rows],
    )
    graph = Graph.of(problem)
    model = Model(export(Gat([graph]), graph))
    scores = model.logits(**graph.inputs())
    assert scores.std() > 1e-3
    assert model.logits(**Graph.of(shuffled).inputs()) == pytest.approx(scores[columns], abs=1e-5)


@pytest.mark.parametrize("candidates", [(), [(0, 1), (1,), (0,)]], ids=["variables", "pooled"])
@pytest.mark.parametrize(
    "other", [knapsacks(1, 30, 7), make_problem([1, 2], [])], ids=["big", "bare"]
)
def test_the_exported_network_agrees_on_other_sizes(candidates, other):
    graph, other = Graph.of(knapsacks(0)), Graph.of(other)
    network = Gat([graph], pooled=bool(candidates))
    model = Model(export(network, graph))
    exported = (
        other.candidate_logits(model, candidates) if candidates else model.logits(**other.inputs())
    )
    expected = loss_of(network, Example(other, lambda logits: logits, candidates))
    assert exported == pytest.approx(expected.detach().numpy(), abs=1e-5)


def test_info_nce_follows_the_papers_formula():
    scores = [0.9, 0.6, 0.2, 0.7]
    loss = losses.info_nce(
        torch.tensor(scores).logit(), np.array([[0, 1]]), np.array([[[0, 2], [0, 3]]]), 0.07
    )
    terms = [math.exp(similarity / 0.07) for similarity in (1.5, 1.1, 1.6)]
    assert loss.item() == pytest.approx(-math.log(terms[0] / sum(terms)), rel=1e-4)


def test_ranking_loss_covers_each_pair_with_different_times():
    loss = losses.pairwise_ranking(torch.tensor([0.0, 0.5, -1.0]), np.array([1, 2, 2]), 0.1)
    assert loss.item() == pytest.approx((0.6 + 0) / 2)


def test_the_best_validation_epoch_is_kept_and_a_seed_repeats_it():
    graph = Graph.of(knapsacks(0))
    train = [Example(graph, lambda logits: (logits - 5).square().mean())]
    validation = [Example(graph, lambda logits: (logits - 1).square().mean())]
    settings = GatConfig(epochs=40, learning_rate=2e-3)
    model = train_gat(train, validation, settings)
    history = model.history["validation"]
    assert 0 < history.argmin() < 39
    assert np.mean((model.logits(**graph.inputs()) - 1) ** 2) == pytest.approx(
        history.min(), rel=1e-3
    )
    assert train_gat(train, validation, settings).network.tobytes() == model.network.tobytes()
