"""MPS and LP files, read and written by HiGHS, which hands over whole arrays."""

import codecs
import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import highspy
import numpy as np
from scipy.sparse import csc_array

from mipguide.errors import InputError
from mipguide.problem import Floats, Problem
from mipguide.store import atomic, write_text

MAX_BYTES = 4 * 2**30
"""Of text, after decompression: about a hundred million nonzeros."""
EXTENSION = re.compile(r"\.(mps|lp)(\.gz)?$", re.IGNORECASE)
END = {"mps": "ENDATA", "lp": "End"}
Kind = highspy.HighsVarType
LOSSES = re.compile(r"ignored$|same name|not defined|too large", re.IGNORECASE)
"""HiGHS's warnings that it read something other than what the file says."""


def file_format(path: Path) -> str | None:
    match = EXTENSION.search(path.name)
    return match[1].lower() if match else None


def text_chunks(path: Path) -> Iterator[bytes]:
    """The file's text, decompressed."""
    size = 0
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            while chunk := file.read(2**20):
                chunk = chunk if size else chunk.removeprefix(codecs.BOM_UTF8)
                if (size := size + len(chunk)) > MAX_BYTES:
                    raise InputError(f"{path}: over the limit of {MAX_BYTES >> 30} GiB of text")
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_problem(path: Path) -> Problem:
    """Read an MPS or LP file, plain or gzipped, or say what it holds that a `Problem` cannot."""
    if (extension := file_format(path)) is None:
        raise InputError(f"{path}: not an .mps, .lp, .mps.gz or .lp.gz file")
    highs = highspy.Highs()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", 1e-12)  # its lowest
    log: list[str] = []
    highs.cbLogging.subscribe(lambda event: log.append(event.message.splitlines()[0].strip()))
    with tempfile.TemporaryDirectory() as folder:
        # A plain copy: HiGHS wants lower-case extensions, and reads a cut-off archive in silence.
        copy = Path(folder, f"problem.{extension}")
        with copy.open("w+b") as file:
            file.writelines(text_chunks(path))
            file.seek(max(0, file.tell() - 2**20))
            if not re.search(rb"(?im)(^|\s)%b\s*(\\.*)?$" % END[extension].encode(), file.read()):
                raise InputError(f"{path}: empty, cut off or not text: no {END[extension]} line")
        failed = highs.readModel(str(copy)) == highspy.HighsStatus.kError
    faults = [line for line in log if line.startswith("ERROR") or LOSSES.search(line)]
    try:
        if failed or faults:
            raise ValueError(faults[0].partition(":")[2].strip() if faults else "cannot be read")
        return _problem(highs)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _problem(highs: highspy.Highs) -> Problem:
    lp = highs.getLp()
    kinds = lp.integrality_ or [Kind.kContinuous] * lp.num_col_
    if highs.getHessianNumNz():
        raise ValueError("quadratic objectives are not supported")
    if {Kind.kSemiContinuous, Kind.kSemiInteger} & set(kinds):
        raise ValueError("semi-continuous and semi-integer variables are not supported")
    if lp.num_col_ == 0:
        raise ValueError("holds no variables")
    entries = lp.a_matrix_
    shape = lp.num_row_, lp.num_col_
    return Problem(
        cost=np.array(lp.col_cost_),
        matrix=csc_array((entries.value_, entries.index_, entries.start_), shape, float).tocsr(),
        row_lower=np.array(lp.row_lower_),
        row_upper=np.array(lp.row_upper_),
        lower=np.array(lp.col_lower_),
        upper=np.array(lp.col_upper_),
        integer=np.array([kind == Kind.kInteger for kind in kinds]),
        names=tuple(lp.col_names_),
        maximise=lp.sense_ == highspy.ObjSense.kMaximize,
        offset=lp.offset_,
    )


def write_problem(problem: Problem, path: Path) -> None:
    """Write MPS or LP, by the extension of `path`."""
    lp = highspy.HighsLp()
    lp.model_name_ = path.stem
    lp.num_row_, lp.num_col_ = problem.rows, problem.columns
    lp.sense_ = highspy.ObjSense.kMaximize if problem.maximise else highspy.ObjSense.kMinimize
    lp.col_cost_, lp.offset_ = problem.cost, problem.offset
    lp.col_lower_, lp.col_upper_ = problem.lower, problem.upper
    lp.row_lower_, lp.row_upper_ = problem.row_lower, problem.row_upper
    lp.col_names_, lp.row_names_ = list(problem.names), [f"r{i}" for i in range(problem.rows)]
    lp.integrality_ = [Kind.kInteger if flag else Kind.kContinuous for flag in problem.integer]
    columns, entries = problem.matrix.tocsc(), lp.a_matrix_
    entries.start_, entries.index_, entries.value_ = columns.indptr, columns.indices, columns.data
    highs = highspy.Highs()
    highs.silent()
    highs.passModel(lp)
    with atomic(path) as scratch:
        if highs.writeModel(str(scratch)) == highspy.HighsStatus.kError:
            raise OSError("HiGHS could not open it")


def solution_paths(instances: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """`folder`/NAME.sol for each instance. Two that would share a file are refused."""
    owners: dict[Path, Path] = {}
    for path in instances:
        output = folder / f"{EXTENSION.sub('', path.name)}.sol"
        if owners.setdefault(output, path) != path:
            raise InputError(f"{owners[output]} and {path} would both be solved into {output}")
    return {path: output for output, path in owners.items()}


def write_solution(problem: Problem, x: Floats, path: Path) -> None:
    """MIPLIB's format: the objective, then each variable's name and value."""
    lines = [("=obj=", problem.objective(x)), *zip(problem.names, x.tolist(), strict=True)]
    write_text(path, "".join(f"{name} {value!r}\n" for name, value in lines))
