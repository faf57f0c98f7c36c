"""Random models through real writers and back, and damaged files."""

import dataclasses
from contextlib import suppress

import gurobipy
import highspy
import numpy as np
import pulp
import pyomo.environ as pyomo
import pyscipopt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import make_problem
from mipguide import InputError
from mipguide.solvers.files import read_problem, write_problem
from model_files import LP, MPS, read_text

BOUNDS = [(0, 1), (0, np.inf), (-np.inf, np.inf), (-np.inf, -2), (-7, -3), (-4, 9), (2, np.inf)]


def random_problem(seed):
    """Every variable has a cost and every row an entry, since some writers drop those without."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 6), rng.integers(1, 30)

    def numbers(*shape):
        sizes = rng.integers(1, 999, shape) * rng.choice([1, 1, 0.125, 1e-5, 1e4], shape)
        return sizes * rng.choice([-1, 1], shape)

    matrix = numbers(rows, columns) * (rng.random((rows, columns)) < 0.6)
    matrix[:, 0] = numbers(rows)
    matrix[0] = numbers(columns)
    sides, senses = numbers(rows), rng.choice(list("<=>"), rows)
    lower, upper = np.array(BOUNDS)[rng.integers(len(BOUNDS), size=columns)].T
    return make_problem(
        numbers(columns),
        matrix,
        np.where(senses == "<", -np.inf, sides),
        np.where(senses == ">", np.inf, sides),
        lower=lower,
        upper=upper,
        integer=rng.random(columns) < 0.5,
        maximise=bool(rng.integers(2)),
        offset=float(rng.choice([0, -2.5, 10])),
    )


def columns_of(problem):
    """Each variable's name, bounds (None if absent) and integrality."""
    lower, upper = (
        [b if np.isfinite(b) else None for b in part.tolist()] for part in sides(problem)
    )
    return zip(problem.names, lower, upper, problem.integer.tolist(), strict=True)


def sides(problem):
    return problem.lower, problem.upper


def expressions(problem, x):
    """The objective and each row, by the layer's own operators."""

    def total(values):
        return sum(value * x[j] for j, value in enumerate(values.tolist()) if value)

    rows = []
    for values, lower, upper in zip(
        problem.matrix.toarray(),
        problem.row_lower.tolist(),
        problem.row_upper.tolist(),
        strict=True,
    ):
        row = total(values)
        rows.append(
            row == lower if lower == upper else row >= lower if upper == np.inf else row <= upper
        )
    return total(problem.cost) + problem.offset, rows


def by_pulp(problem, path):
    model = pulp.LpProblem("m", pulp.LpMaximize if problem.maximise else pulp.LpMinimize)
    x = [
        model.add_variable(name, lower, upper, "Integer" if whole else "Continuous")
        for name, lower, upper, whole in columns_of(problem)
    ]
    objective, rows = expressions(problem, x)
    model.setObjective(objective)
    for row in rows:
        model += row
    (model.writeLP if path.suffix == ".lp" else model.writeMPS)(path)


def by_pyomo(problem, path):
    model, x = pyomo.ConcreteModel(), []
    for name, lower, upper, whole in columns_of(problem):
        x.append(pyomo.Var(within=pyomo.Integers if whole else pyomo.Reals, bounds=(lower, upper)))
        model.add_component(name, x[-1])
    objective, rows = expressions(problem, x)
    model.cost = pyomo.Objective(expr=objective, sense=problem.sign)
    model.rows = pyomo.ConstraintList()
    for row in rows:
        model.rows.add(row)
    model.write(str(path), io_options={"symbolic_solver_labels": True})


def by_gurobipy(problem, path):
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.Model(env=env) as model:
        columns = zip(*sides(problem), problem.kinds, problem.names, strict=True)
        x = [model.addVar(lower, upper, 0, kind, name) for lower, upper, kind, name in columns]
        objective, rows = expressions(problem, x)
        model.setObjective(objective, int(problem.sign))
        for row in rows:
            model.addConstr(row)
        model.write(str(path))


