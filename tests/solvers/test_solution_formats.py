"""Solution files from the real writers, and those that must not be believed."""

from dataclasses import replace
from pathlib import Path

import gurobipy
import highspy
import numpy as np
import pyscipopt
import pytest

from helpers import make_problem
from mipguide.errors import InputError
from mipguide.learning.starts.past import Solved
from mipguide.solvers.files import write_problem
from mipguide.solvers.solution_formats import read_solution
from mipguide.solvers.solutions import write_solution

# The optimum is x = (2, 0, 1000 / 3), which a file with six digits cannot hold.
PROBLEM = make_problem(
    [5, 9, 1],
    [[1, 1, 0], [0, 0, 3]],
    [2, 1000],
    [np.inf, 1000],
    upper=999,
    integer=[True, True, False],
    names=("on[0,1]", "b", "flow"),
    offset=7,
)
OPTIMUM = 17 + 1000 / 3


def by_scip(model, out):
    (scip := pyscipopt.Model()).hideOutput()
    scip.readProblem(model)
    scip.optimize()
    scip.writeBestSol(out)


def by_gurobi(model, out):
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.read(model, env) as gurobi:
        gurobi.optimize()
        gurobi.write(out)


def by_highs(style):
    def write(model, out):
        (highs := highspy.Highs()).silent()
        highs.readModel(model)
        highs.run()
        highs.writeSolution(out, style)

    return write


def as_text(text):
    return lambda _, out: Path(out).write_bytes(text.encode())


CBC = "Optimal - objective value 350.33333333\n{}  0 on[0,1]  2  5\n  2 flow  333.33333  0\n"
WRITERS = {
    "scip": by_scip,
    "gurobi": by_gurobi,
    "highs": by_highs(0),
    "highs pretty": by_highs(1),
    "highs sparse": by_highs(4),
    "cbc": as_text(CBC.format("")),
    "cbc with rows": as_text(CBC.format("      0 r0    2    0\n**    1 r1    1000   0\n")),
    "typed on windows": as_text("\ufeffon[0,1]\t2\r\n\r\n  flow 333.333333333 \r\n"),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_each_solvers_file_gives_the_optimum(writer, tmp_path):
    write_problem(PROBLEM, tmp_path / "a.mps")
    WRITERS[writer](str(tmp_path / "a.mps"), str(tmp_path / "a.sol"))
    solved = Solved.read(PROBLEM, tmp_path / "a.sol")
    assert solved.values == {"on[0,1]": 2, "b": 0}
    assert solved.objective == pytest.approx(OPTIMUM)


def test_our_own_file_is_read_back_with_spaces_in_names(tmp_path):
    write_solution(1.5, values := {"unit 1": 1.0, "#2": 0.25, "x": 0.0}, tmp_path / "a.sol")
    assert read_solution(tmp_path / "a.sol") == (values, 1.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("on[0,1] 1", "breaks row"),
        ("on[0,1] 2.5", "is not whole"),
        ("on[0,1] 2\nother 1", "'other' is not a variable"),
        ("=obj= 340\non[0,1] 2", "is stale: it says 340"),
        ("b 1\non[0,1] 1,5", "line 2: expected a name and a number"),
        ("b nan", "line 1"),
        ("b", "line 1"),
        ("=infeas=", "holds no solution"),
        ("", "holds no solution"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(text, cause, tmp_path):
    (tmp_path / "a.sol").write_text(text)
    with pytest.raises(InputError, match=cause):
        Solved.read(replace(PROBLEM, row_names=("cover", "demand")), tmp_path / "a.sol")
