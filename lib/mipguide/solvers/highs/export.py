"""HiGHS's options file."""

from mipguide.goal import Goal
from mipguide.guidance import Value
from mipguide.solvers.parameter_file import ParameterFile


def of_goal(goal: Goal) -> dict[str, Value]:
    options: dict[str, Value] = {"mip_rel_gap": goal.gap, "mip_abs_gap": 0.0}
    return options | {"threads": goal.threads} | ({"parallel": "on"} if goal.threads > 1 else {})


FILE = ParameterFile("opt", " = ", of_goal, "time_limit")
