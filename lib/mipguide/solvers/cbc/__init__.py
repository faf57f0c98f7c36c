"""CBC."""

from mipguide.solvers.registry import SolverEntry

ENTRY = SolverEntry("cbc", "CBC", "cylp", frozenset())
