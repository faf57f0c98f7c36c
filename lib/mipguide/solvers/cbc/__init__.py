"""CBC."""

from mipguide.solvers.registry import Entry

ENTRY = Entry("cbc", "CBC", "cylp", frozenset())
