"""Gurobi."""

from mipguide.solvers.registry import SolverEntry

ENTRY = SolverEntry(
    "gurobi",
    "Gurobi",
    "gurobipy",
    frozenset({"priorities", "cuts", "separation", "settings", "threads"}),
    fragile=frozenset({("Presolve", 0)}),
)
