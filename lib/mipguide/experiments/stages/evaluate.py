"""The stage that solves one test instance with every method of a table."""

import csv
import hashlib
from dataclasses import replace
from functools import cache
from operator import or_
from pathlib import Path
from typing import NamedTuple

from mipguide.experiments.config import Solving
from mipguide.experiments.methods import build, method_class
from mipguide.experiments.stages.learn import Spec, load_guides
from mipguide.experiments.stages.plan import POLICY
from mipguide.fitting.timer import past_solution
from mipguide.goal import primal_gap, primal_integral
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.labels import remark
from mipguide.learning.case import Case, Guide, timed
from mipguide.measuring.ledger import cpu_model
from mipguide.policy import Policy
from mipguide.problem import Problem
from mipguide.runtime.progress import tracked
from mipguide.runtime.writing import atomic
from mipguide.solvers import registry
from mipguide.solvers.base import Run, has_no_optimum
from mipguide.solvers.files import read_problem

SLIGHT = 0.01
"""Overhead under this share of a time limit costs a run none of its finds."""


class Entrant(NamedTuple):
    """A method, on one of its table's solvers."""

    method: str
    solver: str


def evaluate(
    instance: Path,
    models: list[Path],
    ledger: Path,
    identity: dict[str, str],
    solving: Solving,
    seeds: list[int],
    names: list[str],
    methods: dict[str, Spec],
    size: int | None,
    output: Path,
) -> None:
    """`methods` holds those in `names` and their bases; `identity` starts each row.

    `size` is that of a backdoor, or None in a table that is not about backdoors.
    """
    problem = read_problem(instance)
    files = {path.name: path for path in models}
    solver = (
        Policy.load(files[POLICY]).solver if solving.solver == registry.AUTO else solving.solver
    )
    ledgers = solving.ledger(ledger, problem, solver)
    guides = _guides(names, methods, files, [solver, *solving.also_on])
    learned = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in models}
    # A new order for each seed, so that no method always meets a cold or a busy machine.
    entrants = list(guides)
    turns = [(s, entrants[i]) for s in seeds for i in Case(problem, s).rng.permutation(len(guides))]
    rows: list[dict[str, object]] = []
    runs, no_cuts = [], False
    for seed, entrant in tracked(turns, f"evaluating {identity['instance']}"):
        name, solves = entrant.method, ledgers.beside(entrant.solver)
        guidance, overhead = timed(guides[entrant], case := Case(problem, seed, entrant.solver))
        no_cuts |= "pool" in vars(case) and not case.pool
        solver_seed = seed + method_class(methods[name]["kind"]).seed_offset
        overhead = solves.overhead(f"{methods[name]} {learned.get(name)}", guidance, seed, overhead)
        run = solves.solve(guidance, solving.time_limit, solver_seed)
        runs.append(replace(run, overhead_seconds=overhead))
        rows.append(
            {
                **identity,
                "method": name,
                "solver": run.solver,
                "seed": run.seed,
                "status": run.status,
                "objective": run.objective,
                "bound": run.bound,
                "gap": run.gap,
                "nodes": run.nodes,
                "seconds": round(run.seconds, 6),
                "overhead_seconds": round(overhead, 6),
                "guided": bool(guidance),
                "time_limit": solving.time_limit,
                "goal_gap": solving.goal.gap,
                "threads": solving.goal.threads,
                "solver_version": run.solver_version,
                "remark": run.fault and f"{name}: {run.fault}",
            }
        )
    if solving.goal.time_limit is not None:
        rows = list(map(or_, rows, _primal_columns(problem, runs, solving)))
    default = ledgers.solve(Guidance(), solving.time_limit, seeds[0])
    facts = {
        "cpu": cpu_model(),
        "variables": problem.columns,
        "constraints": problem.rows,
        "base_settings": len(solving.base_settings),
    }
    if size is None:
        note = has_no_optimum(default) or ("no cuts" if no_cuts else "")
    else:
        note = remark(default, Case(problem).fractionality, size)
    rows.sort(key=lambda row: (names.index(str(row["method"])), row["solver"], row["seed"]))
    with atomic(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0], *facts])
        writer.writeheader()
        writer.writerows(row | facts | {"remark": row["remark"] or note} for row in rows)


def _primal_columns(problem: Problem, runs: list[Run], solving: Solving) -> list[dict[str, float]]:
    """For each run. Its overhead counts against the limit, so its last finds may be too late."""
    objectives = [problem.sign * run.objective for run in runs if run.objective is not None]
    if given := past_solution(problem, solving.solution):
        objectives.append(given.objective)
    best, limit = problem.sign * min(objectives, default=0), solving.time_limit
    columns = []
    for run in runs:
        shifted = ((run.overhead_seconds + when, value) for when, value in run.incumbents)
        found = [pair for pair in shifted if pair[0] <= limit]
        last = found[-1][1] if found else None
        # What a solver hands over as it stops counts, though it may be a moment late.
        last = run.objective if run.overhead_seconds < SLIGHT * limit else last
        columns.append(
            {
                "primal_integral": primal_integral(found, best, limit),
                "primal_gap": primal_gap(last, best),
            }
        )
    return columns


def _guides(
    names: list[str], methods: dict[str, Spec], files: dict[str, Path], solvers: list[str]
) -> dict[Entrant, Guide]:
    """Each method on its own solver or, if it has none, on each of the table's."""

    @cache
    def loaded(solver: str) -> dict[str, Guide]:
        specs = {
            name: spec | {"solver": solver} if spec.get("solver") == registry.AUTO else spec
            for name, spec in methods.items()
        }
        return load_guides(specs, list(files.values()))

    guides = {}
    for name in names:
        method = build(methods[name])
        own = method.own_solver(files.get(method.file(name) or ""))
        for solver in solvers:
            guides[Entrant(name, own or solver)] = loaded(solver)[name]
    return guides
