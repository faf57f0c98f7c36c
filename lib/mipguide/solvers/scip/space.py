"""SCIP's search settings."""

from mipguide.guidance import Value
from mipguide.solvers.space import Space, each, values


def _heuristics(names: str) -> dict[str, Value]:
    return each("heuristics/{}/freq", names, -1)


def _separators(names: str, **depths: int) -> dict[str, dict[str, Value]]:
    """Each option gives the depths between calls; 0 is the root alone."""
    frequencies = {"off": -1, **depths}
    return {
        option: each("separating/{}/freq", names, frequency)
        | (each("separating/{}/maxbounddist", names, 1.0) if frequency > 0 else {})
        for option, frequency in frequencies.items()
    }


def _restarts(most: int) -> dict[str, Value]:
    return {"presolving/maxrestarts": most, "estimation/restarts/restartpolicy": "n"}


def _reliability(**settings: Value) -> dict[str, Value]:
    return {f"branching/relpscost/{name}": value for name, value in settings.items()}


_RARE_DIVES = _heuristics(
    "adaptivediving farkasdiving conflictdiving fracdiving veclendiving distributiondiving "
    "objpscostdiving rootsoldiving linesearchdiving feaspump"
)
_LIGHT: dict[str, Value] = {"maxreliable": 1.0, "sbiterquot": 0.1, "sbiterofs": 2000}
_QUIET = dict.fromkeys(
    ["restarts", "conflicts", "statistics", "start_heuristics", "diving", "neighbourhoods"], "off"
)
_LEAN = _QUIET | dict.fromkeys(["symmetry", "gomory_cuts", "mir_cuts", "other_cuts"], "off")
_PACKING = _LEAN | {
    "cut_pool": "always",
    "tree_rounds": "one",
    "child": "down",
    "strong_branching": "minimal",
    "lp_preparation": "off",
}

# SCIP's own plugins only ever step back or just past each other, so a user's still come first.
SPACE = Space(
    knobs={
        "restarts": {
            "off": _restarts(0),
            # Fixed columns stay in the LP, and slow each pivot, until a restart drops them.
            "when_half_fixed": _restarts(1)
            | each("presolving/{}restartfac", "sub imm", 0.5)
            | {"presolving/restartfac": 0.5},
        },
        "conflicts": values("conflict/enable", off=False),
        "symmetry": values("misc/usesymmetry", off=0),
        "statistics": {"off": {"timing/statistictiming": False, "misc/calcintegral": False}},
        "presolve": {
            "fast": each("presolving/{}/maxrounds", "domcol implint sparsify dualsparsify", 0)
            | each("constraints/{}/presolpairwise", "linear setppc logicor knapsack", False)
            | {"propagating/probing/maxprerounds": 0},
            "off": {"presolving/maxrounds": 0},
        },
        "clique_lifting": values("constraints/setppc/cliquelifting", on=True),
        "propagation": values("propagating/maxrounds", short=1),
        "start_heuristics": {
            "off": _heuristics(
                "trivial clique locks vbounds shiftandpropagate randrounding zirounding shifting "
                "intshifting oneopt"
            )
        },
        "diving": {
            "few": _RARE_DIVES,
            "off": _RARE_DIVES | _heuristics("pscostdiving guideddiving"),
        },
        "neighbourhoods": {
            "few": _heuristics("alns gins crossover lpface"),
            "off": _heuristics("alns gins crossover lpface rens rins"),
        },
        "gomory_cuts": _separators("gomory gomorymi strongcg", root=0),
        "mir_cuts": _separators("aggregation cmir flowcover knapsackcover", root=0),
        "zerohalf_cuts": _separators("zerohalf", root=0, often=1),
        "clique_cuts": _separators("clique", often=1),
        "odd_cycle_cuts": values("separating/oddcycle/freq", root=0, often=5),
        "other_cuts": _separators("impliedbounds mcf mixing disjunctive rapidlearning rlt flower"),
        "root_rounds": values("separating/maxroundsroot", ten=10, three=3, none=0),
        "tree_rounds": values("separating/maxrounds", one=1, none=0),
        "cut_pool": values("separating/poolfreq", always=1),
        "strong_branching": {
            "light": _reliability(**_LIGHT),
            "minimal": _reliability(**_LIGHT, maxlookahead=3, initcand=10),
            "off": _reliability(priority=1500),  # just below plain pseudocosts
        },
        "node_selection": {
            "best_bound": {"nodeselection/bfs/stdpriority": 200_001},
            "depth_first": {"nodeselection/restartdfs/stdpriority": 200_001},
        },
        "child": values("nodeselection/childsel", down="d", up="u"),
        "pricing": values("lp/pricing", steepest_edge="s"),
        "lp_preparation": {
            "off": {"lp/scaling": 0, "lp/presolving": False, "lp/solutionpolishing": 0}
        },
    },
    presets={
        "no_cuts": _LEAN
        | {"zerohalf_cuts": "off", "clique_cuts": "off", "strong_branching": "minimal"}
        | {"root_rounds": "none", "tree_rounds": "none"}
        | {"restarts": "when_half_fixed", "lp_preparation": "off"},
        "cliques": _PACKING
        | {"clique_lifting": "on", "zerohalf_cuts": "off"}
        | {"clique_cuts": "often", "node_selection": "best_bound"},
        "parity": _PACKING | {"zerohalf_cuts": "often", "root_rounds": "ten"},
        "odd_cycles": _PACKING
        | {"zerohalf_cuts": "off", "odd_cycle_cuts": "often"}
        | {"clique_cuts": "often", "presolve": "fast"},
        "lean": _LEAN | {"strong_branching": "light"},
        "root_cuts": _QUIET
        | {"gomory_cuts": "root", "mir_cuts": "root", "zerohalf_cuts": "root"}
        | {"strong_branching": "light"},
        "quiet": _QUIET | {"diving": "few"},
    },
)