def by_pyscipopt(problem, path):
    model = pyscipopt.Model()
    x = [
        model.addVar(name, "I" if whole else "C", lower, upper)
        for name, lower, upper, whole in columns_of(problem)
    ]
    objective, rows = expressions(problem, x)
    model.setObjective(objective, "maximize" if problem.maximise else "minimize")
    model.addConss(rows)
    model.writeProblem(str(path), verbose=False)


def by_highspy(problem, path):
    model = highspy.Highs()
    model.silent()
    columns = zip(*sides(problem), problem.integer.tolist(), problem.names, strict=True)
    x = [
        model.addVariable(lower, upper, type=highspy.HighsVarType(whole), name=name)
        for lower, upper, whole, name in columns
    ]
    objective, rows = expressions(problem, x)
    model.setObjective(objective, highspy.ObjSense(int(problem.sign)))
    for row in rows:
        model.addConstr(row)
    model.writeModel(str(path))


def meaning(problem, names):
    """In the order of `names`. A writer may keep the constant in a variable fixed at 1."""
    order = [problem.position[name] for name in names]
    fixed = np.setdiff1d(range(problem.columns), order)
    assert len(fixed) <= 1
    matrix = problem.matrix.toarray()[:, order]
    rows = np.column_stack([matrix, problem.row_lower, problem.row_upper])[matrix.any(axis=1)]
    offset = problem.offset + problem.cost[fixed].sum()
    columns = problem.cost, problem.lower, problem.upper, problem.integer
    rows = rows[np.lexsort(rows.T.astype(np.float32))]
    return np.concatenate([[problem.sign, offset], *(part[order] for part in columns), *rows])


@pytest.mark.parametrize("extension", ["mps", "lp"])
@pytest.mark.parametrize(
    "write", [by_pulp, by_pyomo, by_gurobipy, by_pyscipopt, by_highspy, write_problem]
)
def test_what_a_tool_writes_reads_back_equal(tmp_path, write, extension):
    for seed in range(25):
        problem = random_problem(seed)
        if write is by_pulp:  # which leaves the constant out of its files
            problem = dataclasses.replace(problem, offset=0)
        write(problem, path := tmp_path / f"{seed}.{extension}")
        found, expected = (meaning(own, problem.names) for own in (read_problem(path), problem))
        assert found == pytest.approx(expected, rel=1e-11), path.read_text()


@pytest.mark.parametrize("extension", ["mps", "lp"])
def test_another_reader_gets_every_digit_of_ours(tmp_path, extension):
    problem = make_problem([1 / 3, -1e-7], [5e-10, 2 / 3], row_upper=0.1 + 0.2, upper=1e9)
    write_problem(problem, path := tmp_path / f"a.{extension}")
    assert read_problem(path).digest == problem.digest
    model = highspy.Highs()
    model.silent()
    model.setOptionValue("small_matrix_value", 1e-12)
    model.readModel(str(path))
    lp = model.getLp()
    assert (lp.a_matrix_.value_, lp.row_upper_) == ([5e-10, 2 / 3], [0.1 + 0.2])


WORDS = [
    *{*MPS.split(), *LP.split()},
    *["1,5", "nan", "1e999", "-", ":", "[", "]", "^", "->", "$", "*", "\\", "\n", "é"],
    "\n ",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(["", *sorted(WORDS)])),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize(("extension", "text"), [("mps", MPS), ("lp", LP)], ids=["mps", "lp"])
@settings(max_examples=600)
@given(edits=EDITS)
def test_a_damaged_file_gives_a_sound_model_or_a_message(tmp_path_factory, extension, text, edits):
    for start, length, word in edits:
        start %= len(text)
        text = text[:start] + word + text[start + length :]
    folder = tmp_path_factory.getbasetemp()
    with suppress(InputError):
        problem = read_text(folder, extension, text)
        assert problem.matrix.shape == (problem.rows, len(set(problem.names)))
        assert np.isfinite([*problem.cost, *problem.matrix.data, problem.offset]).all()
        assert not np.isnan(
            [*problem.row_lower, *problem.row_upper, *problem.lower, *problem.upper]
        ).any()
