import gurobipy
import pytest

from mipguide.solvers.files import write_problem
from small_policy import PROBLEM


@pytest.fixture
def file(tmp_path):
    write_problem(PROBLEM, tmp_path / "today.mps")
    return tmp_path / "today.mps"


@pytest.fixture
def gurobi_env():
    with gurobipy.Env(params={"OutputFlag": 0}) as env:
        yield env
