"""SCIP."""

from mipguide.solvers.registry import Entry

ENTRY = Entry(
    "scip",
    "SCIP",
    "pyscipopt",
    frozenset({"priorities", "cuts", "separation", "branching", "settings", "auto"}),
    fragile=frozenset({("lp/scaling", 0), ("lp/presolving", False), ("presolving/maxrounds", 0)}),
)
