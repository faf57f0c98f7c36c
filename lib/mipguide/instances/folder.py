"""A user's folder of MPS and LP files, split by content.

A file's split depends on its text alone. So adding, renaming or compressing files never
reshuffles the others, and a copy can never land on both sides of a split.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mipguide.errors import InputError
from mipguide.solvers.files import file_format, text_chunks


class File(NamedTuple):
    path: Path
    name: str
    digest: str


def list_files(folder: Path) -> list[File]:
    """Each distinct instance below `folder`, once. Hidden files and other types are passed over."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    files: dict[str, File] = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in name.parts)
        if file_format(path) and not hidden and not path.is_dir():
            digest = _digest(path)
            files.setdefault(digest, File(path, name.as_posix(), digest))
    if not files:
        raise InputError(f"{folder}: holds no .mps, .lp, .mps.gz or .lp.gz files")
    return list(files.values())


def split_of(file: File, shares: Mapping[str, float], seed: int) -> str:
    draw = np.random.default_rng([seed, int(file.digest, 16)]).random()
    ends = np.cumsum(list(shares.values()))
    return list(shares)[np.searchsorted(ends, draw * ends[-1], side="right")]


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for chunk in text_chunks(path):
        digest.update(chunk.replace(b"\r", b""))
    return digest.hexdigest()[:16]
