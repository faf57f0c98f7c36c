"""A `Problem` as an MPS or LP file, with every number in full."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from mipguide.errors import InputError
from mipguide.problem import Floats, Problem
from mipguide.runtime.writing import atomic
from mipguide.solvers.branches import stated_bounds, with_rows_of
from mipguide.solvers.files.lp_grammar import HEADER
from mipguide.solvers.files.text import FILE_TYPES, file_format, opener

USABLE_NAME = {
    "mps": re.compile(r"(?!'MARKER')[^\s$*]\S*"),
    "lp": re.compile(r"(?!(?i:inf|infinity|free)$)[^\W\d][\w!#$%&(),.;?@{}~]*"),
}
"""Names that other programs read too."""
TERMS_PER_LINE = 8


def write_problem(problem: Problem, path: Path) -> None:
    """Write MPS or LP, by the extension of `path`.

    If the format cannot hold some variable's name, all are named x0, x1, ..., and rows likewise
    r0, r1, ... An LP file has no ranges, so there a range becomes two rows.
    """
    if (extension := file_format(path)) is None:
        raise InputError(f"{path}: not an {FILE_TYPES}")
    lower, upper = stated_bounds(problem)
    problem = replace(
        with_rows_of(problem, problem.disjunctions.indicators), lower=lower, upper=upper
    )
    names, rows = written_names(problem, extension)
    title = "_".join(path.name.partition(".")[0].split())
    lines = _mps(problem, names, rows, title) if extension == "mps" else _lp(problem, names, rows)
    quick = {"compresslevel": 1} if path.suffix == ".gz" else {}
    with atomic(path) as scratch, opener(path)(scratch, "wb", **quick) as file:
        for text in lines:
            file.write(text.encode(errors="replace"))  # the title may not be valid text


def written_names(problem: Problem, extension: str) -> tuple[Sequence[str], Sequence[str]]:
    """The names that variables and rows have in a file of this format."""

    def usable(names: Sequence[str], count: int, prefix: str) -> Sequence[str]:
        sound = len(set(names)) == count and all(map(USABLE_NAME[extension].fullmatch, names))
        if sound and extension == "lp":
            sound = not HEADER.search("\n".join(["", *names, ""]).encode())
        return names if sound else [f"{prefix}{index}" for index in range(count)]

    return usable(problem.names, problem.columns, "x"), usable(problem.row_names, problem.rows, "r")


def _texts(values: Floats) -> list[str]:
    """The shortest text that reads back as each value."""
    distinct, which = np.unique(np.clip(values, -1e30, 1e30), return_inverse=True)
    texts = [repr(value + 0.0).removesuffix(".0") for value in distinct.tolist()]
    return np.array(texts, object)[which].tolist()


def _mps(problem: Problem, names: Sequence[str], rows: Sequence[str], title: str) -> Iterator[str]:
    """Fields keep to the fixed format's columns as long as the names fit them."""
    objective, taken = "Obj", set(rows)
    while objective in taken:
        objective += "_"
    names, rows = ([name.ljust(8) for name in part] for part in (names, rows))
    objective = objective.ljust(8)
    kinds, sides, ranges = _row_fields(problem.row_lower, problem.row_upper)
    yield f"NAME          {title}\n" + "OBJSENSE\n    MAX\n" * problem.maximise
    yield f"ROWS\n N  {objective}\n"
    yield "".join(f" {kind}  {row}\n" for kind, row in zip(kinds, rows, strict=True))

    yield "COLUMNS\n"
    matrix = problem.matrix.tocsc()
    entry_rows, values = np.array(rows, object)[matrix.indices].tolist(), _texts(matrix.data)
    in_markers = False
    for name, cost, integer, (start, end) in zip(
        names, _texts(problem.cost), problem.integer, pairwise(matrix.indptr.tolist()), strict=True
    ):
        if integer != in_markers:
            in_markers = not in_markers
            yield _marker(in_markers)
        if cost != "0" or start == end:
            yield f"    {name}  {objective}  {cost}\n"
        yield "".join([f"    {name}  {entry_rows[k]}  {values[k]}\n" for k in range(start, end)])
    yield _marker(False) * in_markers

    for section, numbers in (("RHS", np.append(sides, -problem.offset)), ("RANGES", ranges)):
        pairs = zip([*rows, objective], _texts(numbers), strict=False)
        body = "".join(f"    {section:8}  {row}  {text}\n" for row, text in pairs if text != "0")
        yield f"{section}\n{body}" if body or section == "RHS" else ""
    yield "BOUNDS\n"
    sets, indicators, semi = problem.disjunctions
    is_semi = np.isin(np.arange(problem.columns), [own.column for own in semi])
    limits = _texts(problem.lower), _texts(problem.upper)
    bounds = zip(names, *limits, problem.integer, is_semi, strict=True)
    yield "".join(line for bound in bounds for line in _mps_bounds(*bound))
    yield "SOS\n" * bool(sets)
    for index, (order, columns) in enumerate(sets):
        yield f" S{order} set{index}\n"
        yield "".join(f"    {names[j]}  {weight}\n" for weight, j in enumerate(columns, start=1))
    yield "INDICATORS\n" * bool(indicators)
    for row, own in zip(rows[len(rows) - len(indicators) :], indicators, strict=True):
        yield f" IF {row}  {names[own.switch]}  {own.value}\n"
    yield "ENDATA\n"


