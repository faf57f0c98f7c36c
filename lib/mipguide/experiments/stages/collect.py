"""Stages that pay the solver for labels, one instance at a time."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mipguide.experiments.config import Solving
from mipguide.experiments.methods import build
from mipguide.experiments.methods.base import Refinement
from mipguide.experiments.stages.learn import Spec, load_guides
from mipguide.goal import Goal
from mipguide.guidance import Guidance, Value
from mipguide.learning.backdoors import mcts
from mipguide.learning.backdoors.labels import Branchings, Search, nothing_to_learn, remark
from mipguide.learning.backdoors.sampling import sample_distinct
from mipguide.learning.backdoors.selection import backdoor
from mipguide.learning.backdoors.tree_weight import Incumbent
from mipguide.learning.case import Case, timed
from mipguide.learning.cuts.bags import sample_bags
from mipguide.learning.cuts.labels import remark as bag_remark
from mipguide.measuring.ledger import Ledger
from mipguide.measuring.retiming import Retiming
from mipguide.measuring.trials import time_options
from mipguide.solvers import registry
from mipguide.solvers.base import has_no_optimum
from mipguide.solvers.files import read_problem
from mipguide.solvers.relaxation import Relaxation

KEEP_SEARCHING_UNTIL = 100
"""Candidates, even after a true backdoor: the labels need slower ones as well."""


def search(
    instance: Path,
    ledger: Path,
    solving: Solving,
    solver_seed: int,
    size: int,
    settings: mcts.MctsConfig,
    seed: int,
    processes: int,
    output: Path,
) -> None:
    problem = read_problem(instance)
    default = solving.ledger(ledger, problem).reference(solving.time_limit, solver_seed)
    weights = {}
    if not nothing_to_learn(default) and (root := Relaxation(problem).root()):
        optimal = default.status == "optimal" and not solving.goal.gap
        incumbent = None if default.objective is None else Incumbent(default.objective, optimal)
        weights = mcts.search(
            problem, root, incumbent, size, settings, seed, KEEP_SEARCHING_UNTIL, processes
        )
    Search(np.array(list(weights), dtype=np.int64), np.array(list(weights.values()))).save(output)


def time_candidates(
    instance: Path,
    search: list[Path],
    ledger: Path,
    solving: Solving,
    solver_seed: int,
    size: int,
    count: int,
    cap: float,
    seed: int,
    output: Path,
    retiming: Retiming = Retiming(),  # noqa: B008
) -> None:
    """Time the `count` best candidates of the search or, without one, of biased sampling."""
    problem = read_problem(instance)
    case = Case(problem, seed)
    if search:
        candidates = [tuple(row) for row in Search.load(search[0]).candidates[:count].tolist()]
    else:
        candidates = sample_distinct(case.fractionality, size, count, case.rng)
    options = [backdoor(problem, candidate) for candidate in candidates]
    solves = solving.ledger(ledger, problem)
    default = solves.reference(solving.time_limit, solver_seed)
    options = [] if nothing_to_learn(default) else options
    timings = time_options(
        solves, case, options, solving.time_limit, [solver_seed], cap, retiming=retiming
    )
    replace(timings, remark=remark(default, case.fractionality, size)).save(output)


def time_bags(
    instance: Path,
    ledger: Path,
    solving: Solving,
    solver_seed: int,
    count: int,
    cap: float,
    output: Path,
    retiming: Retiming = Retiming(),  # noqa: B008
) -> None:
    case = Case(read_problem(instance), solver_seed)
    solves = solving.ledger(ledger, case.problem)
    note = has_no_optimum(solves.reference(solving.time_limit, solver_seed))
    bags = [] if note else sample_bags(len(case.pool), count, case.rng)
    options = [Guidance(cuts=case.pool.cuts[bag]) for bag in bags]
    timings = time_options(
        solves, case, options, solving.time_limit, [solver_seed], cap, retiming=retiming
    )
    replace(timings, remark=note or bag_remark(timings, count)).save(output)


def try_options(
    instance: Path,
    models: list[Path],
    ledger: Path,
    solving: Solving,
    solver_seeds: list[int],
    method: Spec,
    bases: dict[str, Spec],
    cap: float,
    output: Path,
) -> None:
    """Time what a refinement could make of its base's guidance."""
    problem = read_problem(instance)
    refinement = build(method)
    assert isinstance(refinement, Refinement)
    base = load_guides(bases, models)[refinement.base]
    case = Case(problem, solver_seeds[0], solving.solver)
    proposal, overhead = timed(base, case)
    solves = solving.ledger(ledger, problem)
    default = solves.reference(solving.time_limit, solver_seeds[0])
    note = has_no_optimum(default) if refinement.uses_cuts else nothing_to_learn(default)
    options = [] if note else refinement.options(case, proposal)
    timings = time_options(solves, case, options, solving.time_limit, solver_seeds, cap)
    replace(timings, remark=note, overhead_seconds=overhead).save(output)


def count_branchings(
    instance: Path,
    ledger: Path,
    time_limit: float,
    solver_seed: int,
    output: Path,
    goal: Goal = Goal(),
    base_settings: dict[str, Value] | None = None,
) -> None:
    """With a solver that reports where it branches, whichever the experiment uses."""
    solver, base = registry.names("branching")[0], Guidance(settings=base_settings or {})
    solves = Ledger(ledger, read_problem(instance), solver, goal, base=base)
    Branchings.of(solves.reference(time_limit, solver_seed)).save(output)
