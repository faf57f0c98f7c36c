"""The training loop that all the backdoor networks share."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mipguide.learning import training
from mipguide.learning.backdoors.gat import Gat
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.backdoors.sampling import Backdoor
from mipguide.learning.graph import PAPER_FEATURES, Graph
from mipguide.learning.model import Model


class Example(NamedTuple):
    """An instance's graph, with the loss that its labels give."""

    graph: Graph
    loss: Callable[[Tensor], Tensor]
    """Of the network's logits: one for each candidate if there are any, else each variable."""
    candidates: Sequence[Backdoor] = ()


def train_gat(
    train: Sequence[Example], validation: Sequence[Example], config: GatConfig, seed: int = 0
) -> Model:
    """Train with Adam, on CUDA if present, and keep the epoch with the lowest validation loss.

    Without validation examples the training loss decides. A batch counts passes over a graph,
    so an instance with 50 candidates takes up 50 of its places.
    """
    if not train:
        return Model()
    torch.manual_seed(seed)
    network = Gat(
        [example.graph for example in train],
        features=None if config.degree_features else PAPER_FEATURES,
        pooled=bool(train[0].candidates),
        width=config.width,
        heads=config.heads,
    ).to(training.DEVICE)
    optimiser = torch.optim.Adam(
        network.parameters(), config.learning_rate, weight_decay=config.weight_decay
    )
    passes = sum(len(example.candidates) or 1 for example in train)
    batches = min(math.ceil(passes / config.batch_size), len(train))

    def epoch() -> float:
        order = np.array_split(torch.randperm(len(train)).numpy(), batches)
        losses = [
            len(batch) * step(network, optimiser, [train[i] for i in batch]) for batch in order
        ]
        return sum(losses) / len(train)

    def validate() -> float:
        losses = [loss_of(network, example).item() for example in validation]
        return float(np.mean(losses)) if losses else math.nan

    history = training.run_epochs("gat", network, optimiser, config.epochs, epoch, validate)
    return Model(export(network, train[0].graph), history)


def step(network: Gat, optimiser: torch.optim.Optimizer, batch: Sequence[Example]) -> float:
    """One update. Gradients add up instance by instance, so memory is that of one instance."""
    optimiser.zero_grad()
    total = 0.0
    for example in batch:
        loss = loss_of(network, example) / len(batch)
        loss.backward()
        total += loss.item()
    optimiser.step()
    return total


def loss_of(network: Gat, example: Example) -> Tensor:
    device = next(network.parameters()).device
    logits = [
        network(**{name: torch.as_tensor(array, device=device) for name, array in part.items()})
        for part in example.graph.passes(example.candidates or [()])
    ]
    return example.loss(torch.cat(logits).cpu())


def export(network: Gat, graph: Graph) -> np.ndarray:
    inputs = graph.inputs([(), ()])
    axes = {name: {0: name} for name in inputs}
    axes["edges"] = {1: "edges"}
    axes["membership"] = {0: "variables", 1: "candidates"}
    return training.export(network, inputs, axes)
