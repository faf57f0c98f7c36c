"""One interface to every solver. Each library is imported only when it is used."""

from mipguide.solvers.base import Limits, Run, Solver
from mipguide.solvers.solving import solve, solve_apart

__all__ = ["Limits", "Run", "Solver", "solve", "solve_apart"]
