"""SCIP."""

from mipguide.solvers.registry import Entry

ENTRY = Entry(
    "scip",
    "SCIP",
    "pyscipopt",
    frozenset({"priorities", "cuts", "separation", "branching", "settings", "auto"}),
)
