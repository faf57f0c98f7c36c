"""How a fit spends its budget. Shares are of the whole budget, in wall time, unless they say."""

from typing import Literal

Step = Literal["screen", "search", "prune", "gate"]

FEWEST_ASIDE, MOST_ASIDE = 6, 30
"""A third of the instances is kept aside for the gate, within these bounds."""
SOLVES_IN_A_BUDGET = 25
"""A solve stops when no more than this many like it would fit into the budget."""
SHORT_CAP = 1 / 6
"""The share of that limit after which screening judges a solve by its progress."""

FEWEST_LIMITED_SOLVES, FEWEST_LIMITS = 50, 10
"""Under a time limit, the budget must hold so many whole solves, and so many one after another."""
COLLECTING_END, COLLECTOR = 0.25, {"start": "thorough"}
"""Instances with no solution are first solved with these options, up to this share."""

PROMOTED = 4
"""If no screened solve has finished, so many of those that got furthest get a whole one."""
SCREEN_END, MOST_SCREEN_PASSES = 0.1, 4
"""Every preset is screened once. Further passes stop at this share, or at this count."""

FIRST_INSTANCES, SOLVES_PER_INSTANCE = 3, 6
"""The search starts on a few instances, and takes in another after each so many solves."""
BEST_GUESSES, NEIGHBOURS = 0.2, 0.4
"""Shares of the solves. The rest go to the contenders."""
SCREEN_MARGIN, FIRST_MARGIN, LATER_MARGIN = 0.2, 0.4, 0.9
"""A solve stops when its log time is this far past the leader's: in screening, for a new
candidate, and for one that has earned another solve."""
UNKNOWN_MARGIN = 0.8
"""More on a new instance, which shrinks with each solve of it."""
TOO_SLOW = 4
"""An instance that takes this many times the default's median would eat the budget: it is out."""
PARTS_PRESET = "proof"
"""Under which the parts that are not learned are screened: a dive stands in for its heuristics."""
UNDER_PRESETS = {"start": "short"}
"""Under a time limit the presets are screened with this, since a start changes what pays."""
REFIT_GROWTH = 1.025
"""The surrogate is fitted again when the solves have grown by this factor."""

LEARNING_START, LABELS_END, TRAINING_END = 0.3, 0.45, 0.6
"""Priorities and cuts are learned beside the search, once it has found fair settings."""
SOLVES_FOR_LEARNING = 300
"""With room for fewer typical solves, all go to the settings, where most of the gain lies."""
SMALLEST_TREE = 5
"""Nodes of a typical solve, below which nothing is learned either."""
LABEL_CAP = 4
"""A solve for a label stops at this many times the typical one."""
POOR_SOLUTION = 0.1
"""The share of a time limit in which the default solver finds a network's example of one."""
FEWEST_LABELLED, VALIDATION_EVERY = 4, 6
"""Instances that a network needs. One in so many is for validation."""
IMPORT_SECONDS = 5
"""What loading torch takes from the time for training."""
TRIALS_OF_NEW = 3
"""Solves that each learned option gets, before the search judges it like any other."""

MOST_SEARCH_SOLVES = 5000
"""Tiny instances would otherwise fill a long budget with solves that find nothing."""
PRUNING = 0.12
"""The last part of the search, as a share of it, which looks for changes that do not pay."""

LEAST_GATE, MOST_GATE = 0.15, 0.52
"""The gate gets what one pass over its instances should take, within these shares."""
FEWEST_PASSES, GATE_SOLVES_PER_CORE = 20, 8
"""The gate may pass over its instances this often, or as often as gives each core so many."""
LIMIT_OVER_TYPICAL = 5
"""A solve of the gate stops at this many times the typical default's, so that one instance cannot
eat its time, though never before a third of the fit's own limit."""
SLOWER_CAP, SLOWER_EVERY = 2.5, 3
"""The default that lost in the search stops at this many times the other's, and is solved only in
every third pass: the gain over it needs no precision."""
MEAN_OVER_PREDICTED = 1.2
"""The surrogate predicts medians."""
END, HARD_END = 0.99, 1.07
"""Repeated passes of the gate stop at the first. Its first pass may run on to the second."""

QUIET_SECONDS = 8
"""Between lines of progress, and between checkpoints."""
