"""An experiment's own copies of a user's files, which may move or change while it runs."""

import gzip
import os
import shutil
import signal
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from mipguide.fitting.budget import STARTED
from mipguide.isolation import die_with
from mipguide.solvers.files import text_chunks
from mipguide.writing import atomic

HEARTBEAT_SECONDS = 5.0


def store(source: Path, copy: Path) -> None:
    """Gzipped."""
    with atomic(copy) as scratch:
        if source.suffix.lower() == ".gz":
            shutil.copyfile(source, scratch)
            return
        with gzip.open(scratch, "wb", compresslevel=1) as file:
            file.writelines(text_chunks(source))


def store_missing(sources: Mapping[Path, Path], threads: int) -> None:
    """`sources` gives each copy's file."""
    if not (missing := [copy for copy in sources if not copy.exists()]):
        return
    with heartbeat(f"copying {len(missing)} files"), ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda copy: store(sources[copy], copy), missing))


@contextmanager
def heartbeat(activity: str) -> Iterator[None]:
    """Say what is going on for as long as the block runs, in lines that `mipguide fit` shows."""
    started, parent = time.monotonic(), os.getpid()
    prefix = "fit: " if STARTED in os.environ else ""

    def beat() -> None:
        die_with(parent)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            line = f"{prefix}{activity}: {time.monotonic() - started:.0f} s so far\n"
            os.write(2, os.fsencode(line))

    # Not a thread, which would stand still while HiGHS reads a large file.
    process = get_context("fork").Process(target=beat)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()
