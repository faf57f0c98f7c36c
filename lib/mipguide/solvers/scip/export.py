"""SCIP's settings file."""

from mipguide.solvers.parameter_file import ParameterFile

FILE = ParameterFile(
    "set",
    " = ",
    # SCIP divides by the smaller of objective and bound, so it never stops short of the goal.
    lambda goal: {"limits/gap": goal.gap},
    "limits/time",
    "SCIP has no file format for priorities: pass each line to SCIPchgVarBranchPriority",
)
