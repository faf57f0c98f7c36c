"""HiGHS."""

from mipguide.solvers.registry import SolverEntry

ENTRY = SolverEntry(
    "highs",
    "HiGHS",
    "highspy",
    frozenset({"settings", "auto", "threads", "semi"}),
    fragile=frozenset({("presolve", "off")}),
)
