"""Solution files, in MIPLIB's format: the objective, then each variable's name and value."""

import itertools
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from mipguide.errors import InputError
from mipguide.runtime.writing import write_bytes
from mipguide.solvers.files import EXTENSION

OWN_LINE = re.compile(rb".+ -?\d+(\.\d+|(\.\d+)?e[-+]\d+)\n")
"""A name and Python's spelling of a float."""


def solution_paths(instances: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """`folder`/NAME.sol for each instance. Two that would share a file are refused."""
    owners: dict[Path, Path] = {}
    for path in instances:
        output = folder / f"{EXTENSION.sub('', path.name)}.sol"
        if owners.setdefault(output, path) != path:
            raise InputError(f"{owners[output]} and {path} would both be solved into {output}")
    return {path: output for output, path in owners.items()}


def write_solution(objective: float, values: Mapping[str, float], path: Path) -> Path | None:
    """Replaces an earlier solution of ours. Any other file is set aside: gives its new name."""
    kept = None if _is_own(path) else set_aside(path)
    lines = [("=obj=", objective), *values.items()]
    text = "".join(f"{name} {value!r}\n" for name, value in lines)
    write_bytes(path, text.encode(errors="surrogateescape"))  # names keep their file's bytes
    return kept


def set_aside(path: Path) -> Path | None:
    """Rename the file, if there is one, to the first free of NAME.old, NAME.old2, and so on."""
    try:
        if not path.is_file():
            return None
        names = (Path(f"{path}.old{count if count > 1 else ''}") for count in itertools.count(1))
        return path.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError as error:
        raise InputError(f"{path}: is out of date, and cannot be renamed: {error}") from None


def _is_own(path: Path) -> bool:
    """Whether it has the very form that `write_solution` gives."""
    try:
        with path.open("rb") as file:
            return file.read(5) == b"=obj=" and all(OWN_LINE.fullmatch(b"_" + x) for x in file)
    except OSError:
        return False
