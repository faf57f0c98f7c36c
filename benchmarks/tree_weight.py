"""Candidates per CPU second in a real search, against a fresh SCIP run for each candidate.

Then MCTS against biased sampling, in equal CPU time. Usage: python benchmarks/tree_weight.py
"""

import argparse
import time

import numpy as np
import pandas as pd
import pyscipopt

from mipguide.instances import GENERATORS
from mipguide.learning.backdoors.mcts import MctsConfig, search
from mipguide.learning.backdoors.sampling import Backdoor, sample
from mipguide.learning.backdoors.tree_weight import Incumbent, TreeWeight
from mipguide.problem import Problem
from mipguide.solvers import Limits, solve
from mipguide.solvers.relaxation import Relaxation, Root, root_fractionality
from mipguide.solvers.scip.solver import Scip

SIZE = 8


class OnlyTheCandidate(pyscipopt.Branchrule):
    def __init__(self, names: list[str]) -> None:
        self.names = names

    def branchexeclp(self, allowaddcons: bool) -> dict:
        fractional = {variable.name: variable for variable in self.model.getLPBranchCands()[0]}
        for name in self.names:
            if name in fractional:
                self.model.branchVar(fractional[name])
                return {"result": pyscipopt.SCIP_RESULT.BRANCHED}
        return {"result": pyscipopt.SCIP_RESULT.CUTOFF}


def scip_seconds(problem: Problem, optimum: float, candidate: Backdoor, bare: bool) -> float:
    """SCIP knows the optimum, so its heuristics are off. `bare` also drops presolve and cuts."""
    started = time.process_time()
    with Scip(problem, Limits(), 0) as scip:
        model = scip.model
        model.setObjlimit(optimum)
        model.setHeuristics(pyscipopt.SCIP_PARAMSETTING.OFF)
        if bare:
            model.setPresolve(pyscipopt.SCIP_PARAMSETTING.OFF)
            model.setSeparating(pyscipopt.SCIP_PARAMSETTING.OFF)
        rule = OnlyTheCandidate([f"t_{problem.names[column]}" for column in candidate])
        model.includeBranchrule(rule, "candidate", "", 10**7, -1, 1)
        model.optimize()
    return time.process_time() - started


def sampled_weights(problem: Problem, root: Root, optimum: Incumbent, seconds: float) -> list:
    """Biased sampling on the same evaluator. Its trial branchings are not charged."""
    weigh, fractionality = TreeWeight(problem, root, optimum), root_fractionality(problem, root)
    weigh.strong_branch(np.flatnonzero(fractionality))
    rng, weights, end = np.random.default_rng(0), [], time.process_time() + seconds
    while time.process_time() < end:
        weights.append(weigh(sample(fractionality, SIZE, rng)))
    return sorted(weights, reverse=True)


def measure(problem: Problem, seconds: float, samples: int) -> dict[str, float]:
    optimum = Incumbent(solve(problem).objective, optimal=True)
    started = time.process_time()
    root = Relaxation(problem).root()
    found = search(problem, root, optimum, SIZE, MctsConfig(seconds=seconds, stop_reward=2))
    spent = time.process_time() - started
    candidates, weights = list(found), list(found.values())
    # Evenly spaced in tree weight, so that a few stand for the search's whole mix.
    picks = [candidates[int((i + 0.5) * len(found) / samples)] for i in range(samples)]
    scip, bare = (
        np.mean([scip_seconds(problem, optimum.objective, c, bare) for c in picks])
        for bare in (False, True)
    )
    sampled = sampled_weights(problem, root, optimum, spent)
    return {
        "candidates/s": len(found) / spent,
        "× SCIP": scip * len(found) / spent,
        "× bare SCIP": bare * len(found) / spent,
        "MCTS best": weights[0],
        "sampling best": sampled[0],
        "MCTS top 10": np.mean(weights[:10]),
        "sampling top 10": np.mean(sampled[:10]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", default=["gisp", "sc", "ca", "mis"])
    parser.add_argument("--instances", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--seed", type=int, default=8)
    options = parser.parse_args()
    rows = [
        {"family": family, **measure(problem, options.seconds, options.samples)}
        for family in options.families
        for problem in (
            GENERATORS[family]().generate([options.seed, i]) for i in range(options.instances)
        )
    ]
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".2f"))
