"""Monte Carlo tree search for backdoors (Khalil, Vaezipoor and Dilkina 2022).

A state is a partial set, an action adds a variable that is fractional in the root LP, a rollout
completes the set at random, and the reward is the tree weight.
"""

import math
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, takewhile
from multiprocessing import get_context
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from mipguide.learning.backdoors.sampling import Backdoor
from mipguide.learning.backdoors.tree_weight import Incumbent, TreeWeight
from mipguide.problem import Floats, Ints, Problem
from mipguide.runtime.checkpoints import Checkpoint
from mipguide.runtime.isolation import die_with
from mipguide.runtime.progress import Progress
from mipguide.runtime.store import Record
from mipguide.runtime.validated import Validated
from mipguide.solvers.relaxation import Root, root_fractionality


class MctsConfig(Validated):
    """The budget and the constants of a search."""

    evaluations: int | None = Field(None, ge=1)
    """Each worker's budget in rollouts. Repeatable, unlike `seconds`."""
    seconds: float | None = Field(None, gt=0)
    """Each worker's budget in CPU seconds. With both budgets, the first one spent ends it."""
    workers: int = Field(1, ge=1, le=256)
    exploration: float = Field(1.0, ge=0)
    pseudocost_weight: float = Field(0.01, ge=0, le=1)
    stop_reward: float = Field(0.99, gt=0)

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        if self.evaluations is None and self.seconds is None:
            raise ValueError("give a budget: evaluations, seconds or both")
        return self


@dataclass
class State:
    """A node of the search tree: a partial backdoor, with the rewards below it."""

    variables: frozenset[int]
    children: dict[int, "State"] = field(default_factory=dict)
    visits: int = 0
    best: float = 0.0
    total: float = 0.0
    total_squares: float = 0.0

    def back_up(self, reward: float) -> None:
        self.visits += 1
        self.best = max(self.best, reward)
        self.total += reward
        self.total_squares += reward**2

    def uct(self, parent_visits: int, exploration: float) -> float:
        """Variance-aware (UCB1-Tuned), around the maximum instead of the mean."""
        rarity = math.log(parent_visits) / self.visits
        variance = self.total_squares / self.visits - (self.total / self.visits) ** 2
        spread = min(0.25, max(variance, 0) + math.sqrt(2 * rarity))
        return self.best + exploration * math.sqrt(rarity * spread)


@dataclass(frozen=True)
class Snapshot(Record):
    """A search so far. Its node cache is not kept, so a resumed search may take other turns."""

    steps: Ints
    """For each: the actions along its path, padded with -1, and then its candidate."""
    rewards: Floats
    gains: Floats
    counts: Floats
    rank: Ints
    seconds: float


