"""What is worked out about a problem on the way to its guidance."""

import importlib
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from mipguide.errors import InputError
from mipguide.guidance import Cuts, Guidance
from mipguide.learning.cuts.features import FEATURES, features, standardised
from mipguide.learning.cuts.pool import LAST_START, Pool, generate
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model
from mipguide.problem import Floats, Problem
from mipguide.runtime.isolation import CrashError, cpu_seconds, isolated
from mipguide.solvers.relaxation import Relaxation, root_fractionality

T = TypeVar("T")


class Case:
    """A problem to guide once. A method and its bases share what is worked out about it."""

    def __init__(
        self, problem: Problem, seed: int = 0, solver: str = "scip", seconds: float | None = None
    ) -> None:
        """`seconds` is the wall time that all calls of `in_time` may take together."""
        self.problem = problem
        self.seed, self.solver = seed, solver
        self.seconds = self._seconds_left = seconds
        self.skipped: list[str] = []
        """What `in_time` left out, and why."""
        self._is_apart = False

    def in_time(self, part: str, work: Callable[["Case"], T], otherwise: T) -> T:
        """The part that `work` makes of this case, unless that takes too long.

        Nothing else stops an LP or a network, not even Ctrl-C, so it has a process of its own.
        """
        if self._seconds_left is None:
            return work(self)

        def apart() -> T:
            self._is_apart = True
            return work(self)

        started, fault = time.monotonic(), ""
        try:
            if self._seconds_left > 0:
                return isolated(apart, self._seconds_left)
        except CrashError as error:
            fault = f"their process {error}"
        finally:
            self._seconds_left -= time.monotonic() - started
        if self._seconds_left <= 0:
            fault = f"they need more than the {self.seconds:.3g} s that guidance may take"
        self.skipped.append(f"{part} skipped: {fault}")
        return otherwise

    @cached_property
    def rng(self) -> "np.random.Generator":
        """The same for every method, so that a refinement sees the very guidance its base gave."""
        return np.random.default_rng([self.seed, int(self.problem.digest[:16], 16)])

    @cached_property
    def graph(self) -> Graph:
        return Graph.of(self.problem)

    @cached_property
    def fractionality(self) -> Floats:
        return root_fractionality(self.problem, Relaxation(self.problem).root())

    @property
    def degree_scores(self) -> Floats:
        """The rule that needs no learning: column degree × root fractionality."""
        return self.problem.degree * self.fractionality

    @cached_property
    def pool(self) -> Pool:
        """Empty if the separators crash or hang."""
        preload(separators=True)
        if self._is_apart:
            return generate(self.problem)
        try:
            return isolated(partial(generate, self.problem), 20 * LAST_START)
        except CrashError:
            return Pool(Cuts(), np.zeros(0))

    @cached_property
    def cut_features(self) -> Floats:
        return standardised(features(self.problem, self.pool))

    def variable_scores(self, model: Model) -> np.ndarray:
        return _one_each(model.logits(**self.graph.inputs()), self.problem.columns)

    def cut_scores(self, by: Model | str) -> np.ndarray:
        """By a network, which takes each cut as a bag of one, or by the feature of that name."""
        if isinstance(by, str):
            return self.cut_features[:, FEATURES.index(by)]
        return _one_each(by.logits(features=self.cut_features.astype(np.float32)), len(self.pool))


def _one_each(scores: np.ndarray, count: int) -> np.ndarray:
    if scores.shape != (count,) or scores.dtype.kind != "f":
        raise InputError(f"the network is damaged: it does not give {count} scores")
    return scores


Guide = Callable[[Case], Guidance]


def timed(guide: Guide, case: Case) -> tuple[Guidance, float]:
    started = cpu_seconds()
    return guide(case), cpu_seconds() - started


def preload(*models: Model, separators: bool) -> None:
    """Networks and separators load once, like the solver's library, and not for each solve."""
    for model in models:
        if model.network.size:
            _ = model.loaded
    if separators:
        importlib.import_module("mipguide.solvers.cbc.cgl")
