"""Progress: bars for commands, and whole lines for stages, whose jobs share one terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread
from typing import Any, TypeVar

T = TypeVar("T")
QUIET_SECONDS, HEARTBEAT_SECONDS = 30, 5.0


class Progress:
    """Prints how far some work has come, and the time left."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._started = self._shown = time.monotonic()

    def update(self, fraction: float) -> None:
        now = time.monotonic()
        if now - self._shown >= QUIET_SECONDS and 0 < fraction < 1:
            self._shown = now
            left = timedelta(seconds=round((now - self._started) * (1 / fraction - 1)))
            print(f"{self._label}: {fraction:.0%}, about {left} left", file=sys.stderr, flush=True)


def tracked(items: Sequence[T], label: str) -> Iterator[T]:
    progress = Progress(label)
    for done, item in enumerate(items, start=1):
        yield item
        progress.update(done / len(items))


@contextmanager
def heartbeat(activity: str) -> Iterator[None]:
    """Say what is going on for as long as the block runs."""
    started, ended = time.monotonic(), Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            seconds = time.monotonic() - started
            print(f"{activity}: {seconds:.0f} s so far", file=sys.stderr, flush=True)

    (thread := Thread(target=beat)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def bar(total: float, layout: str) -> Iterator[Any]:
    """A tqdm bar on stderr, which is cleared at the end; or None if that is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # or it starts a thread, in a process that forks
    with tqdm(total=total, bar_format=layout, leave=False, dynamic_ncols=True) as shown:
        yield shown
