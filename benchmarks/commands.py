"""For interfaces.py: whole commands. A row is an input, both CPU times and the baseline."""

import json
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from mipguide.experiments import launch
from mipguide.instances import GENERATORS
from mipguide.runtime.isolation import cpu_seconds
from mipguide.solvers import solve as solve_here
from mipguide.solvers.files import read_problem, write_problem

Rows = Iterator[tuple[str, float, float, str]]
PROJECT = Path(__file__).resolve().parent.parent
MIPGUIDE, SNAKEMAKE = (Path(sys.executable).with_name(name) for name in ("mipguide", "snakemake"))
BENCHMARK = "--configfile", "config/benchmark.yaml"
PLAIN = """
import sys, time, pyscipopt
model = pyscipopt.Model()
model.hideOutput()
model.readProblem(sys.argv[1])
started = time.process_time()
model.optimize()
print(time.process_time() - started)
"""
BARE_WORKFLOW = """
rule all:
    input: expand("{n}.txt", n=range(config["jobs"]))
rule one:
    output: "{n}.txt"
    shell: "touch {output}"
"""


def run(*command: object, folder: Path | None = None) -> tuple[float, str]:
    started = cpu_seconds()
    done = subprocess.run(
        list(map(str, command)), cwd=folder, check=True, capture_output=True, text=True
    )
    return cpu_seconds() - started, done.stdout + done.stderr


def report(folder: Path, _seed: int) -> Rows:
    """From the published runs to their tables, plots and page."""
    runs = pd.read_csv(PROJECT / "docs/data/ranked-runs.csv.gz")
    tables = {name: {"families": []} for name in ("policy", "generalisation", "ablation", "cuts")}
    tables["backdoors"] = {"methods": ["reseeded", "random", "degree", "degree_all"]}
    floor, _ = run(sys.executable, "-c", "import snakemake.api, pandas, matplotlib.figure")
    for count in (2, 30):
        own = runs[runs["instance"].str[-4:].astype(int) < count]
        root = folder / f"results/report-{count}"
        root.mkdir(parents=True)
        own.to_csv(root / "runs.csv", index=False)
        rules = "--allowed-rules", "compare_methods", "describe_data", "write_report"
        config = "--config", f"name={root.name}", f"tables={json.dumps(tables)}"
        command = launch.snakemake([f"results/{root.name}/report.html", *rules, *config])
        ours, _ = run(*command, folder=folder)
        yield f"{len(own):,} runs", ours, floor, "importing Snakemake, pandas and Matplotlib"


def dag(folder: Path, _seed: int) -> Rows:
    (folder / "bare.smk").write_text(BARE_WORKFLOW)
    for name in ("config", "paper"):
        dry = "--dry-run", "--quiet", "rules"
        ours, output = run(
            MIPGUIDE, "run", *dry, "--configfile", f"config/{name}.yaml", folder=folder
        )
        jobs = int(re.findall(r"^total +(\d+)", output, re.MULTILINE)[0])
        theirs, _ = run(
            SNAKEMAKE, "-s", "bare.smk", *dry, "--config", f"jobs={jobs}", folder=folder
        )
        yield f"{name}.yaml, {jobs:,} jobs", ours, theirs, "as many jobs of one bare rule"


def start_up(folder: Path, _seed: int) -> Rows:
    (trivial := folder / "trivial.lp").write_text("min\n x\nst\n x >= 1.5\ngeneral\n x\nend\n")
    commands = [
        (sys.executable, "-c", "import pyscipopt"),
        (MIPGUIDE, "solve", trivial),
        (MIPGUIDE, "solve", trivial, "--policy", PROJECT / "policies/sc.policy"),
    ]
    times = zip(*([run(*command)[0] for command in commands] for _ in range(11)), strict=True)
    theirs, *ours = map(statistics.median, times)
    for name, seconds in zip(["solve", "solve --policy"], ours, strict=True):
        yield f"`{name}`, trivial file", seconds, theirs, "importing PySCIPOpt"


def solve(folder: Path, seed: int) -> Rows:
    """SCIP's reader reorders variables, which moves a solve as much as a new seed does.

    So the second row gives the plain script the solve time of our own order.
    """
    times = []
    generator = GENERATORS["gisp"](nodes=92)  # the family whose times vary least
    for index in range(5):
        write_problem(generator.generate([seed, index]), path := folder / "solve.mps")
        ours, _ = run(MIPGUIDE, "solve", path)
        plain, output = run(sys.executable, "-c", PLAIN, path)
        times.append((ours, plain, plain - float(output) + solve_here(read_problem(path)).seconds))
    ours, plain, same_path = map(statistics.fmean, zip(*times, strict=True))
    yield f"mean of {len(times)} instances", ours, plain, "a plain PySCIPOpt script"
    yield (
        f"mean of {len(times)} instances",
        ours,
        same_path,
        "the same, on our path through the tree",
    )


def labelling(folder: Path, seed: int) -> Rows:
    """The search's LPs count as mipguide's own time."""
    target = "results/labelling/labels/gisp/mcts-8/train-0000.h5"
    config = "--config", "name=labelling", f"seed={seed}"
    ours, _ = run(MIPGUIDE, "run", target, *BENCHMARK, *config, folder=folder)
    ledger = folder.glob("results/labelling/solves/*/*.json")
    inside = sum(json.loads(path.read_text())["seconds"] for path in ledger)
    yield "one benchmark GISP instance", ours, inside, "its time inside SCIP"
