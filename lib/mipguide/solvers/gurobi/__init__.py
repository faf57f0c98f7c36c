"""Gurobi."""

from mipguide.disjunctions import TITLES
from mipguide.solvers.registry import SolverEntry

ENTRY = SolverEntry(
    "gurobi",
    "Gurobi",
    "gurobipy",
    frozenset({"priorities", "cuts", "separation", "settings", "threads", *TITLES}),
    fragile=frozenset({("Presolve", 0)}),
)
