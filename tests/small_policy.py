"""A small problem, and a policy for it with every part."""

import highspy
import pyscipopt

from helpers import knapsacks
from mipguide import Policy
from mipguide.policy.family import Summary, traits
from mipguide.policy.parts.cuts import AddedCuts
from mipguide.policy.parts.priorities import Priorities
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry

PROBLEM = knapsacks(5, columns=13)


def policy_for(solver, network=b""):
    entry = registry.entry(solver)
    space = entry.space
    return Policy(
        solver=solver,
        solver_version="1",
        family=Summary.of([traits(knapsacks(seed, columns=12 + seed)) for seed in range(3)]),
    ).with_parts(
        Settings(parameters=space.settings(space.presets.get("no_cuts") or space.presets["proof"])),
        Priorities(network=network, tiers=(2, 3)) if entry.can("priorities") else None,
        AddedCuts(share=0.3),
    )


def scip_model(file):
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(file))
    return model


def highs_model(file):
    model = highspy.Highs()
    model.silent()
    model.readModel(str(file))
    return model
