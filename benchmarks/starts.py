"""What a user gains by hand from one past solution, as a control for a fit to a time limit.

Each folder's instances are split as `fit` splits them. Those kept aside are solved by the default
solver, and from the last and the nearest solution of the others, interleaved.

Usage: python benchmarks/starts.py SECONDS SOLVER FOLDER...    (15 × SECONDS a folder on two cores)
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from mipguide.experiments.config import Solving
from mipguide.experiments.stages.evaluate import evaluate
from mipguide.fitting.state import Fit
from mipguide.fitting.verdict import SHIFT
from mipguide.goal import Goal
from mipguide.instances.folder import list_files, solution_files
from mipguide.learning.starts.past import PastSolutions, Solved
from mipguide.measuring.speedups import speedup
from mipguide.runtime.isolation import physical_cores
from mipguide.runtime.pool import process_pool
from mipguide.solvers.files import read_problem

METHODS = {"default": {"kind": "default"}} | {
    which: {"kind": "past_solution", "which": which} for which in ("last", "nearest")
}


def runs_of(path: Path, solving: Solving, scratch: Path) -> pd.DataFrame:
    own = solving.model_copy(update={"solution": solution_files([path]).get(0)})
    models, output = [scratch / "solutions.json"], scratch / f"{path.name}.csv"
    identity = {"instance": path.name}
    evaluate(path, models, scratch, identity, own, [0], [*METHODS], METHODS, None, output)
    return pd.read_csv(output)


def controls(folder: Path, solving: Solving, scratch: Path) -> pd.DataFrame:
    paths = [file.path for file in list_files(folder)]
    split = Fit(versions={}, budget=0, cores=1, seed=0, instances=len(paths))
    training, past = sorted(paths[i] for i in split.training), PastSolutions()
    for number, file in solution_files(training).items():
        past = past.with_last(Solved.read(read_problem(training[number]), file))
    (scratch / "solutions.json").write_text(past.model_dump_json())
    with process_pool(physical_cores()) as pool:
        each = partial(runs_of, solving=solving, scratch=scratch)
        runs = pd.concat(pool.map(each, (paths[i] for i in split.aside)))
    integrals = runs.pivot(index="instance", columns="method", values="primal_integral")
    shift = SHIFT * integrals["default"].mean()
    logs, gaps = np.log(integrals + shift), runs.groupby("method")["primal_gap"].mean()
    return pd.DataFrame(
        {"folder": folder, "method": name, "primal gap %": 100 * gaps[name]}
        | speedup(logs["default"].to_numpy(), logs[name].to_numpy(), shift).columns
        for name in METHODS
    )


if __name__ == "__main__":
    seconds, solver, folders = float(sys.argv[1]), sys.argv[2], map(Path, sys.argv[3:])
    solving = Solving(solver=solver, time_limit=seconds, goal=Goal(time_limit=seconds))
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            table = controls(folder, solving, Path(scratch))
        print(table.to_markdown(index=False, floatfmt=".3g"), end="\n\n", flush=True)
