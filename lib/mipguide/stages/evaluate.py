"""The stage that solves one test instance with every method of a table."""

import csv
import hashlib
from pathlib import Path

from mipguide.backdoors.labels import remark
from mipguide.case import Case, timed
from mipguide.config import Solving
from mipguide.guidance import Guidance
from mipguide.methods import method_class
from mipguide.progress import tracked
from mipguide.solvers.base import has_no_optimum
from mipguide.solvers.files import read_problem
from mipguide.solvers.ledger import Ledger, cpu_model
from mipguide.stages.learn import Spec, load_guides
from mipguide.writing import atomic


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
    solves = Ledger(ledger, problem, solving.solver)
    guides = load_guides(methods, models)
    learned = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in models}
    # A new order for each seed, so that no method always meets a cold or a busy machine.
    turns = [(s, str(name)) for s in seeds for name in Case(problem, s).rng.permutation(names)]
    rows, no_cuts = [], False
    for seed, name in tracked(turns, f"evaluating {identity['instance']}"):
        guidance, overhead = timed(guides[name], case := Case(problem, seed))
        no_cuts |= "pool" in vars(case) and not case.pool
        solver_seed = seed + method_class(methods[name]["kind"]).seed_offset
        run = solves.solve(guidance, solving.time_limit, solver_seed)
        rows.append(
            {
                **identity,
                "method": name,
                "solver": run.solver,
                "seed": run.seed,
                "status": run.status,
                "objective": run.objective,
                "nodes": run.nodes,
                "seconds": round(run.seconds, 6),
                "overhead_seconds": round(
                    solves.overhead(
                        f"{methods[name]} {learned.get(name)}", guidance, seed, overhead
                    ),
                    6,
                ),
                "guided": bool(guidance),
                "time_limit": solving.time_limit,
                "solver_version": run.solver_version,
                "remark": run.fault and f"{name}: {run.fault}",
            }
        )
    default = solves.solve(Guidance(), solving.time_limit, seeds[0])
    facts = {
        "cpu": cpu_model(),
        "variables": problem.columns,
        "constraints": problem.rows,
    }
    if size is None:
        note = has_no_optimum(default) or ("no cuts" if no_cuts else "")
    else:
        note = remark(default, Case(problem).fractionality, size)
    rows.sort(key=lambda row: (names.index(str(row["method"])), row["seed"]))
    with atomic(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0], *facts])
        writer.writeheader()
        writer.writerows(row | facts | {"remark": row["remark"] or note} for row in rows)