def _marker(opening: bool) -> str:
    return f"    MARKER    'MARKER'                 '{'INTORG' if opening else 'INTEND'}'\n"


def _row_fields(lower: Floats, upper: Floats) -> tuple[list[str], Floats, Floats]:
    """Each row's type, side and range. A range is laid from the side that makes it exact."""
    if (lower > upper).any():
        raise InputError("an MPS file cannot hold a row whose lower side is above its upper one")
    ranges = np.where(np.isfinite(lower) & np.isfinite(upper), upper - lower, 0)
    greater = np.isfinite(lower) & (upper - ranges != lower)
    kinds = np.select([lower == upper, greater], ["E", "G"], "L")
    return kinds.tolist(), np.where(greater, lower, upper), ranges


def _mps_bounds(name: str, lower: str, upper: str, integer: bool, semi: bool) -> Iterator[str]:
    """Nothing is left to the defaults on which readers differ."""
    if semi:
        yield f" LO BOUND     {name}  {lower}\n SC BOUND     {name}  {upper}\n"
    elif integer and (lower, upper) == ("0", "1"):
        yield f" BV BOUND     {name}\n"
    elif lower == upper:
        yield f" FX BOUND     {name}  {lower}\n"
    elif (lower, upper) == ("-1e+30", "1e+30"):
        yield f" FR BOUND     {name}\n"
    else:
        if lower == "-1e+30":
            yield f" MI BOUND     {name}\n"
        elif lower != "0" or upper.startswith("-"):
            yield f" LO BOUND     {name}  {lower}\n"
        if upper != "1e+30":
            yield f" UP BOUND     {name}  {upper}\n"
        elif integer:
            yield f" PL BOUND     {name}\n"


def _lp(problem: Problem, names: Sequence[str], rows: Sequence[str]) -> Iterator[str]:
    def terms(values: Sequence[str], variables: Sequence[str]) -> str:
        signed = (value if value[0] == "-" else f"+{value}" for value in values)
        words = [f"{value} {name}" for value, name in zip(signed, variables, strict=True)]
        starts = range(0, len(words), TERMS_PER_LINE)
        return "\n ".join(" ".join(words[start : start + TERMS_PER_LINE]) for start in starts)

    # Every variable is in the objective, which keeps their order.
    offset = f" {problem.offset:+}" if problem.offset else ""
    yield "Maximize\n" if problem.maximise else "Minimize\n"
    yield f" {terms(_texts(problem.cost), names)}{offset}\nSubject To\n"
    matrix = problem.matrix
    values, variables = _texts(matrix.data), np.array(names, object)[matrix.indices].tolist()
    sides = _texts(problem.row_lower), _texts(problem.row_upper)
    sets, indicators, semi = problem.disjunctions
    switches = [""] * (len(rows) - len(indicators))
    switches += [f"{names[own.switch]} = {own.value} -> " for own in indicators]
    for row, switch, lower, upper, (start, end) in zip(
        rows, switches, *sides, pairwise(matrix.indptr), strict=True
    ):
        body = switch + (terms(values[start:end], variables[start:end]) or f"0 {names[0]}")
        if lower == upper:
            yield f" {row}: {body} = {lower}\n"
        elif lower == "-1e+30":
            yield f" {row}: {body} <= {upper}\n"
        else:
            yield f" {row}: {body} >= {lower}\n"
            if upper != "1e+30":
                yield f" {row}_upper: {body} <= {upper}\n"
    yield "Bounds\n"
    for name, lower, upper in zip(names, _texts(problem.lower), _texts(problem.upper), strict=True):
        yield f" {lower} <= {name} <= {upper}\n".replace(" -1e+30", " -inf").replace(
            "1e+30", "+inf"
        )
    yield "Generals\n" + "".join(f" {names[j]}\n" for j in np.flatnonzero(problem.integer).tolist())
    yield "Semi-continuous\n" * bool(semi) + "".join(f" {names[own.column]}\n" for own in semi)
    yield "SOS\n" * bool(sets)
    for index, (order, columns) in enumerate(sets):
        yield f" set{index}: S{order}::\n"
        yield "".join(f"  {names[j]}:{weight}\n" for weight, j in enumerate(columns, start=1))
    yield "End\n"
