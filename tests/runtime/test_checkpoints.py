"""Searches and training continue from where they were interrupted."""

from functools import partial

import numpy as np
import pytest
import torch

from mipguide.instances import GENERATORS
from mipguide.learning.backdoors import gat_training as training
from mipguide.learning.backdoors import mcts
from mipguide.learning.backdoors.gat_config import GatConfig
from mipguide.learning.backdoors.losses import listwise
from mipguide.learning.backdoors.tree_weight import Incumbent
from mipguide.learning.cuts.networks import Bags, Schedule, fit_tabnet
from mipguide.learning.graph import Graph
from mipguide.runtime import checkpoints
from mipguide.solvers import solve
from mipguide.solvers.relaxation import Relaxation

PROBLEM = GENERATORS["gisp"](nodes=30).generate(0)


def interrupted(tmp_path, monkeypatch, owner, name, after, work):
    """`work`, stopped in call number `after` of a step and run again: its result and its steps."""
    step, calls = getattr(owner, name), []

    def counted(*arguments):
        calls.append(1)
        if len(calls) == after:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(owner, name, counted)
    monkeypatch.setattr(checkpoints, "PERIOD", 0)
    monkeypatch.setattr(checkpoints, "WORK_PER_SAVE", 0)
    with pytest.raises(KeyboardInterrupt), checkpoints.kept_beside(tmp_path / "out", "a"):
        work()
    with checkpoints.kept_beside(tmp_path / "out", "a"):
        result = work()
    assert list(tmp_path.iterdir()) == []
    return result, len(calls) - 1


def test_training_continues_to_the_same_model(tmp_path, monkeypatch):
    graphs = [Graph.of(GENERATORS["gisp"](nodes=20).generate(seed)) for seed in range(3)]
    examples = [
        training.Example(g, partial(listwise, shares=g.fractionality + 0.1, among=g.integer))
        for g in graphs
    ]
    work = partial(training.train_gat, examples, [], GatConfig(epochs=4, batch_size=1, width=8))
    whole = work()
    resumed, steps = interrupted(tmp_path, monkeypatch, training, "step", 7, work)
    assert steps == 4 * 3
    assert resumed.network.tobytes() == whole.network.tobytes()
    assert list(resumed.history["train"]) == list(whole.history["train"])


def test_tabnet_continues_with_the_same_masks_and_dropout(tmp_path, monkeypatch):
    bags = Bags(np.random.default_rng(0).normal(size=(16, 14)), np.arange(16) % 2.0)
    work = partial(fit_tabnet, bags, bags, Schedule(3, 16, 0.01), 3, 0.2, 0.2, 0)
    whole = work()
    resumed, steps = interrupted(tmp_path, monkeypatch, torch.Tensor, "backward", 5, work)
    assert steps == 3 + 3
    assert resumed.network.tobytes() == whole.network.tobytes()


def test_a_search_keeps_what_it_has_weighed(tmp_path, monkeypatch):
    case = PROBLEM, Relaxation(PROBLEM).root(), Incumbent(solve(PROBLEM).objective, True), 3
    start = mcts.search(*case, mcts.MctsConfig(evaluations=19, stop_reward=2))
    work = partial(mcts.search, *case, mcts.MctsConfig(evaluations=30, stop_reward=2))
    resumed, steps = interrupted(tmp_path, monkeypatch, mcts.Mcts, "step", 20, work)
    assert steps == 30
    assert start.items() < resumed.items()
