"""The search settings that guidance may change. None is a tolerance, a gap or a limit.

Stored policies hold the parameters themselves, so a parameter must never leave its space.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mipguide.errors import SolverError
from mipguide.guidance import Value

Choices = dict[str, str]
"""An option for each knob that is not left at `DEFAULT`."""
DEFAULT = "default"


@dataclass(frozen=True)
class Space:
    knobs: dict[str, dict[str, dict[str, Value]]]
    """By knob and option, the solver's own parameters."""
    presets: dict[str, Choices]

    @cached_property
    def options(self) -> dict[str, list[str]]:
        return {knob: [DEFAULT, *options] for knob, options in self.knobs.items()}

    @cached_property
    def parameters(self) -> set[str]:
        return {name for knob in self.knobs.values() for option in knob.values() for name in option}

    def settings(self, choices: Mapping[str, str]) -> dict[str, Value]:
        chosen = [options.get(choices.get(knob, ""), {}) for knob, options in self.knobs.items()]
        return {name: value for option in chosen for name, value in option.items()}


def _each(pattern: str, names: str, value: Value) -> dict[str, Value]:
    return {pattern.format(name): value for name in names.split()}


def _heuristics(names: str) -> dict[str, Value]:
    return _each("heuristics/{}/freq", names, -1)


def _separators(names: str, **depths: int) -> dict[str, dict[str, Value]]:
    """Each option gives the depths between calls; 0 is the root alone."""
    frequencies = {"off": -1, **depths}
    return {
        option: _each("separating/{}/freq", names, frequency)
        | (_each("separating/{}/maxbounddist", names, 1.0) if frequency > 0 else {})
        for option, frequency in frequencies.items()
    }


def _values(name: str, **options: Value) -> dict[str, dict[str, Value]]:
    return {option: {name: value} for option, value in options.items()}


def _restarts(most: int) -> dict[str, Value]:
    return {"presolving/maxrestarts": most, "estimation/restarts/restartpolicy": "n"}


def _reliability(**values: Value) -> dict[str, Value]:
    return {f"branching/relpscost/{name}": value for name, value in values.items()}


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
SCIP = Space(
    knobs={
        "restarts": {
            "off": _restarts(0),
            # Fixed columns stay in the LP, and slow each pivot, until a restart drops them.
            "when_half_fixed": _restarts(1)
            | _each("presolving/{}restartfac", "sub imm", 0.5)
            | {"presolving/restartfac": 0.5},
        },
        "conflicts": _values("conflict/enable", off=False),
        "symmetry": _values("misc/usesymmetry", off=0),
        "statistics": {"off": {"timing/statistictiming": False, "misc/calcintegral": False}},
        "presolve": {
            "fast": _each("presolving/{}/maxrounds", "domcol implint sparsify dualsparsify", 0)
            | _each("constraints/{}/presolpairwise", "linear setppc logicor knapsack", False)
            | {"propagating/probing/maxprerounds": 0},
            "off": {"presolving/maxrounds": 0},
        },
        "clique_lifting": _values("constraints/setppc/cliquelifting", on=True),
        "propagation": _values("propagating/maxrounds", short=1),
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
        "odd_cycle_cuts": _values("separating/oddcycle/freq", root=0, often=5),
        "other_cuts": _separators("impliedbounds mcf mixing disjunctive rapidlearning rlt flower"),
        "root_rounds": _values("separating/maxroundsroot", ten=10, three=3, none=0),
        "tree_rounds": _values("separating/maxrounds", one=1, none=0),
        "cut_pool": _values("separating/poolfreq", always=1),
        "strong_branching": {
            "light": _reliability(**_LIGHT),
            "minimal": _reliability(**_LIGHT, maxlookahead=3, initcand=10),
            "off": _reliability(priority=1500),  # just below plain pseudocosts
        },
        "node_selection": {
            "best_bound": {"nodeselection/bfs/stdpriority": 200_001},
            "depth_first": {"nodeselection/restartdfs/stdpriority": 200_001},
        },
        "child": _values("nodeselection/childsel", down="d", up="u"),
        "pricing": _values("lp/pricing", steepest_edge="s"),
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

GUROBI = Space(
    knobs={
        "focus": _values("MIPFocus", solutions=1, proof=2, bound=3),
        "presolve": _values("Presolve", off=0, fast=1, thorough=2),
        "sparsify": _values("PreSparsify", off=0, on=1),
        "symmetry": _values("Symmetry", off=0),
        "components": _values("Disconnected", off=0),
        "heuristics": _values("Heuristics", off=0.0, few=0.01, many=0.2),
        "neighbourhoods": _values("RINS", off=0),
        "all_cuts": _values("Cuts", off=0, moderate=1, many=2),
        "root_rounds": _values("CutPasses", ten=10, three=3, one=1),
        "gomory_cuts": _values("GomoryPasses", off=0),
        "mir_cuts": {"off": _each("{}Cuts", "MIR FlowCover StrongCG", 0)},
        "zerohalf_cuts": _values("ZeroHalfCuts", off=0),
        "clique_cuts": _values("CliqueCuts", off=0),
        "strong_branching": _values("VarBranch", off=0, shadow_prices=1, full=3),
        "child": _values("BranchDir", down=-1, up=1),
        "pricing": _values("SimplexPricing", steepest_edge=1, devex=2),
    },
    presets={
        "no_cuts": {"all_cuts": "off", "heuristics": "off"},
        "lean": {"root_rounds": "three", "heuristics": "few", "presolve": "fast"},
        "quiet": {"heuristics": "off"},
        "proof": {"focus": "proof"},
    },
)
SPACES = {"scip": SCIP, "gurobi": GUROBI}


def check(solver: str, settings: Mapping[str, Value]) -> None:
    for name in settings:
        if solver not in SPACES or name not in SPACES[solver].parameters:
            raise SolverError(f"'{name}' is not a search setting of {solver} that may be changed")
