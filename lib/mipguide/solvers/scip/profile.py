"""Where SCIP's time went, from its own statistics."""

import json
import tempfile
from pathlib import Path
from typing import Any

import pyscipopt

from mipguide.solvers.base import Profile
from mipguide.solvers.scip.space import HEURISTICS, SEPARATORS

CUTS_THAT_PAY = 0.05
"""The share of all applied cuts that a separator must have found."""
BOUND_THAT_PAYS = 0.2
"""The share of the root LP's gap that all cuts together must close."""


def profile(model: pyscipopt.Model) -> Profile:
    if not model.getParam("timing/statistictiming") or not model.getNTotalNodes():
        return {}
    with tempfile.TemporaryDirectory() as folder:
        model.writeStatisticsJson(str(path := Path(folder, "statistics.json")))
        tables = json.loads(path.read_bytes())

    def total(table: str, key: str, names: str = "") -> float:
        plugins: dict[str, Any] = tables.get(table, {}).get("plugins", {})
        return sum(plugins.get(name, {}).get(key, 0) for name in names.split() or plugins)

    root, lp, conflict = (tables.get(name, {}) for name in ("root", "lp", "conflict"))
    first, final = root.get("first_lp_value", 0), root.get("final_dual_bound", 0)
    best = model.getPrimalbound() if model.getNSols() else final
    cuts_pay = abs(final - first) > BOUND_THAT_PAYS * abs(best - first)
    applied = total("separator", "cuts_applied")
    seconds: Profile = {
        "presolve": (model.getPresolvingTime(), False),
        "root_lp": (root.get("first_lp_time", 0), True),
        "root_rounds": (total("separator", "exec_time"), cuts_pay),
        "strong_branching": (lp.get("strongbranch_lp", {}).get("time", 0), False),
        "conflicts": (sum(v for key, v in conflict.items() if key.endswith("_time")), False),
        "symmetry": (total("propagator", "total_time", "symmetry"), False),
        "propagation": (total("constiming", "propagation_time"), True),
    }
    for knob, names in SEPARATORS.items():
        found = total("separator", "cuts_applied", names) > CUTS_THAT_PAY * applied
        seconds[knob] = total("separator", "exec_time", names), cuts_pay and found
    for knob, names in HEURISTICS.items():
        improved = total("heuristics", "best_solutions_found", names) > 0
        seconds[knob] = total("heuristics", "time", names), improved
    whole = max(model.getSolvingTime(), 1e-6)
    return {knob: (min(spent / whole, 1), paid) for knob, (spent, paid) in seconds.items()}
