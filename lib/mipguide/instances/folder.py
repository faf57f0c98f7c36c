"""A user's folder of MPS and LP files, split by content.

A file's split depends on its text alone. So adding, renaming or compressing files never
reshuffles the others. Files that hold the same model count once, so none is on both sides.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mipguide.disjunctions import Feature
from mipguide.errors import InputError
from mipguide.problem import Problem
from mipguide.runtime.progress import tracked
from mipguide.runtime.writing import write_text
from mipguide.solvers.branches import with_rows_of
from mipguide.solvers.files import EXTENSION, FILE_TYPES, file_format, read_problem, text_chunks

MAX_FILES = 100_000


class File(NamedTuple):
    path: Path
    name: str
    digest: str
    identity: str = ""
    """The same for all files that hold one model."""
    features: tuple[Feature, ...] = ()
    """What a solver must be able to take."""


def list_files(
    folder: Path, index: Path | None = None, skip: Path | None = None, most: int | None = None
) -> list[File]:
    """Each distinct instance below `folder` once, up to `most`, in the order of their digests.

    Hidden files, other types and all below `skip` are passed over. `index` remembers what was
    found, so that only new and changed files are read again.
    """
    paths = instance_paths(folder, skip)
    known: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        known = json.loads(index.read_bytes()) if index else {}
    found: dict[str, Any] = {}

    def remembered(key: str, work: Callable[[Path], Any], path: Path) -> Any:
        found[key] = found.get(key) or known.get(key) or work(path)
        return found[key]

    listed = [
        File(path, path.relative_to(folder).as_posix(), remembered(stamp(path), _digest, path))
        for path in paths
    ]
    files: dict[str, File] = {}
    for file in tracked(sorted(listed, key=lambda file: file.digest), f"reading {folder}"):
        identity, *features = remembered(f"model {file.digest}", _described, file.path)
        files.setdefault(identity, file._replace(identity=identity, features=tuple(features)))
        if len(files) == most:
            break
    if index and found != known:
        write_text(index, json.dumps(found))
    return list(files.values())


def instance_paths(folder: Path, skip: Path | None = None) -> list[Path]:
    """All below the folder, by name."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    paths = sorted(islice(_walk(folder, skip), MAX_FILES + 1))
    if not paths:
        raise InputError(f"{folder}: holds no {FILE_TYPES}")
    if len(paths) > MAX_FILES:
        raise InputError(f"{folder}: over the limit of {MAX_FILES:,} instance files")
    return paths


def solution_files(instances: Sequence[Path]) -> dict[int, Path]:
    """By the instances' numbers, the NAME.sol beside each one that has it."""
    found = {}
    for number, path in enumerate(instances):
        names = (f"{stem}.sol" for stem in (EXTENSION.sub("", path.name), path.name))
        if beside := next(filter(Path.is_file, map(path.with_name, names)), None):
            found[number] = beside
    return found


def split_of(file: File, shares: Mapping[str, float], seed: int) -> str:
    draw = np.random.default_rng([seed, int(file.digest, 16)]).random()
    ends = np.cumsum(list(shares.values()))
    return list(shares)[np.searchsorted(ends, draw * ends[-1], side="right")]


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for chunk in text_chunks(path):
        digest.update(chunk.replace(b"\r", b""))
    return digest.hexdigest()[:16]


def _walk(folder: Path, skip: Path | None) -> Iterator[Path]:
    skipped = skip and skip.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = [f for f in folders if f[0] != "." and Path(parent, f).resolve() != skipped]
        paths = (Path(parent, name) for name in names if name[0] != ".")
        yield from filter(file_format, paths)


def stamp(path: Path) -> str:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _described(path: Path) -> list[str]:
    problem = read_problem(path)
    return [_identity(problem), *problem.disjunctions.features]


def _identity(problem: Problem) -> str:
    """The same for one model under any title, in either format, and in any order."""
    names, (sets, indicators, semi) = problem.names, problem.disjunctions
    disjunctions = [(own.order, *(names[j] for j in own.columns)) for own in sets]
    disjunctions += [(own.value, names[own.switch]) for own in indicators]
    disjunctions += [(0, names[own.column], f"{own.lower:.6g} {own.upper:.6g}") for own in semi]
    problem = with_rows_of(problem, indicators)
    order = np.argsort(problem.names)
    matrix = problem.matrix[:, order].astype(np.float32).sorted_indices()
    sums = matrix @ np.random.default_rng(0).random(problem.columns)
    rows = np.array([[*sums, *-sums], [*problem.row_upper, *-problem.row_lower]])
    rows = rows[:, np.isfinite(rows[1])]
    columns = problem.sign * problem.cost, problem.lower, problem.upper, problem.integer
    values = np.concatenate([*rows[:, np.lexsort(rows)], *(part[order] for part in columns)])
    data = (values.astype(np.float32) + 0).tobytes()  # no -0
    return hashlib.sha256(data + repr(sorted(disjunctions)).encode()).hexdigest()[:16]
