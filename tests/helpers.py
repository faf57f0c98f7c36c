"""Small problems with independent answers, and the optional shared data."""

import csv
import itertools
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.sparse import csr_array

from mipguide.experiments.config import load
from mipguide.problem import Problem

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no ../shared folder")


def shared_table(name):
    if not SHARED.is_dir():
        return []
    with (SHARED / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def config_file(name):
    return yaml.safe_load((PROJECT / "config" / f"{name}.yaml").read_bytes())


def config(*layers):
    return load(config_file("config"), *layers)


def make_problem(cost, matrix, row_lower=-np.inf, row_upper=np.inf, **fields):
    """Binary and to be minimised, unless `fields` say otherwise."""
    matrix = csr_array(np.array(matrix, dtype=float).reshape(-1, len(cost)))
    rows, columns = matrix.shape
    return Problem(
        cost=np.array(cost, dtype=float),
        matrix=matrix,
        row_lower=np.full(rows, row_lower, dtype=float),
        row_upper=np.full(rows, row_upper, dtype=float),
        lower=np.full(columns, fields.pop("lower", 0), dtype=float),
        upper=np.full(columns, fields.pop("upper", 1), dtype=float),
        integer=np.full(columns, fields.pop("integer", True)),
        names=fields.pop("names", tuple(f"v{j}" for j in range(columns))),
        **fields,
    )


def knapsacks(seed, columns=9, rows=4, upper=1, cover=False):
    """Real-valued coefficients, so that every LP has one optimum."""
    rng = np.random.default_rng(seed)
    matrix = rng.uniform(1, 10, (rows, columns))
    value = matrix.mean(axis=0) + rng.uniform(0, 1, columns)
    half = matrix.sum(axis=1) * upper / 2
    sides = {"row_lower": half} if cover else {"row_upper": half, "maximise": True}
    return make_problem(value, matrix, upper=upper, offset=3.5, **sides)


def feasible_points(problem):
    """Of a small all-integer problem."""
    bounds = zip(np.ceil(problem.lower), np.floor(problem.upper), strict=True)
    ranges = [range(int(a), int(b) + 1) for a, b in bounds]
    points = np.array(list(itertools.product(*ranges)))
    activity = points @ problem.matrix.toarray().T
    feasible = ((activity >= problem.row_lower) & (activity <= problem.row_upper)).all(axis=1)
    return points[feasible]


def brute_force(problem):
    """The optimum of a small all-integer problem, or None."""
    values = feasible_points(problem) @ problem.cost + problem.offset
    return (max if problem.maximise else min)(values, default=None)
