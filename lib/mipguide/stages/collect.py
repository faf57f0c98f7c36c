"""Stages that pay the solver for labels, one instance at a time."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mipguide.backdoors import mcts
from mipguide.backdoors.labels import Branchings, Search, Timings, nothing_to_learn, remark
from mipguide.backdoors.sampling import sample_distinct
from mipguide.backdoors.selection import backdoor
from mipguide.backdoors.tree_weight import Incumbent
from mipguide.config import Solving
from mipguide.guidance import Guidance
from mipguide.methods import build
from mipguide.methods.base import Case, Refinement
from mipguide.problem import Problem
from mipguide.progress import tracked
from mipguide.solvers.files import read_problem
from mipguide.solvers.relaxation import Relaxation
from mipguide.stages.learn import Spec, load_guides, timed
from mipguide.stages.ledger import Ledger

SHORTEST_CAP = 0.5
"""Seconds. Below it, the clock's noise would cap good candidates."""
KEEP_SEARCHING_UNTIL = 100
"""Candidates, even after a true backdoor: the labels need slower ones as well."""


def search(
    instance: Path,
    ledger: Path,
    solving: Solving,
    solver_seed: int,
    size: int,
    settings: mcts.MctsSettings,
    seed: int,
    processes: int,
    output: Path,
) -> None:
    problem = read_problem(instance)
    default = Ledger(ledger, problem, solving.solver).reference(solving.time_limit, solver_seed)
    weights = {}
    if not nothing_to_learn(default) and (root := Relaxation(problem).root()):
        optimal = default.status == "optimal"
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
) -> None:
    """Time the `count` best candidates of the search or, without one, of biased sampling."""
    problem = read_problem(instance)
    case = Case(problem, seed)
    if search:
        candidates = [tuple(row) for row in Search.load(search[0]).candidates[:count].tolist()]
    else:
        candidates = sample_distinct(case.fractionality, size, count, case.rng)
    options = [backdoor(problem, candidate) for candidate in candidates]
    solves = Ledger(ledger, problem, solving.solver)
    note = remark(solves.reference(solving.time_limit, solver_seed), case.fractionality, size)
    time_options(solves, options, solving.time_limit, [solver_seed], cap, note).save(output)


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
    proposal, overhead = timed(base, Case(problem, solver_seeds[0]))
    options = refinement.options(proposal)
    solves = Ledger(ledger, problem, solving.solver)
    note = nothing_to_learn(solves.reference(solving.time_limit, solver_seeds[0]))
    timings = time_options(solves, options, solving.time_limit, solver_seeds, cap, note)
    dataclasses.replace(timings, overhead_seconds=overhead).save(output)


def count_branchings(
    instance: Path, ledger: Path, time_limit: float, solver_seed: int, output: Path
) -> None:
    """Always with SCIP, the one solver that reports where it branches."""
    run = Ledger(ledger, read_problem(instance), "scip").reference(time_limit, solver_seed)
    columns, depths = np.array(run.branching or [], dtype=np.int64).reshape(-1, 2).T
    Branchings(columns, depths, nothing_to_learn(run)).save(output)


def time_options(
    solves: Ledger,
    options: Sequence[Guidance],
    time_limit: float,
    seeds: Sequence[int],
    cap: float,
    note: str,
) -> Timings:
    """Clear losers stop at `cap` times the default's time on the same seed."""
    defaults = [solves.reference(time_limit, seed) for seed in seeds]
    if all(map(nothing_to_learn, defaults)):
        options = []
    caps = [min(max(cap * run.seconds, SHORTEST_CAP), time_limit) for run in defaults]
    seconds = np.tile(caps, (len(options), 1))
    finished = np.zeros(seconds.shape, dtype=bool)
    for i, option in enumerate(tracked(options, "timing guidance")):
        for j, seed in enumerate(seeds):
            run = solves.solve(option, caps[j], seed) if option else defaults[j]
            if run.status == "optimal":
                seconds[i, j], finished[i, j] = run.seconds, True
    return Timings(
        priorities=_priorities(solves.problem, options),
        seconds=seconds.mean(axis=1),
        finished=np.asarray(finished.all(axis=1)),
        default_seconds=float(np.mean([run.seconds for run in defaults])),
        remark=note,
    )


def _priorities(problem: Problem, options: Sequence[Guidance]) -> np.ndarray:
    priorities = np.zeros((len(options), problem.columns), dtype=np.int32)
    for row, option in zip(priorities, options, strict=True):
        for name, priority in option.priorities.items():
            row[problem.position[name]] = priority
    return priorities
