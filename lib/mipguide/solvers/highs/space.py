"""HiGHS's search settings."""

from mipguide.solvers.space import Space, each, values

_SUB_MIPS = dict.fromkeys(["rins", "rens", "reduced_cost_fixing"], "off")
_NO_DETOURS = dict.fromkeys(["restarts", "symmetry", "feasibility_jump", "analytic_centre"], "off")

SPACE = Space(
    knobs={
        "restarts": values("mip_allow_restart", off=False),
        "symmetry": values("mip_detect_symmetry", off=False),
        "presolve": values("presolve", off="off") | values("mip_root_presolve_only", root=True),
        "root_lp": values("mip_lp_solver", interior_point="ipx"),
        "analytic_centre": values("mip_find_analytic_centre", off=False),
        "heuristic_effort": values("mip_heuristic_effort", none=0.0, high=0.3),
        "feasibility_jump": values("mip_heuristic_run_feasibility_jump", off=False),
        "rins": values("mip_heuristic_run_rins", off=False),
        "rens": values("mip_heuristic_run_rens", off=False),
        "reduced_cost_fixing": values("mip_heuristic_run_root_reduced_cost", off=False),
        "rounding": {"on": each("mip_heuristic_run_{}", "zi_round shifting", True)},
        "strong_branching": values("mip_pscost_minreliable", light=2, off=0, thorough=24),
        "tree_cuts": values("mip_allow_cut_separation_at_nodes", off=False),
        "cut_pool": values("mip_pool_soft_limit", small=500, tiny=1),
        "cut_ageing": values("mip_lp_age_limit", fast=2),
    },
    presets={
        "lean": _NO_DETOURS | {"strong_branching": "light", "reduced_cost_fixing": "off"},
        "proof": _NO_DETOURS | _SUB_MIPS | {"strong_branching": "light"},
    },
    stronger=frozenset({"on", "high", "thorough"}),
    for_dives="lean",
    local_search={"presolve": "off", "mip_detect_symmetry": False, "mip_abs_gap": 1e30},
)
