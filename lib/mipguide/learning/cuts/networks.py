"""The bag classifiers: the paper's TabNet, and Cut Ranking's MLP. Each then scores single cuts.

pytorch-tabnet supplies the layers. Its own training loop is not used: that trains nothing on
less than a batch, fails on a last batch of one, and can diverge on a constant feature.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from pytorch_tabnet.tab_network import TabNetPretraining
from torch import Tensor, nn

from mipguide.learning.cuts.bags import bag_features, sample_bags
from mipguide.learning.cuts.features import FEATURES
from mipguide.learning.model import Model
from mipguide.learning.timings import Timings
from mipguide.learning.training import DEVICE, Standardise, export, run_epochs
from mipguide.problem import Floats


class Bags(NamedTuple):
    """Each bag's mean features, and its label or NaN."""

    features: Floats
    labels: Floats

    @classmethod
    def of(cls, instances: Sequence[Timings], rule: Callable[[Floats], Floats]) -> Self:
        """`rule` labels the bags of one instance by their times."""
        timed = [timings for timings in instances if len(timings.seconds)]
        return cls(
            np.concatenate([np.zeros((0, len(FEATURES))), *map(bag_features, timed)]),
            np.concatenate([[], *(rule(timings.seconds) for timings in timed)]),
        )

    def with_unlabelled(self, instances: Sequence[Timings], count: int, seed: int) -> "Bags":
        """With `count` more random bags of each instance's pool."""
        rng = np.random.default_rng(seed)
        more = [
            own.cut_features[bag].mean(axis=0)
            for own in instances
            for bag in sample_bags(len(own.cut_features), count, rng)
        ]
        return Bags(np.vstack([self.features, *more]), np.append(self.labels, [np.nan] * len(more)))

    def labelled(self) -> "Bags":
        known = ~np.isnan(self.labels)
        return Bags(self.features[known], self.labels[known])


class Schedule(NamedTuple):
    """How long and how fast a bag classifier is trained."""

    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float = 0.0


# Inputs are scaled by the bags' spread. Single cuts lie far wider, so they are not clipped.
class TabNet(nn.Module):
    """TabNet's encoder under hidden layers of 64 and 32. Its decoder serves pre-training."""

    def __init__(self, features: Floats, dropout: float, mask_share: float) -> None:
        super().__init__()
        self.scale = Standardise([features], limit=math.inf)
        groups = torch.eye(len(FEATURES), device=DEVICE)
        self.body = TabNetPretraining(len(FEATURES), mask_share, group_attention_matrix=groups)
        self.head = nn.Sequential(
            *(nn.Linear(self.body.n_d, 64), nn.ReLU(), nn.Dropout(dropout)),
            *(nn.Linear(64, 32), nn.ReLU(), nn.Dropout(dropout)),
            nn.Linear(32, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        steps, _ = self.body.encoder(self.scale(features))
        return self.head(torch.stack(steps).sum(dim=0))[:, 0]

    def reconstruction_loss(self, features: Tensor, _labels: Tensor) -> Tensor:
        """Of the masked features, whose variance is already 1."""
        guess, truth, masked = self.body(self.scale(features))
        return ((guess - truth).square() * masked).sum() / masked.sum().clamp(min=1)

    def importances(self, features: Floats) -> Floats:
        """Each feature's share of the attention masks."""
        with torch.no_grad():
            masks, _ = self.body.encoder.forward_masks(self.scale(_tensor(features)))
        totals = masks.sum(dim=0).cpu().double().numpy()
        return totals / (totals.sum() or 1)


class CutRankingNetwork(nn.Module):
    """Cut Ranking's MLP."""

    def __init__(self, features: Floats) -> None:
        super().__init__()
        self.scale = Standardise([features], limit=math.inf)
        self.layers = nn.Sequential(
            nn.Linear(len(FEATURES), 30), nn.Tanh(), nn.Linear(30, 15), nn.Tanh(), nn.Linear(15, 2)
        )

    def forward(self, features: Tensor) -> Tensor:
        classes = self.layers(self.scale(features))
        return classes[:, 1] - classes[:, 0]  # the logit of their softmax


def fit_tabnet(
    train: Bags,
    validation: Bags,
    schedule: Schedule,
    pretraining_epochs: int,
    dropout: float,
    mask_share: float,
    seed: int,
) -> Model:
    """Pre-train on all bags, then classify the labelled ones."""
    if not _has_both_labels(train):
        return Model()
    torch.manual_seed(seed)
    network = TabNet(train.features, dropout, mask_share).to(DEVICE)
    details = {}
    if pretraining_epochs:
        pretraining = schedule._replace(epochs=pretraining_epochs)
        losses = _train(network, network.reconstruction_loss, train, validation, pretraining)
        details["pretraining_loss"] = losses["train"]
    history = _classify(network, train, validation, schedule)
    details["importances"] = network.importances(train.features)
    # Not a buffer, so moving the network leaves it behind.
    network.body.encoder.group_attention_matrix = torch.eye(len(FEATURES))
    return Model(_export(network), history, details)


def fit_cut_ranking(train: Bags, validation: Bags, schedule: Schedule, seed: int) -> Model:
    if not _has_both_labels(train):
        return Model()
    torch.manual_seed(seed)
    network = CutRankingNetwork(train.features).to(DEVICE)
    history = _classify(network, train, validation, schedule)
    return Model(_export(network), history)


def _has_both_labels(bags: Bags) -> bool:
    return {0, 1} <= set(bags.labels)


def _classify(
    network: nn.Module, train: Bags, validation: Bags, schedule: Schedule
) -> dict[str, np.ndarray]:
    def loss(features: Tensor, labels: Tensor) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(network(features), labels)

    return _train(network, loss, train.labelled(), validation.labelled(), schedule)


def _train(
    network: nn.Module,
    loss: Callable[[Tensor, Tensor], Tensor],
    train: Bags,
    validation: Bags,
    schedule: Schedule,
) -> dict[str, np.ndarray]:
    optimiser = torch.optim.Adam(
        network.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay
    )
    features, labels = map(_tensor, train)
    # Equal batches, none smaller than asked: batch normalisation needs at least two rows.
    batches = max(1, len(labels) // max(schedule.batch_size, 2))

    def epoch() -> float:
        total = 0.0
        for batch in torch.randperm(len(labels)).tensor_split(batches):
            optimiser.zero_grad()
            value = loss(features[batch], labels[batch])
            value.backward()
            optimiser.step()
            total += value.item()
        return total / batches

    def validate() -> float:
        return loss(*map(_tensor, validation)).item() if len(validation.labels) else math.nan

    return run_epochs(loss.__name__, network, optimiser, schedule.epochs, epoch, validate)


def _tensor(values: Floats) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=DEVICE)


def _export(network: nn.Module) -> np.ndarray:
    example = np.zeros((2, len(FEATURES)), dtype=np.float32)
    return export(network, {"features": example}, {"features": {0: "cuts"}})
