"""A policy from a folder, through the workflow."""

import hashlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import yaml

from mipguide import launch
from mipguide.errors import InputError
from mipguide.fitting.budget import MOST, STARTED, Budget
from mipguide.fitting.state import Fit
from mipguide.goal import Goal, parse_gap
from mipguide.isolation import die_with
from mipguide.policy import Policy
from mipguide.settings import unknown
from mipguide.solvers import registry
from mipguide.writing import write_text

MODELS = Path("results/fit/models/past")
RECORD = Path("results/fit/fits/past.json")
REPORT_TITLE = b"<title>mipguide: fit</title>"
SHARES = dict.fromkeys(["validation", "classifier_train", "classifier_validation", "test"], 0)


def fit(
    folder: str | Path,
    out: str | Path,
    solver: str = registry.AUTO,
    budget: str | float = "30m",
    cores: int | None = None,
    workdir: str | Path | None = None,
    gap: float | str = 0,
    threads: int = 1,
) -> Policy:
    """Write a policy to `out`, and its report beside it. Calling it again resumes.

    `budget` is wall time, in seconds or as text such as "1h30m". `gap` is a share, or text such
    as "1%". Progress goes to stderr.
    """
    started, out = time.time(), Path(out)
    limits = Budget.parse({"budget": budget, "cores": cores})
    goal = Goal(gap=parse_gap(gap), threads=threads)
    if (solver := solver.lower()) not in (known := [registry.AUTO, *registry.names("settings")]):
        raise InputError(unknown("solver to fit", solver, known))
    for name in registry.meant_by(solver):
        registry.entry(name).solver.version()  # fails at once if it is not installed
    _check_replaceable(out)
    workdir = Path(workdir or out.parent / ".mipguide" / out.name).absolute()
    family = {"path": str(Path(folder).absolute()), "shares": SHARES, "sample": MOST}
    family["goal"] = {"gap": goal.gap, "threads": goal.threads}
    fitting = limits.model_dump() | {"solver": solver}
    text = yaml.safe_dump({"name": "fit", "families": {"past": family}, "policy": fitting})
    name = f"config-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yaml"
    _check_writable(out)
    write_text(workdir / name, text)
    _run([str(MODELS / "policy.policy"), "--configfile", name], workdir, started)

    policy = Policy.load(workdir / MODELS / "policy.policy")
    if not policy.gain:
        # More cores or a quieter machine may do better, and the ledger keeps the solves.
        (workdir / MODELS / "policy.policy").unlink()
    if Fit.load(workdir / RECORD).refusal:
        raise InputError(f"{folder}: {policy.reason}")
    _check_replaceable(out)
    write_text(report_path(out), (workdir / MODELS / "policy.html").read_text(encoding="utf-8"))
    policy.save(out)
    return policy


def report_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.html")


def _check_replaceable(out: Path) -> None:
    """A fit replaces an earlier policy and its report, and no other file."""
    if out.exists():
        try:
            Policy.load(out)
        except InputError as error:
            raise InputError(f"{error}, so it is not overwritten") from None
    if (report := report_path(out)).exists():
        with suppress(OSError), report.open("rb") as file:
            if REPORT_TITLE in file.read(1000):
                return
        raise InputError(
            f"{report}: is not a report of mipguide's, so it is not overwritten; "
            "give the policy another name"
        )


def _check_writable(out: Path) -> None:
    """Before the budget is spent."""
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{out}: cannot write it: {folder} is not a writable folder")


def _run(arguments: list[str], workdir: Path, started: float) -> None:
    """Shows the fit's own progress, and keeps the rest of Snakemake's output for a failure."""
    environment = {k: v for k, v in os.environ.items() if k != "SNAKEMAKE_PROFILE"}
    lines = []
    with subprocess.Popen(
        launch.snakemake(arguments),
        cwd=workdir,
        env=environment | {STARTED: str(started)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        preexec_fn=partial(die_with, os.getpid()),
    ) as process:
        try:
            for line in process.stdout or ():
                lines.append(line)
                if line.startswith("fit: "):
                    print(line.removeprefix("fit: "), end="", file=sys.stderr, flush=True)
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        causes = [line[10:].strip() for line in lines if line.startswith("mipguide: ")]
        if any("LockException" in line for line in lines):
            causes = [f"{workdir}: another fit is using this folder"]
        tail = "".join(lines[-40:])
        raise InputError(causes[0] if causes else f"the workflow in {workdir} failed:\n{tail}")
