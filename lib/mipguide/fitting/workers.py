"""One process for each core of a fit, and the jobs that they take."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, Self

from mipguide.fitting.timer import Timer
from mipguide.runtime.pool import process_pool


class Job(NamedTuple):
    """A worker's next piece of work."""

    work: Callable[[Timer], Any]
    """Runs in a worker."""
    done: Callable[[Any], object]
    """Takes its result, in the main process."""


class Workers:
    """A pool of processes, each with a `Timer`."""

    def __init__(self, cores: int, timer: Timer) -> None:
        self.cores = cores
        self._running: dict[Future, Job] = {}
        self._stack = ExitStack()
        self._pool = self._stack.enter_context(process_pool(cores, partial(_start, timer)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def busy(self) -> int:
        return len(self._running)

    def now(self) -> float:
        return time.time()

    def start(self, job: Job) -> None:
        self._running[self._pool.submit(_call, job.work)] = job

    def finished(self, patience: float) -> list[tuple[Job, Any]]:
        """Waits up to `patience` seconds for some jobs, and gives them with their results."""
        done = wait(self._running, patience, FIRST_COMPLETED).done
        return [(self._running.pop(future), future.result()) for future in done]


_timer: Timer


def _start(timer: Timer) -> None:
    global _timer
    _timer = timer


def _call(work: Callable[[Timer], Any]) -> Any:
    return work(_timer)
