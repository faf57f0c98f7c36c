"""Where HiGHS's time went, from its log: it gives these figures in no other way."""

import re

from mipguide.solvers.base import Profile

SUB_MIP_KNOBS = "rins", "rens", "reduced_cost_fixing"


def profile(log: str) -> Profile:
    def number(pattern: str) -> float:
        found = re.search(pattern, log, re.DOTALL)
        return float(found[1]) if found else 0.0

    if not (seconds := number(r"Timing +([\d.]+)")):
        return {}
    sub_mips = sum(map(float, re.findall(r"subMIP time \[calls\] = ([\d.]+)", log))) / seconds
    presolve = number(r"\(Presolve\)\s+MIP +time \[calls\] = ([\d.]+)") / seconds
    iterations = max(number(r"LP iterations +(\d+)"), 1)
    strong, separation, heuristics = (
        number(rf"(\d+) \({use}") / iterations for use in ("strong br", "separation", "heuristics")
    )
    # Each improving solution has a line that starts with the letter of its finder.
    finders = re.findall(r"^ ([A-Za-z]) +\d", log, re.MULTILINE)
    searched = number(r"Nodes +(\d+)") > 1
    restarts = len(re.findall("restarting|Restarting", log))
    return {
        "presolve": (presolve, True),
        "restarts": (min(restarts * presolve, 0.5) if restarts else 0, False),
        "strong_branching": (strong, False),
        "tree_cuts": (separation * searched, False),
        "cut_pool": (max(separation, 1 - sub_mips - presolve if not searched else 0), False),
        "heuristic_effort": (heuristics * searched, "L" in finders),
        **dict.fromkeys(SUB_MIP_KNOBS, (sub_mips / len(SUB_MIP_KNOBS), "L" in finders)),
    }
