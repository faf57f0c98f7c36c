"""What all training shares: input scaling, keeping the best epoch, and export to ONNX."""

import copy
import io
import math
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mipguide.runtime.checkpoints import Checkpoint
from mipguide.runtime.progress import tracked
from mipguide.runtime.writing import write_bytes

OPSET = 18
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
if DEVICE == "cuda":  # whose sums otherwise come in any order, so that a seed would not repeat
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)


class Standardise(nn.Module):
    """Fixed, from the training data. Features that are constant there are ignored."""

    mean: Tensor
    factor: Tensor

    def __init__(
        self, blocks: Sequence[np.ndarray], used: int | None = None, limit: float = 10
    ) -> None:
        super().__init__()
        self.limit = limit
        values = torch.from_numpy(np.concatenate(blocks)).double()
        deviation = values.std(dim=0, correction=0)
        factor = torch.where(deviation > 1e-5, 1 / deviation, 0)
        factor[len(factor) if used is None else used :] = 0
        self.register_buffer("mean", values.mean(dim=0).nan_to_num().float())
        self.register_buffer("factor", factor.float())

    def forward(self, features: Tensor) -> Tensor:
        return ((features - self.mean) * self.factor).clamp(-self.limit, self.limit)


def run_epochs(
    name: str,
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    epochs: int,
    train: Callable[[], float],
    validate: Callable[[], float],
) -> dict[str, np.ndarray]:
    """Leave `network` at its lowest validation loss, and give both losses by epoch.

    Where `validate` gives NaN, for lack of data, the training loss decides. `name` is that of the
    checkpoint, from which an interrupted training continues to the same result.
    """
    checkpoint = Checkpoint(f"{name}.pt")
    losses = []
    best, lowest = copy.deepcopy(network.state_dict()), math.inf
    if checkpoint.saved:
        weights, moments, random, losses, best, lowest, *gpus = torch.load(
            checkpoint.saved, map_location="cpu", weights_only=True
        )
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
        torch.set_rng_state(random)
        torch.cuda.set_rng_state_all(gpus[: torch.cuda.device_count()])

    def write(path: Path) -> None:
        state = network.state_dict(), optimiser.state_dict(), torch.get_rng_state()
        gpus = torch.cuda.get_rng_state_all()
        torch.save((*state, losses, best, lowest, *gpus), image := io.BytesIO())
        write_bytes(path, image.getvalue())

    for _ in tracked(range(len(losses), epochs), "training"):
        network.train()
        train_loss = train()
        network.eval()
        with torch.no_grad():
            losses.append((train_loss, loss := validate()))
        if (loss := train_loss if math.isnan(loss) else loss) < lowest:
            best, lowest = copy.deepcopy(network.state_dict()), loss
        checkpoint.save(write)
    network.load_state_dict(best)
    network.eval()
    return dict(zip(["train", "validation"], np.array(losses).T, strict=True))


def export(
    network: nn.Module, inputs: Mapping[str, np.ndarray], axes: Mapping[str, dict[int, str]]
) -> np.ndarray:
    """`axes` names the dimensions of the example `inputs` that may vary."""
    file = io.BytesIO()
    torch.onnx.register_custom_op_symbolic("aten::index_add", _scatter_rows, OPSET)
    with warnings.catch_warnings(action="ignore"):  # about tracing, and this exporter's age
        torch.onnx.export(
            network.cpu().eval(),
            tuple(map(torch.as_tensor, inputs.values())),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,  # exports in a fraction of a second
        )
    return np.frombuffer(file.getvalue(), np.uint8)


def _scatter_rows(onnx: Any, rows: Any, _dim: Any, index: Any, values: Any, _alpha: Any) -> Any:
    """index_add on dimension 0. The exporter's own version is wrong for repeated indices."""
    column = onnx.op("Unsqueeze", index, onnx.op("Constant", value_t=torch.tensor([1])))
    return onnx.op("ScatterND", rows, column, values, reduction_s="add")
