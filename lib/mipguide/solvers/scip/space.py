"""SCIP's search settings."""

from mipguide.guidance import Value
from mipguide.solvers.space import Space, each, values

HEURISTICS = {
    "start_heuristics": "trivial clique locks vbounds shiftandpropagate randrounding zirounding "
    "shifting intshifting oneopt",
    "diving": "adaptivediving farkasdiving conflictdiving fracdiving veclendiving "
    "distributiondiving objpscostdiving rootsoldiving linesearchdiving feaspump pscostdiving "
    "guideddiving",
    "neighbourhoods": "alns gins crossover lpface rens rins",
}
SEPARATORS = {
    "gomory_cuts": "gomory gomorymi strongcg",
    "mir_cuts": "aggregation cmir flowcover knapsackcover",
    "zerohalf_cuts": "zerohalf",
    "clique_cuts": "clique",
    "other_cuts": "impliedbounds mcf mixing disjunctive rapidlearning rlt flower",
}
"""The plugins that each of these knobs governs."""


def _heuristics_off(knob: str, but: str = "") -> dict[str, Value]:
    names = [name for name in HEURISTICS[knob].split() if name not in but.split()]
    return each("heuristics/{}/freq", " ".join(names), -1)


def _from_the_root(names: str, frequency: int) -> dict[str, Value]:
    return each("heuristics/{}/freq", names, frequency) | each("heuristics/{}/freqofs", names, 0)


def _separators(knob: str, **depths: int) -> dict[str, dict[str, Value]]:
    """Each option gives the first depth below the root with a call; 0 is the root alone.

    SCIP then multiplies the depth by 4 for each next call, unless the option is `every_node`.
    """
    names, frequencies = SEPARATORS[knob], {"off": -1, **depths}
    return {
        option: each("separating/{}/freq", names, frequency)
        | (each("separating/{}/maxbounddist", names, 1.0) if frequency > 0 else {})
        | (each("separating/{}/expbackoff", names, 1) if option == "every_node" else {})
        for option, frequency in frequencies.items()
    }


def _restarts(most: int) -> dict[str, Value]:
    return {"presolving/maxrestarts": most, "estimation/restarts/restartpolicy": "n"}


def _reliability(**settings: Value) -> dict[str, Value]:
    return {f"branching/relpscost/{name}": value for name, value in settings.items()}


_LIGHT: dict[str, Value] = {"maxreliable": 1.0, "sbiterquot": 0.1, "sbiterofs": 2000}
_QUIET = dict.fromkeys(
    ["restarts", "conflicts", "statistics", "start_heuristics", "diving", "neighbourhoods"], "off"
)
_NO_DETOURS = dict.fromkeys(["restarts", "symmetry", "statistics", "other_cuts"], "off")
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
        "start_heuristics": {"off": _heuristics_off("start_heuristics")},
        "diving": {
            "few": _heuristics_off("diving", but="pscostdiving guideddiving"),
            "off": _heuristics_off("diving"),
            "eager": _from_the_root("fracdiving pscostdiving guideddiving", 5)
            | each("heuristics/{}/maxlpiterquot", "fracdiving pscostdiving guideddiving", 0.2),
        },
        "neighbourhoods": {
            "few": _heuristics_off("neighbourhoods", but="rens rins"),
            "off": _heuristics_off("neighbourhoods"),
            "eager": _from_the_root("rins", 5)
            | {"heuristics/rins/nwaitingnodes": 0, "heuristics/rins/nodesquot": 0.5}
            | {"heuristics/rens/minfixingrate": 0.3, "heuristics/rens/nodesofs": 2000},
        },
        "gomory_cuts": _separators("gomory_cuts", root=0),
        "mir_cuts": _separators("mir_cuts", root=0),
        "zerohalf_cuts": _separators("zerohalf_cuts", root=0, often=1, every_node=1),
        "clique_cuts": _separators("clique_cuts", often=1, every_node=1),
        "odd_cycle_cuts": values("separating/oddcycle/freq", root=0, often=5),
        "other_cuts": _separators("other_cuts"),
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
        "root_lp": values("lp/initalgorithm", primal="p"),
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
        "short_root": _NO_DETOURS
        | {"root_rounds": "three", "presolve": "fast", "strong_branching": "minimal"},
        "solutions": _NO_DETOURS
        | {"root_rounds": "none", "presolve": "fast", "strong_branching": "off"}
        | {"diving": "eager", "neighbourhoods": "eager"},
    },
    stronger=frozenset({"on", "eager", "often", "every_node", "always"}),
    for_dives="solutions",
    no_root_cuts={"root_rounds": "none"},
    no_tree_cuts={"tree_rounds": "none"},
)
