"""Timed solves of a fit's instances, on one worker process for each core."""

import dataclasses
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from mipguide.case import Case, timed
from mipguide.fitting.state import Fit, Slot
from mipguide.guidance import Guidance
from mipguide.isolation import die_with
from mipguide.solvers.files import read_problem
from mipguide.solvers.ledger import Ledger
from mipguide.solvers.space import Choices

T = TypeVar("T")
FIRST_SEED = 2_000_000
"""Above every seed that a config can name, so that no test seed takes part."""
CACHED = 40
"""Problems in each worker."""


class Time(NamedTuple):
    seconds: float
    """With overhead. A run that did not finish counts as its limit."""
    finished: bool
    nodes: int = 0


class Bench:
    """One worker's view of the instances."""

    def __init__(self, fit: Fit, instances: Sequence[Path], ledger: Path) -> None:
        self.fit, self.folder = fit, ledger
        self.problem = lru_cache(CACHED)(lambda instance: read_problem(instances[instance]))
        self._learned = lru_cache(4 * CACHED)(self._guide)

    def ledger(self, instance: int, solver: str | None = None) -> Ledger:
        return Ledger(self.folder, self.problem(instance), solver or self.fit.blank.solver)

    def time(self, solves: Ledger, choices: Choices, slot: Slot, limit: float) -> Time:
        """`solves` is the slot's ledger, which checks the runs against each other."""
        learned = {knob: choices[knob] for knob in ("priorities", "cuts") if knob in choices}
        guidance, overhead = self._learned(slot.instance, tuple(learned.items()))
        if overhead >= limit:
            return Time(limit, False)
        guidance = dataclasses.replace(guidance, settings=self.fit.space.settings(choices))
        # The limit is in wall time, which runs a little ahead of CPU time.
        run = solves.solve(guidance, 1.05 * (limit - overhead) + 0.01, FIRST_SEED + slot.seed)
        if run.status in ("time_limit", "error") or run.seconds + overhead > limit:
            return Time(limit, False)
        return Time(run.seconds + overhead, True, run.nodes)

    def _guide(self, instance: int, learned: tuple[tuple[str, str], ...]) -> tuple[Guidance, float]:
        if not learned:
            return Guidance(), 0.0
        policy = self.fit.policy(dict(learned))
        policy.preload()
        guidance, overhead = timed(policy.guide, Case(self.problem(instance)))
        return guidance, self.ledger(instance).overhead(repr(learned), guidance, 0, overhead)


class Arena:
    """Work is a function of a `Bench`, which sees the fit as it was when the arena opened."""

    def __init__(self, fit: Fit, instances: Sequence[Path], ledger: Path) -> None:
        self.cores = fit.cores
        arguments = os.getpid(), Bench(fit, instances, ledger)
        self._pool = ProcessPoolExecutor(fit.cores, get_context("fork"), _start, arguments)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        for worker in self._pool._processes.values() if kind else ():
            worker.kill()  # or an error would wait for their solves
        self._pool.shutdown(cancel_futures=True)

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._pool.submit(_call, work, *arguments)

    def each(
        self, work: Callable[..., T], items: Iterable[Any], last_start: float = math.inf
    ) -> Iterator[tuple[Any, T]]:
        """Each item with its result, as they finish. An item is drawn only when a core is free."""
        running: dict[Future[T], Any] = {}
        waiting = iter(items)
        while True:
            while len(running) < self.cores and time.time() < last_start:
                if (item := next(waiting, None)) is None:
                    break
                running[self.submit(work, item)] = item
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


_bench: Bench


def _start(parent: int, bench: Bench) -> None:
    global _bench
    die_with(parent)
    _bench = bench


def _call(work: Callable[..., T], *arguments: Any) -> T:
    return work(_bench, *arguments)
