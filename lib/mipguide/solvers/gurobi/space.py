"""Gurobi's search settings."""

from mipguide.solvers.space import Space, each, values

SPACE = Space(
    knobs={
        "focus": values("MIPFocus", solutions=1, proof=2, bound=3),
        "presolve": values("Presolve", off=0, fast=1, thorough=2),
        "sparsify": values("PreSparsify", off=0, on=1),
        "symmetry": values("Symmetry", off=0),
        "components": values("Disconnected", off=0),
        "heuristics": values("Heuristics", off=0.0, few=0.01, many=0.2),
        "neighbourhoods": values("RINS", off=0),
        "all_cuts": values("Cuts", off=0, moderate=1, many=2),
        "root_rounds": values("CutPasses", ten=10, three=3, one=1, none=0),
        "gomory_cuts": values("GomoryPasses", off=0),
        "mir_cuts": {"off": each("{}Cuts", "MIR FlowCover StrongCG", 0)},
        "zerohalf_cuts": values("ZeroHalfCuts", off=0),
        "clique_cuts": values("CliqueCuts", off=0),
        "strong_branching": values("VarBranch", off=0, shadow_prices=1, full=3),
        "child": values("BranchDir", down=-1, up=1),
        "pricing": values("SimplexPricing", steepest_edge=1, devex=2),
    },
    presets={
        "no_cuts": {"all_cuts": "off", "heuristics": "off"},
        "lean": {"root_rounds": "three", "heuristics": "few", "presolve": "fast"},
        "quiet": {"heuristics": "off"},
        "proof": {"focus": "proof"},
    },
    no_root_cuts={"root_rounds": "none"},
    no_tree_cuts={"all_cuts": "off"},
)
