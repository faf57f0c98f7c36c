"""Worker processes that end with their work, and with their parent."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from mipguide.runtime.isolation import die_with


@contextmanager
def process_pool(count: int, prepare: Callable[[], object] = dict) -> Iterator[ProcessPoolExecutor]:
    """Forked, so `prepare` need not be pickled. Work that is still running at the end is killed."""
    others, parent = set(multiprocessing.active_children()), os.getpid()

    def start() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
        die_with(parent)
        prepare()

    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), start)
    try:
        yield pool
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)
