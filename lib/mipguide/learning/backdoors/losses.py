"""Each learned method's loss on one instance, as a function of the network's logits."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

CONTRAST_WEIGHT = 0.1


def info_nce(
    logits: Tensor, positives: np.ndarray, negatives: np.ndarray, temperature: float
) -> Tensor:
    """`positives` is (p, size) and `negatives` (p, q, size), as columns."""
    samples = torch.as_tensor(np.concatenate([positives[:, None], negatives], axis=1))
    similarity = logits.sigmoid()[samples].sum(dim=-1) / temperature
    return -similarity.log_softmax(dim=1)[:, 0].mean()


def pairwise_ranking(logits: Tensor, seconds: np.ndarray, margin: float) -> Tensor:
    """Over all pairs with different times, formed from one score for each candidate."""
    faster, slower = torch.as_tensor(seconds[:, None] < seconds).nonzero().unbind(dim=1)
    return (margin - (logits[faster] - logits[slower])).relu().mean()


def binary_cross_entropy(logits: Tensor, label: bool) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, torch.full_like(logits, label))


def listwise(logits: Tensor, shares: np.ndarray, among: np.ndarray) -> Tensor:
    """Cross-entropy between a softmax over the variables `among` and their `shares`."""
    target = torch.as_tensor(shares[among] / shares[among].sum(), dtype=logits.dtype)
    return functional.cross_entropy(logits[torch.as_tensor(among)], target)


def solution_contrast(
    logits: Tensor, binary: np.ndarray, good: np.ndarray, poor: np.ndarray
) -> Tensor:
    """InfoNCE of a good solution against poor ones, and cross-entropy, which calibrates chances."""
    logits = logits[torch.as_tensor(binary)]
    target, others = (torch.as_tensor(values, dtype=logits.dtype) for values in (good, poor))
    differences = others - target
    margins = differences @ logits / differences.abs().sum(dim=1).clamp(min=1)
    contrast = functional.pad(margins, (1, 0)).logsumexp(dim=0)
    return CONTRAST_WEIGHT * contrast + functional.binary_cross_entropy_with_logits(logits, target)