class Mcts:
    """One worker's search tree."""

    def __init__(
        self, weigh: TreeWeight, actions: Ints, size: int, settings: MctsConfig, seed: list[int]
    ) -> None:
        self.weigh = weigh
        self.actions = actions
        self.size = min(size, len(actions))
        self.settings = settings
        self.rng = np.random.default_rng(seed)
        self.root = State(frozenset())
        self.weights: dict[Backdoor, float] = {}
        self.steps: list[tuple[int, ...]] = []

    def snapshot(self, seconds: float) -> Snapshot:
        rewards = np.array([self.weights[step[self.size :]] for step in self.steps])
        weigh = self.weigh
        return Snapshot(
            np.array(self.steps), rewards, weigh.gains, weigh.counts, weigh.rank, seconds
        )

    def restore(self, saved: Snapshot) -> None:
        self.weigh.gains, self.weigh.counts, self.weigh.rank = saved.gains, saved.counts, saved.rank
        self.steps = list(map(tuple, saved.steps.tolist()))
        self.rng = np.random.default_rng([*self.rng.integers(2**32, size=2), len(self.steps)])
        for step, reward in zip(self.steps, saved.rewards.tolist(), strict=True):
            self.weights[step[self.size :]] = reward
            (state := self.root).back_up(reward)
            for action in takewhile(lambda action: action >= 0, step[: self.size]):
                state = state.children.setdefault(action, State(state.variables | {action}))
                state.back_up(reward)

    def step(self) -> float:
        """Select, expand, roll out and back up once."""
        path = self._descend()
        chosen = list(path[-1].variables)
        rest = self.rng.choice(np.setdiff1d(self.actions, chosen), self.size - len(chosen), False)
        candidate = tuple(sorted(chosen + rest.tolist()))
        if candidate not in self.weights:
            self.weights[candidate] = self.weigh(candidate)
        for state in path:
            state.back_up(self.weights[candidate])
        actions = [min(child.variables - state.variables) for state, child in pairwise(path)]
        self.steps.append((*actions, *[-1] * (self.size - len(actions)), *candidate))
        return self.weights[candidate]

    def _descend(self) -> list[State]:
        scores = self.weigh.pseudocost_scores()
        scores /= scores.max() or 1
        path = [self.root]
        while len((state := path[-1]).variables) < self.size:
            widening = max(1, math.isqrt(state.visits))
            if len(state.children) < min(widening, len(self.actions) - len(state.variables)):
                return [*path, self._expand(state, scores)]
            path.append(self._select(state, scores))
        return path

    def _expand(self, state: State, scores: Floats) -> State:
        untried = np.setdiff1d(self.actions, [*state.variables, *state.children])
        untried = self.rng.permutation(untried)  # breaks ties
        action = int(untried[scores[untried].argmax()])
        state.children[action] = State(state.variables | {action})
        return state.children[action]

    def _select(self, state: State, scores: Floats) -> State:
        mix = self.settings.pseudocost_weight

        def score(action: int) -> float:
            uct = state.children[action].uct(state.visits, self.settings.exploration)
            return (1 - mix) * uct + mix * scores[action]

        return state.children[max(state.children, key=score)]


def search(
    problem: Problem,
    root: Root,
    incumbent: Incumbent | None,
    size: int,
    settings: MctsConfig,
    seed: int = 0,
    at_least: int = 1,
    processes: int = 1,
) -> dict[Backdoor, float]:
    """The tree weight of every candidate that the workers tried, highest first.

    Workers search apart, on their own seeds, so `processes` does not change the result. Each
    stops early at `stop_reward`, but only once it has `at_least` candidates.
    """
    work = partial(_work, problem, root, incumbent, size, settings, at_least)
    seeds = [[seed, worker] for worker in range(settings.workers)]
    checkpoints = [Checkpoint(f"worker-{worker}.h5") for worker in range(settings.workers)]
    if min(processes, settings.workers) == 1:
        results = list(map(work, seeds, checkpoints))
    else:
        with ProcessPoolExecutor(processes, get_context("spawn"), die_with, (os.getpid(),)) as pool:
            results = list(pool.map(work, seeds, checkpoints))
    weights = {candidate: weight for result in results for candidate, weight in result.items()}
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def _work(
    problem: Problem,
    root: Root,
    incumbent: Incumbent | None,
    size: int,
    settings: MctsConfig,
    at_least: int,
    seed: list[int],
    checkpoint: Checkpoint,
) -> dict[Backdoor, float]:
    started = time.process_time()
    seconds, evaluations = settings.seconds or math.inf, settings.evaluations or math.inf
    actions = np.flatnonzero(root_fractionality(problem, root))
    if len(actions) == 0:
        return {}
    weigh = TreeWeight(problem, root, incumbent)
    mcts = Mcts(weigh, actions, size, settings, seed)
    if checkpoint.saved:
        mcts.restore(saved := Snapshot.load(checkpoint.saved))
        started -= saved.seconds
    else:
        weigh.strong_branch(actions, deadline=started + seconds / 4)
        mcts.step()
    possible = math.comb(len(actions), mcts.size)
    progress = Progress("MCTS")
    while True:
        found = len(mcts.weights)
        spent = max(mcts.root.visits / evaluations, (time.process_time() - started) / seconds)
        good_enough = mcts.root.best >= settings.stop_reward and found >= at_least
        done = spent >= 1 or good_enough or found == possible
        checkpoint.save(lambda path: mcts.snapshot(time.process_time() - started).save(path), done)
        if done:
            return mcts.weights
        progress.update(spent)
        mcts.step()
