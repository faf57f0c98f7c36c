"""The training loop that all the backdoor networks share, and their export to ONNX."""

import copy
import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mipguide.backdoors.gat import Gat
from mipguide.backdoors.graph import PAPER_FEATURES, Graph
from mipguide.backdoors.model import Model, Training
from mipguide.backdoors.sampling import Candidate
from mipguide.progress import tracked

OPSET = 18


class Example(NamedTuple):
    graph: Graph
    loss: Callable[[Tensor], Tensor]
    """Of the network's logits: one for each candidate if there are any, else each variable."""
    candidates: Sequence[Candidate] = ()


def fit(
    train: Sequence[Example], validation: Sequence[Example], settings: Training, seed: int = 0
) -> Model:
    """Train with Adam, on CUDA if present, and keep the epoch with the lowest validation loss.

    Without validation examples the training loss decides. A batch counts passes over a graph,
    so an instance with 50 candidates takes up 50 of its places.
    """
    if not train:
        return Model()
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = Gat(
        [example.graph for example in train],
        features=None if settings.degree_features else PAPER_FEATURES,
        pooled=bool(train[0].candidates),
        width=settings.width,
        heads=settings.heads,
    ).to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = torch.optim.Adam(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    passes = sum(len(example.candidates) or 1 for example in train)
    batches = min(math.ceil(passes / settings.batch_size), len(train))

    history: dict[str, list[float]] = {"train": [], "validation": []}
    best, best_loss = copy.deepcopy(network), math.inf
    for _ in tracked(range(settings.epochs), "training"):
        total = sum(
            len(batch) * step(network, optimiser, [train[i] for i in batch])
            for batch in np.array_split(rng.permutation(len(train)), batches)
        )
        with torch.no_grad():
            losses = [loss_of(network, example).item() for example in validation]
        history["train"].append(total / len(train))
        history["validation"].append(float(np.mean(losses)) if losses else math.nan)
        if (loss := history["validation" if losses else "train"][-1]) < best_loss:
            best, best_loss = copy.deepcopy(network), loss
    return Model(export(best.cpu(), train[0].graph), {k: np.array(v) for k, v in history.items()})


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
    file = io.BytesIO()
    torch.onnx.register_custom_op_symbolic("aten::index_add", _scatter_rows, OPSET)
    with warnings.catch_warnings(action="ignore"):  # about tracing, and this exporter's age
        torch.onnx.export(
            network.eval(),
            tuple(map(torch.as_tensor, inputs.values())),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,  # several seconds faster
        )
    return np.frombuffer(file.getvalue(), np.uint8)


def _scatter_rows(onnx: Any, rows: Any, _dim: Any, index: Any, values: Any, _alpha: Any) -> Any:
    """index_add on dimension 0. The exporter's own version is wrong for repeated indices."""
    column = onnx.op("Unsqueeze", index, onnx.op("Constant", value_t=torch.tensor([1])))
    return onnx.op("ScatterND", rows, column, values, reduction_s="add")
