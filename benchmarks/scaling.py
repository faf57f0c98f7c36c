"""How time and memory grow: to ten times the paper's nonzeros, and to 2,000 files in a folder.

Usage: python benchmarks/scaling.py POLICY   (one with a ranker; Linux only)
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from mipguide import Policy
from mipguide.experiments import launch
from mipguide.instances import GENERATORS
from mipguide.learning.graph import Graph
from mipguide.runtime.isolation import cpu_seconds, isolated
from mipguide.solvers.files import read_problem, write_problem
from mipguide.solvers.relaxation import Relaxation


def mebibytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def cost(work: Callable[[], object]) -> str:
    """CPU seconds, and the rise in peak memory, in a process of its own."""

    def measure() -> str:
        before, started = mebibytes("VmRSS"), cpu_seconds()
        work()
        return f"{cpu_seconds() - started:.2f} s, {mebibytes('VmHWM') - before:.0f} MiB"

    return isolated(measure)


def instance_row(factor: int, policy: Policy, folder: Path) -> dict[str, object]:
    """The paper's set cover, with more columns. This process holds no freed memory to reuse."""
    generator = GENERATORS["sc"](rows=1200, columns=1000 * factor, density=0.05)
    path = folder / f"{factor}.mps"
    isolated(lambda: write_problem(generator.generate(0), path))
    problem = isolated(partial(read_problem, path))
    graph = isolated(partial(Graph.of, problem))
    return {
        "nonzeros": f"{problem.matrix.nnz:,}",
        "reading": cost(partial(read_problem, path)),
        "features": cost(partial(Graph.of, problem)),
        "of which the root LP": cost(lambda: Relaxation(problem).root()),
        "inference": cost(lambda: policy.parts["priorities"].model.logits(**graph.inputs())),
    }


def folder_row(count: int, folder: Path) -> dict[str, object]:
    """A dry run of the quick experiment's `backdoors` target. The second reads no file again."""
    for index in range(len(list(folder.glob("past/*"))), count):
        write_problem(GENERATORS["mis"](nodes=100).generate(index), folder / f"past/{index}.mps")
    config = [f"name=n{count}", "families={mine: {path: past}}"]
    command = launch.snakemake(["backdoors", "--dry-run", "--quiet", "all", "--config", *config])

    def dry_run() -> str:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 1024:.0f} MiB"

    return {"files": f"{count:,}", "first DAG": isolated(dry_run), "again": isolated(dry_run)}


if __name__ == "__main__":
    policy = Policy.load(sys.argv[1])
    policy.preload()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [instance_row(factor, policy, Path(scratch)) for factor in (1, 3, 10)]
        print(pd.DataFrame(rows).to_markdown(index=False), end="\n\n", flush=True)
        rows = [folder_row(count, Path(scratch)) for count in (200, 600, 2000)]
        print(pd.DataFrame(rows).to_markdown(index=False))
