"""MPS and LP files, as modelling tools and solvers write them."""

from pathlib import Path

from mipguide.errors import InputError
from mipguide.problem import Problem
from mipguide.solvers.files.draft import Fault
from mipguide.solvers.files.lp import parse_lp
from mipguide.solvers.files.mps import parse_mps
from mipguide.solvers.files.text import (
    EXTENSION,
    FILE_TYPES,
    decode,
    file_format,
    read_text,
    text_chunks,
)
from mipguide.solvers.files.writer import write_problem, written_names

__all__ = [
    "EXTENSION",
    "FILE_TYPES",
    "decode",
    "file_format",
    "read_problem",
    "text_chunks",
    "write_problem",
    "written_names",
]

PARSERS = {"mps": parse_mps, "lp": parse_lp}


def read_problem(path: Path) -> Problem:
    """The model in a file. An `InputError` gives the line and cause of whatever prevents it."""
    if (extension := file_format(path)) is None:
        raise InputError(f"{path}: not an {FILE_TYPES}")
    try:
        return PARSERS[extension](read_text(path)).problem()
    except Fault as fault:
        cause = str(fault)
    except MemoryError:
        cause = "not enough memory to read it"
    # Raised out here, so that it holds on to nothing that the parser had built.
    raise InputError(f"{path}: {cause}")
