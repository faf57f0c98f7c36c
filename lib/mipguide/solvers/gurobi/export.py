"""Gurobi's parameter file."""

from mipguide.goal import Goal
from mipguide.guidance import Value
from mipguide.solvers.parameter_file import ParameterFile


def of_goal(goal: Goal) -> dict[str, Value]:
    return {"MIPGap": goal.gap, "Threads": goal.threads}


FILE = ParameterFile("prm", " ", of_goal, "TimeLimit")
