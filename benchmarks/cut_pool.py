"""The pool from CBC's separators against one from SCIP's, and what features and scoring cost.

Usage: python benchmarks/cut_pool.py [--model results/quick/models/setpart/tabnet.h5] [FILE...]
"""

import argparse
import time
from pathlib import Path

import pandas as pd
import pyscipopt

from mipguide.instances import GENERATORS
from mipguide.learning.cuts.features import features, standardised
from mipguide.learning.cuts.pool import ROUNDS, generate
from mipguide.learning.model import Model
from mipguide.problem import Problem
from mipguide.solvers import Limits
from mipguide.solvers.attempts import with_cuts
from mipguide.solvers.files import read_problem
from mipguide.solvers.relaxation import Relaxation
from mipguide.solvers.scip.solver import Scip


class Counter(pyscipopt.scip.Cutsel):
    count = 0

    def cutselselect(self, cuts: list, forcedcuts: list, root: bool, maxnselectedcuts: int) -> dict:
        self.count += len(cuts)
        return {"cuts": cuts, "nselectedcuts": len(cuts), "result": pyscipopt.SCIP_RESULT.SUCCESS}


def scip_pool(problem: Problem) -> dict[str, float]:
    """With everything off that would make a cut hold only for some feasible solutions."""
    started = time.process_time()
    with Scip(problem, Limits(), 0) as scip:
        model, counter = scip.model, Counter()
        model.setPresolve(pyscipopt.SCIP_PARAMSETTING.OFF)
        model.setHeuristics(pyscipopt.SCIP_PARAMSETTING.OFF)
        model.setParams(
            {
                "separating/maxroundsroot": ROUNDS,
                "limits/nodes": 1,
                "branching/mostinf/priority": 10**6,  # no strong branching
                "misc/allowstrongdualreds": False,
                "misc/allowweakdualreds": False,
            }
        )
        model.includeCutsel(counter, "counter", "", 10**6)
        model.optimize()
        seconds = time.process_time() - started
        return {"SCIP cuts": counter.count, "SCIP s": seconds, "SCIP bound": model.getDualbound()}


def measure(problem: Problem, model: Path | None) -> dict[str, float]:
    started = time.process_time()
    pool = generate(problem)
    seconds = time.process_time() - started
    score = Model.load(model).loaded.run if model else None
    started = time.process_time()
    values = standardised(features(problem, pool))
    if score and pool:
        score({"features": values.astype("float32")})
    scoring = time.process_time() - started
    bound = problem.sign * Relaxation(with_cuts(problem, pool.cuts)).solve({}) + problem.offset
    ours = {"CBC cuts": len(pool), "CBC s": seconds, "CBC bound": bound, "scoring s": scoring}
    return ours | scip_pool(problem)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    problems = {
        name: GENERATORS[name]().generate(8) for name in ("setpart", "knapsack", "lotsizing")
    }
    problems |= {path.name: read_problem(path) for path in options.files}
    generate(GENERATORS["knapsack"](items=5).generate(0))  # loads the library
    rows = [{"instance": name, **measure(p, options.model)} for name, p in problems.items()]
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".5g"))
