"""The solvers' knobs in plain words. A knob that is not here goes by its name."""

KNOBS = {
    "restarts": ("Restarts", "begin again on a smaller model once many variables are fixed"),
    "conflicts": ("Conflict analysis", "learns new constraints from dead ends"),
    "symmetry": ("Symmetry detection", "looks for interchangeable variables"),
    "statistics": ("Timing statistics", "read the clock around each of the solver's steps"),
    "presolve": ("Presolve", "simplifies the model before the search"),
    "sparsify": ("Sparsifying", "adds rows to each other to remove nonzeros"),
    "components": ("Splitting", "solves independent parts of the model apart"),
    "clique_lifting": ("Clique lifting", 'extends rows of the form "at most one of these"'),
    "propagation": ("Propagation", "tightens bounds at each node of the search tree"),
    "focus": ("The search's focus", "divides effort between solutions and the proof"),
    "heuristics": ("Heuristics", "look for solutions beside the search"),
    "heuristic_effort": ("Heuristics in the tree", "look for solutions beside the search"),
    "start_heuristics": ("Quick heuristics", "round and shift values for a first solution"),
    "rounding": ("Further rounding heuristics", "make solutions from the LP's"),
    "feasibility_jump": ("Feasibility jump", "looks for a first solution without an LP"),
    "analytic_centre": ("The analytic centre", "costs one more LP, to round and to fix variables"),
    "diving": ("Diving heuristics", "fix variables one by one until a solution appears"),
    "neighbourhoods": ("Neighbourhood searches", "solve smaller models around known solutions"),
    "rins": ("The RINS heuristic", "searches where the best solution and the LP's differ"),
    "rens": ("The RENS heuristic", "searches among the roundings of the LP's solution"),
    "reduced_cost_fixing": ("The reduced-cost heuristic", "searches with costly variables fixed"),
    "all_cuts": ("Cuts", "are extra rows that tighten the bound and slow each LP"),
    "gomory_cuts": ("Gomory cuts", "are dense extra rows that tighten the bound"),
    "mir_cuts": ("Rounding and cover cuts", "are extra rows for capacities and flows"),
    "zerohalf_cuts": ("Zero-half cuts", "are extra rows from the parity of sums"),
    "clique_cuts": ("Clique cuts", "are extra rows for choices that exclude each other"),
    "odd_cycle_cuts": ("Odd-cycle cuts", "are extra rows for rings of conflicting choices"),
    "other_cuts": ("The rarer cuts", "are extra rows for special structures"),
    "root_rounds": ("Rounds of cuts at the root", "tighten the bound before any branching"),
    "tree_rounds": ("Rounds of cuts in the tree", "tighten the bound at each node"),
    "tree_cuts": ("Cuts in the tree", "tighten the bound at each node"),
    "cut_pool": ("The cut pool", "keeps earlier cuts, to check them again"),
    "cut_ageing": ("The ageing of cuts", "drops those that no longer bind"),
    "strong_branching": ("Strong branching", "tries variables out before it branches on one"),
    "node_selection": ("The order of nodes", "decides which open case comes next"),
    "child": ("The side taken first", "decides which way a variable is rounded after branching"),
    "root_lp": ("The first LP's method", "decides how the relaxation is solved"),
    "pricing": ("The simplex method's pricing", "trades fewer steps against dearer ones"),
    "lp_preparation": ("Scaling and presolving LPs", "guards against poor numerics"),
}
"""Each one's subject, and the rest of a sentence that says what it does."""
OPTIONS = {
    "none": "off",
    "few": "less",
    "light": "less",
    "short": "less",
    "fast": "quicker",
    "minimal": "very little",
    "eager": "more",
    "high": "more",
    "many": "more",
    "thorough": "more",
    "root": "at the root only",
    "often": "also deep in the tree",
    "every_node": "at every node",
    "always": "checked at every node",
    "one": "at most 1",
    "three": "at most 3",
    "ten": "at most 10",
    "down": "rounding down",
    "up": "rounding up",
    "when_half_fixed": "once, when half of the variables are fixed",
    "primal": "primal simplex",
}


def in_words(knob: str, option: str) -> tuple[str, str]:
    """The change, and a sentence on what it governs."""
    subject, does = KNOBS.get(knob, (knob.replace("_", " ").capitalize(), ""))
    change = OPTIONS.get(option, option.replace("_", " "))
    return f"{subject}: {change}", does and f"{subject} {does}."
