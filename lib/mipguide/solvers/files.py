"""MPS and LP files, read and written by HiGHS, which hands over whole arrays."""

import codecs
import dataclasses
import gzip
import mmap
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import highspy
import numpy as np
from scipy.sparse import csc_array

from mipguide.errors import InputError
from mipguide.problem import Problem
from mipguide.writing import atomic

MAX_BYTES = 4 * 2**30
"""Of text, after decompression: about a hundred million nonzeros."""
CHUNKS_BEFORE_MEASURING = 64
"""Of 1 MiB. A longer file is measured before any more of it is stored."""
EXTENSION = re.compile(r"\.(mps|lp)(\.gz)?$", re.IGNORECASE)
END = {"mps": "ENDATA", "lp": "End"}
MODEL_SECTION = re.compile(
    rb"(?i)\n[ \t]*(NAME|OBJSENSE|ROWS|COLUMNS|RHS|RANGES|BOUNDS|SOS|INDICATORS|ENDATA"
    rb"|QUADOBJ|QC?MATRIX|[QC]SECTION|LAZYCONS|GENCONS|PWLOBJ)(?!\S)"
)
"""Other text after ENDATA, such as MIPLIB's IMPORTANCES, leaves the model as it is."""
Kind = highspy.HighsVarType
LOSSES = re.compile(r"ignored$|same name|not defined|too large", re.IGNORECASE)
"""HiGHS's warnings that it read something other than what the file says."""
REPEATED = re.compile(r'duplicate nonzero \S+ in row "|ignored \d+ undefined rows 0')


def file_format(path: Path) -> str | None:
    match = EXTENSION.search(path.name)
    return match[1].lower() if match else None


def text_chunks(path: Path) -> Iterator[bytes]:
    """The file's text, decompressed."""
    opened: Callable[[], Any] = partial(
        gzip.open if path.suffix.lower() == ".gz" else open, path, "rb"
    )
    try:
        with opened() as file:
            for count, chunk in enumerate(iter(partial(file.read, 2**20), b"")):
                if count == CHUNKS_BEFORE_MEASURING:
                    with opened() as ahead:
                        ahead.seek(MAX_BYTES)
                        if ahead.read(1):
                            limit = f"{MAX_BYTES >> 30} GiB of text"
                            raise InputError(f"{path}: over the limit of {limit}")
                yield chunk if count else chunk.removeprefix(codecs.BOM_UTF8)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_problem(path: Path) -> Problem:
    """Read an MPS or LP file, plain or gzipped, or say what it holds that a `Problem` cannot."""
    if (extension := file_format(path)) is None:
        raise InputError(f"{path}: not an .mps, .lp, .mps.gz or .lp.gz file")
    try:
        with tempfile.TemporaryDirectory() as folder:
            # A plain copy: HiGHS wants lower-case extensions, and reads a cut-off archive silently.
            copy = Path(folder, f"problem.{extension}")
            with copy.open("wb") as file:
                file.writelines(text_chunks(path))
            _check_end(copy)
            return _read(copy)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot unpack it in {tempfile.gettempdir()}: {error}") from None


def _check_end(path: Path) -> None:
    """HiGHS reads a file that stops early, and ignores whatever follows an ENDATA."""
    last = END[path.suffix[1:]]
    missing = ValueError(f"empty, cut off or not text: no {last} line")
    if not path.stat().st_size:
        raise missing
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        end = text.find(b"\nENDATA")
        if end >= 0 and MODEL_SECTION.search(text, end + 1):
            raise ValueError("goes on after ENDATA, with a second model or a quadratic part")
        # A pattern that starts with plain letters is found many times faster.
        word = last.lower().encode()
        if not re.search(rb"(?m)%b(?<!\S%b)\s*(\\.*)?$" % (word, word), text[-(2**20) :].lower()):
            raise missing


def _read(path: Path) -> Problem:
    highs = highspy.Highs()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", 1e-12)  # its lowest
    log: list[str] = []
    highs.cbLogging.subscribe(lambda event: log.append(event.message.splitlines()[0].strip()))
    failed = highs.readModel(str(path)) == highspy.HighsStatus.kError
    faults = [line for line in log if line.startswith("ERROR") or LOSSES.search(line)]
    others = [line for line in faults if not REPEATED.search(line)]
    if failed or others:
        raise ValueError(others[0].partition(":")[2].strip() if others else "cannot be read")
    problem = _problem(highs)
    if not faults:
        return problem
    # Repeated coefficients add up, as in SCIP and Gurobi. HiGHS keeps only the first.
    from mipguide.solvers.scip.live import matrix_in

    try:
        matrix = matrix_in(path, highs.getLp().row_names_, problem.names)
    except (OSError, KeyError):
        raise ValueError(faults[0].partition(":")[2].strip()) from None
    return dataclasses.replace(problem, matrix=matrix)


def _problem(highs: highspy.Highs) -> Problem:
    lp = highs.getLp()
    kinds = np.array([kind.value for kind in lp.integrality_] or [0] * lp.num_col_)
    if highs.getHessianNumNz():
        raise ValueError("quadratic objectives are not supported")
    if np.isin(kinds, [Kind.kSemiContinuous.value, Kind.kSemiInteger.value]).any():
        raise ValueError("semi-continuous and semi-integer variables are not supported")
    if lp.num_col_ == 0:
        raise ValueError("holds no variables")
    # As arrays, where the LP's own fields are lists. They have a spare entry if they are empty.
    _, starts, rows, values = highs.getColsEntries(lp.num_col_, np.arange(lp.num_col_, dtype="i4"))
    count = highs.getNumNz()
    entries = values[:count], rows[:count], np.append(starts, count)
    return Problem(
        cost=np.array(lp.col_cost_),
        matrix=csc_array(entries, (lp.num_row_, lp.num_col_), float).tocsr(),
        row_lower=np.array(lp.row_lower_),
        row_upper=np.array(lp.row_upper_),
        lower=np.array(lp.col_lower_),
        upper=np.array(lp.col_upper_),
        integer=kinds == Kind.kInteger.value,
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
        try:
            _check_end(scratch)
        except ValueError:  # HiGHS does not notice
            raise OSError("the disk is full") from None
