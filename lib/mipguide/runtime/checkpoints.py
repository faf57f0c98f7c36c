"""Where a long stage keeps its progress, to continue from there after an interruption."""

import glob
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

PERIOD, WORK_PER_SAVE = 20, 100
"""Between saves lie these seconds, or this many times what a save takes."""
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def kept_beside(output: Path, key: str) -> Iterator[None]:
    """Checkpoints made in this block stay until it succeeds. Those of another `key` are unseen."""
    prefix = f".{output.name}.checkpoint-"
    token = _folder.set(output.with_name(prefix + key))
    try:
        yield
    finally:
        _folder.reset(token)
    for folder in output.parent.glob(f"{glob.escape(prefix)}*"):
        shutil.rmtree(folder, ignore_errors=True)


class Checkpoint:
    """Outside `kept_beside`, it keeps nothing."""

    def __init__(self, name: str) -> None:
        folder = _folder.get()
        self._path = folder / name if folder else None
        self._due = time.monotonic() + PERIOD

    @property
    def saved(self) -> Path | None:
        return self._path if self._path and self._path.exists() else None

    def save(self, write: Callable[[Path], None], now: bool = False) -> None:
        if self._path and (now or time.monotonic() >= self._due):
            started = time.monotonic()
            write(self._path)
            self._due = time.monotonic() + max(PERIOD, WORK_PER_SAVE * (time.monotonic() - started))
