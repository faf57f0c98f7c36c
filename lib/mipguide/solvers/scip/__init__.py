"""SCIP."""

from mipguide.disjunctions import TITLES
from mipguide.solvers.registry import SolverEntry

ENTRY = SolverEntry(
    "scip",
    "SCIP",
    "pyscipopt",
    frozenset({"priorities", "cuts", "separation", "branching", "settings", "auto", *TITLES}),
    fragile=frozenset({("lp/scaling", 0), ("lp/presolving", False), ("presolving/maxrounds", 0)}),
)
