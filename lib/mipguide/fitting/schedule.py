"""How a fit spends its budget. Shares are of the whole budget, in wall time."""

from typing import Literal

Step = Literal["screen", "search", "prune", "gate"]

FEWEST_ASIDE, MOST_ASIDE = 6, 30
"""A third of the instances is kept aside for the gate, within these bounds."""
SOLVES_IN_A_BUDGET = 25
"""A solve stops when no more than this many like it would fit into the budget."""
SHORT_CAP = 1 / 6
"""The share of that limit after which screening judges a solve by its progress."""

SCREEN_END, MOST_SCREEN_PASSES = 0.1, 4
"""Every preset is screened once. Further passes stop at this share, or at this count."""

LEARNING_START, LABELS_END, TRAINING_END = 0.3, 0.45, 0.6
"""Priorities and cuts are learned beside the search, once it has found fair settings."""
SOLVES_FOR_LEARNING = 300
"""With room for fewer typical solves, all go to the settings, where most of the gain lies."""

MOST_SEARCH_SOLVES = 5000
"""Tiny instances would otherwise fill a long budget with solves that find nothing."""
PRUNING = 0.12
"""The last part of the search, as a share of it, which looks for changes that do not pay."""

LEAST_GATE, MOST_GATE = 0.15, 0.42
"""The gate gets what one pass over its instances should take, within these shares."""
END, HARD_END = 0.99, 1.07
"""Repeated passes of the gate stop at the first. Its first pass may run on to the second."""

QUIET_SECONDS = 8
"""Between lines of progress, and between checkpoints."""
