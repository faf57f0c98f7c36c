"""Gurobi."""

from mipguide.solvers.registry import Entry

ENTRY = Entry(
    "gurobi",
    "Gurobi",
    "gurobipy",
    frozenset({"priorities", "cuts", "separation", "settings", "threads"}),
    fragile=frozenset({("Presolve", 0)}),
)
