"""A folder to fit from, which builds itself: each instance is kept with its best solution."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mipguide.errors import InputError
from mipguide.instances.copies import store
from mipguide.problem import Problem
from mipguide.solvers.files import EXTENSION, file_format, write_problem
from mipguide.solvers.solution_formats import read_solution
from mipguide.solvers.solutions import write_solution


def record_instance(problem: Problem, folder: Path, source: Path | None, prefix: str = "") -> Path:
    """A copy of its file, if it has one. A problem that is there already is not written again."""
    ending = f"-{problem.digest[:12]}.{file_format(source) if source else 'mps'}.gz"
    for known in folder.glob(f"{prefix or '[!.]'}*{ending}"):
        return known
    path = folder / f"{prefix or time.strftime('%Y%m%d-%H%M%S')}{ending}"
    if source:
        store(source, path)
    else:
        write_problem(problem, path)
    return path


def record_solution(
    problem: Problem, instance: Path, objective: float, values: Mapping[str, float]
) -> None:
    """Unless the one that is there is as good."""
    path = instance.with_name(EXTENSION.sub(".sol", instance.name))
    with suppress(InputError):
        known = read_solution(path).objective
        if known is not None and problem.sign * known <= problem.sign * objective:
            return
    write_solution(objective, values, path)
