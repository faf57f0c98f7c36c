"""Handing a model to HiGHS through mipguide, beside each modelling layer's own interface.

    python benchmarks/layers.py FILE [COPIES...]

The file's model is built in each layer, with so many copies of it side by side. Each way ends with
the model in a `highspy.Highs`. Times are the best of three, by the wall.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import linopy
import numpy as np
import pandas as pd
import pulp
import pyomo.environ as pyo
import xarray as xr
from pyomo.contrib.solver.solvers.highs import Highs as PyomoHighs

from mipguide.adapters import adapted
from mipguide.problem import Problem
from mipguide.runtime.isolation import isolated
from mipguide.solvers import Limits, registry
from mipguide.solvers.files import read_problem


def rows_of(problem: Problem) -> Iterator[tuple[str, list, float]]:
    for sense, matrix, sides in problem.one_sided_rows():
        terms = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
        for (start, end), side in zip(pairwise(matrix.indptr), sides.tolist(), strict=True):
            yield sense, terms[start:end], side


def related(left, sense: str, right):
    return left == right if sense == "=" else left >= right if sense == ">" else left <= right


def finite(values: np.ndarray) -> list:
    return [value if np.isfinite(value) else None for value in values.tolist()]


def in_pyomo(problem: Problem, copies: int):
    m, bounds = (
        pyo.ConcreteModel(),
        list(zip(finite(problem.lower), finite(problem.upper), strict=True)),
    )
    m.x = pyo.Var(
        range(copies),
        range(problem.columns),
        bounds=lambda _, k, j: bounds[j],
        domain=lambda _, k, j: pyo.Integers if problem.integer[j] else pyo.Reals,
    )
    m.rows = pyo.ConstraintList()
    for sense, terms, side in rows_of(problem):
        for k in range(copies * bool(terms)):
            m.rows.add(related(sum(value * m.x[k, j] for j, value in terms), sense, side))
    m.cost = pyo.Objective(expr=sum(float(problem.cost[j]) * m.x[k, j] for k, j in m.x))
    return m, lambda: PyomoHighs().set_instance(m)


def in_pulp(problem: Problem, copies: int):
    m, costs = pulp.LpProblem(), []
    kinds = np.where(problem.integer, pulp.LpInteger, pulp.LpContinuous).tolist()
    for k in range(copies):
        names = (f"x_{k}_{j}" for j in range(problem.columns))
        x = list(map(m.add_variable, names, finite(problem.lower), finite(problem.upper), kinds))
        costs += zip(x, problem.cost.tolist(), strict=True)
        for sense, terms, side in rows_of(problem):
            m += related(
                pulp.LpAffineExpression([(x[j], value) for j, value in terms]), sense, side
            )
    m += pulp.LpAffineExpression(costs)

    def hand_over() -> None:
        (solver := pulp.HiGHS(msg=False)).createAndConfigureSolver(m)
        solver.buildSolverModel(m)

    return m, hand_over


def in_linopy(problem: Problem, copies: int):
    m, labels = linopy.Model(), np.zeros((copies, problem.columns), int)
    for name, among in (("whole", problem.integer), ("real", ~problem.integer)):
        coords = [pd.RangeIndex(copies, name="copy"), pd.RangeIndex(among.sum(), name=f"{name}s")]
        bounds = (
            xr.DataArray(np.tile(own[among], (copies, 1)), coords)
            for own in (problem.lower, problem.upper)
        )
        labels[:, among] = m.add_variables(*bounds, name=name, integer=name == "whole").labels

    def expression(coefficients: np.ndarray, variables: np.ndarray, *dims: str):
        parts = np.broadcast_arrays(coefficients, variables)
        arrays = {
            key: ((*dims, "_term"), part.copy())
            for key, part in zip(("coeffs", "vars"), parts, strict=True)
        }
        return linopy.LinearExpression(xr.Dataset(arrays), m)

    # A block of constraints holds rows of one sense and of about one length, as a user's would.
    for sense, matrix, sides in problem.one_sided_rows():
        sizes = np.ceil(np.log2(np.diff(matrix.indptr).clip(1)))
        for size in np.unique(sizes):
            block = matrix[sizes == size]
            used = np.arange(2 ** int(size)) < np.diff(block.indptr)[:, None]
            values, columns = np.zeros(used.shape), np.zeros(used.shape, int)
            values[used], columns[used] = block.data, block.indices
            left = expression(values, np.where(used, labels[:, columns], -1), "copy", "row")
            m.add_constraints(related(left, sense, xr.DataArray(sides[sizes == size], dims="row")))
    m.add_objective(expression(np.tile(problem.cost, copies), labels.ravel()))
    return m, m.to_highspy


def through_mipguide(model) -> None:
    """As `solve` does it, in a process of its own."""
    load = partial(registry.entry("highs").solver, adapted(model).problem, Limits(), 0)
    isolated(lambda: load().model.getNumCol())


def seconds(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    problem = read_problem(Path(sys.argv[1]))
    print("| layer | nonzeros | its own, s | mipguide, s | ratio |")
    for copies in map(int, sys.argv[2:] or ["1", "10"]):
        for layer, build in (("Pyomo", in_pyomo), ("PuLP", in_pulp), ("linopy", in_linopy)):
            model, own = build(problem, copies)
            ways = own, partial(through_mipguide, model)
            theirs, ours = np.min([list(map(seconds, ways)) for _ in range(3)], axis=0)
            nonzeros = copies * problem.matrix.nnz
            figures = f"{theirs:.3f} | {ours:.3f} | {ours / theirs:.2f}"
            print(f"| {layer} | {nonzeros:,} | {figures} |", flush=True)
