"""Solution files as MIPLIB, mipguide, SCIP, Gurobi, HiGHS and CBC write them."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mipguide.errors import InputError
from mipguide.solvers.files.text import decode, read_text

OBJECTIVE = re.compile(
    r"(?:=obj=|objective value:|#\s*objective value =|.* - objective value) *(\S+)", re.IGNORECASE
)
REMARK = re.compile(r"#(?!\S+\s+-?\d\S*$)|solution status:|no solution available|=infeas=|$")
"""A variable's name may start with # too."""
SCIP_COST = re.compile(r"\s+\(obj:[^()]*\)$")
Entries = Iterator[tuple[int, str, str]]
"""A line's number, a variable's name and its value."""


class Solution(NamedTuple):
    """What a file says. Most formats leave out the variables that are 0."""

    values: dict[str, float]
    objective: float | None


def read_solution(path: Path) -> Solution:
    lines = decode(read_text(path)).split("\n")
    first = next((line.strip() for line in lines if line.strip()), "")
    stated = (OBJECTIVE.match(line.strip()) for line in lines)
    entries = _plain
    if first == "Model status":
        entries, stated = _highs, (re.match(r"Objective +(\S+)", line) for line in lines)
    elif first == "Columns":
        entries = _highs_table
    elif " - objective value" in first:
        entries = _cbc
    objective = next(
        (_number(match[1], path, n) for n, match in enumerate(stated, 1) if match), None
    )
    values = {name: _number(value, path, number) for number, name, value in entries(lines)}
    if not values and objective is None:
        raise InputError(f"{path}: holds no solution")
    return Solution(values, objective)


def _number(word: str, path: Path, line: int) -> float:
    try:
        if math.isfinite(value := float(word)):
            return value
    except ValueError:
        pass
    raise InputError(f"{path}: line {line}: expected a name and a number, found {word[:40]!r}")


def _plain(lines: list[str]) -> Entries:
    for number, line in enumerate(map(str.strip, lines), 1):
        if not (REMARK.match(line) or OBJECTIVE.match(line)):
            *name, value = SCIP_COST.sub("", line).rsplit(None, 1)
            yield number, "".join(name), value if name else f"{value} alone"


def _highs(lines: list[str]) -> Entries:
    """A negative count of columns marks the sparse style, whose lines end with an index."""
    for start, line in enumerate(lines, 1):
        if match := re.match(r"# Columns (-?)(\d+)", line.strip()):
            for number, entry in enumerate(lines[start : start + int(match[2])], start + 1):
                name, value, *_ = *entry.rsplit(None, 1 + len(match[1])), "", ""
                yield number, name, value
            return


def _highs_table(lines: list[str]) -> Entries:
    """Its cells may be blank, so they are found by the heading's positions."""
    top = next((number for number, line in enumerate(lines) if "Primal" in line), len(lines) - 1)
    end = lines[top].find("Primal") + len("Primal")
    for number, line in enumerate(lines[top + 1 :], top + 2):
        if not line[:end].strip() or line.strip() == "Rows":
            return
        yield number, line.split()[-1], line[:end].split()[-1]


def _cbc(lines: list[str]) -> Entries:
    """An index, a name, a value and a reduced cost. Any rows come first, numbered apart."""
    entries: list[tuple[int, str, str]] = []
    last = -1
    for number, line in enumerate(lines, 1):
        if match := re.match(r"[\s*]*(\d+)\s+(\S+)\s*(\S*)", line):
            if int(match[1]) <= last:
                entries = []
            last = int(match[1])
            entries.append((number, match[2], match[3]))
    yield from entries
