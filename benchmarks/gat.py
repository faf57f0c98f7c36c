"""A training step at batch 32 on the paper's set cover, against the same network on GATv2Conv.

Each network runs in a process of its own, for its peak memory. Usage: python benchmarks/gat.py
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import torch
from torch import Tensor
from torch_geometric.nn import GATv2Conv

from mipguide.instances.sc import SetCover
from mipguide.learning.backdoors.gat import Gat
from mipguide.learning.backdoors.gat_training import Example, step
from mipguide.learning.backdoors.losses import info_nce
from mipguide.learning.graph import PAPER_FEATURES, Graph

BATCH = 32


class Stock(torch.nn.Module):
    """Keeps our saving of embedding each distinct coefficient once."""

    def __init__(self) -> None:
        super().__init__()
        self.layer = GATv2Conv((64, 64), 8, heads=8, edge_dim=64, add_self_loops=False)

    def forward(
        self, sources: Tensor, targets: Tensor, edges: Tensor, index: Tensor, kinds: Tensor
    ) -> Tensor:
        nodes = sources[:, 0], targets[:, 0]
        return self.layer(nodes, index, edges[:, 0].index_select(0, kinds))[:, None]


def measure(stock: bool) -> tuple[float, float]:
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    loss = partial(
        info_nce,
        positives=rng.integers(1000, size=(5, 8)),
        negatives=rng.integers(1000, size=(5, 5, 8)),
        temperature=0.07,
    )
    graphs = [Graph.of(SetCover(rows=1200).generate(seed)) for seed in range(BATCH)]
    network = Gat(graphs, PAPER_FEATURES)
    if stock:
        network.to_constraints, network.to_variables = Stock(), Stock()
    optimiser = torch.optim.Adam(network.parameters())
    seconds = []
    for _ in range(3):
        started = time.process_time()
        step(network, optimiser, [Example(graph, loss) for graph in graphs])
        seconds.append(time.process_time() - started)
    return float(np.median(seconds)), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(measure, [False, True])
    for name, (seconds, memory) in {"mipguide": ours, "GATv2Conv": theirs}.items():
        print(f"{name}: {seconds:.2f} s a step, {memory:.2f} GiB at peak")
    print(f"{theirs[0] / ours[0]:.1f}× faster")
