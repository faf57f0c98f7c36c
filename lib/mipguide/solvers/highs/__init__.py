"""HiGHS."""

from mipguide.solvers.registry import Entry

ENTRY = Entry(
    "highs",
    "HiGHS",
    "highspy",
    frozenset({"settings", "auto", "threads"}),
    fragile=frozenset({("presolve", "off")}),
)
