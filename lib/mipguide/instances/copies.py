"""Our own copies of a user's files, which may move or change during a fit or an experiment."""

import gzip
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mipguide.runtime.progress import heartbeat
from mipguide.runtime.writing import atomic
from mipguide.solvers.files import text_chunks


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
