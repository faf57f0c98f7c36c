"""Files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mipguide.errors import InputError

SCRATCH = ".unfinished-"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a scratch path, with the same extension, that becomes `path` if the block succeeds."""
    scratch = path.with_name(f"{SCRATCH}{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb") as file:
            os.fsync(file.fileno())  # or a crash of the machine could leave it empty
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))  # a file's name may not be valid text
