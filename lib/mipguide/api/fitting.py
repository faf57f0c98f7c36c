"""A policy from a folder."""

import fcntl
import hashlib
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mipguide.api.models import write_models
from mipguide.disjunctions import Feature
from mipguide.errors import InputError, unknown
from mipguide.fitting.budget import MOST, Budget, check_count, check_room
from mipguide.fitting.process import run_apart
from mipguide.fitting.report import render
from mipguide.fitting.state import Fit
from mipguide.fitting.task import FitTask
from mipguide.fitting.verdict import decide
from mipguide.goal import Goal, parse_gap
from mipguide.instances import copies
from mipguide.instances.folder import File, list_files, solution_files, stamp
from mipguide.policy import Policy
from mipguide.runtime import extra
from mipguide.runtime.isolation import physical_cores
from mipguide.runtime.progress import heartbeat
from mipguide.runtime.writing import write_text
from mipguide.solvers import registry
from mipguide.solvers.files import file_format

RESULTS = Path("results/fit")
"""Within a working folder, where stored ones have their solves."""
MODELS = Path("results/fit/models")
REPORT_TITLE = b"<title>mipguide: fit</title>"
WITHOUT_EXTRA = (
    "This install fits settings, a dive and priorities by rule. "
    f"{extra.INSTALL} adds cuts, and the networks that learn priorities and cuts."
)


def fit(
    folder: str | Path | Iterable[Any],
    out: str | Path,
    solver: str = registry.AUTO,
    budget: str | float = "30m",
    cores: int | None = None,
    workdir: str | Path | None = None,
    gap: float | str = 0,
    threads: int = 1,
    time_limit: float | None = None,
) -> Policy:
    """Write a policy to `out`, and its report beside it. Calling it again resumes.

    In place of a folder, it takes Pyomo, PuLP or linopy models, with any solutions that they hold.
    `budget` is wall time, in seconds or as text such as "1h30m". `gap` is a share, or text such
    as "1%". With a `time_limit`, it is for the best solution within that time.
    Progress goes to stderr.
    """
    started, out = time.time(), Path(out)
    limits = Budget.parse({"budget": budget, "cores": cores})
    goal = Goal(parse_gap(gap), time_limit, threads)
    _able_solver(solver := solver.lower(), goal)
    cores = min(limits.cores or physical_cores(), physical_cores())
    if goal.threads > cores:
        raise InputError(
            f"solves on {goal.threads} threads cannot be timed on {cores} physical cores"
        )
    if time_limit is not None:
        check_room(limits.budget, time_limit, cores // goal.threads)
    _check_replaceable(out)
    _check_writable(out)
    if not extra.installed((*extra.TRAINING, *extra.SEPARATORS)):
        print(WITHOUT_EXTRA, file=sys.stderr)

    workdir = Path(workdir or out.parent / ".mipguide" / out.name).absolute()
    with _held(workdir):
        if isinstance(folder, str | os.PathLike):
            files = _copied(Path(folder).expanduser().absolute(), workdir / RESULTS)
        else:
            files = _copied(write_models(folder, workdir / MODELS), workdir / RESULTS)
            folder = "the models"
        task = FitTask(
            instances=list(files),
            solutions=solution_files([file.path for file in files.values()]),
            ledger=workdir / RESULTS / "solves",
            solver=_able_solver(
                solver, goal, {f for file in files.values() for f in file.features}
            ),
            goal=goal,
            budget=limits.budget,
            cores=cores,
        )
        done, policy = _fitted(task, workdir / RESULTS / "fits", started)
    if done.refusal:
        raise InputError(f"{folder}: {policy.reason}")
    _check_replaceable(out)
    write_text(
        report_path(out), render(done, policy, [file.name for file in files.values()], out.name)
    )
    policy.save(out)
    return policy


def _able_solver(solver: str, goal: Goal, features: Iterable[Feature] = ()) -> str:
    if solver not in (known := [registry.AUTO, *registry.names("settings")]):
        raise InputError(unknown("solver to fit", solver, known))
    solver = registry.narrowed(solver, [*registry.needs_of(goal), *features])
    for entry in map(registry.entry, registry.meant_by(solver)):
        entry.solver.version()  # fails at once if it is not installed
    return solver


@contextmanager
def _held(workdir: Path) -> Iterator[None]:
    """The system drops the lock when its process dies."""
    _check_writable(workdir / "lock")
    workdir.mkdir(parents=True, exist_ok=True)
    with (workdir / "lock").open("a") as file:
        with suppress(OSError):  # a file system without locks
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"{workdir}: another fit is using this folder") from None
        yield


def _copied(folder: Path, results: Path) -> dict[Path, File]:
    """Our copy of each instance, with the user's file."""
    with heartbeat(f"reading {folder}"):
        files = list_files(folder, results / "instances/past.json", results.parent, MOST)
    check_count(len(files), folder)
    copied = {
        results / f"instances/past/{file.digest}.{file_format(file.path)}.gz": file
        for file in files
    }
    copies.store_missing({copy: file.path for copy, file in copied.items()}, physical_cores())
    return copied


def _fitted(task: FitTask, folder: Path, started: float) -> tuple[Fit, Policy]:
    """An earlier fit of the same task stands, if it proved a gain."""
    same = task.model_dump_json(exclude={"cores"}) + repr(task.new_fit().versions)
    same += "".join(map(stamp, task.solutions.values()))
    record = folder / f"{hashlib.sha256(same.encode()).hexdigest()[:12]}.json"
    if not record.exists():
        write_text(task_file := record.with_suffix(".task.json"), task.model_dump_json())
        run_apart(task_file, record, started)
    policy = decide(done := Fit.load(record))
    if not policy.gain:  # more cores or a quieter machine may do better
        record.replace(record.with_suffix(".no-gain.json"))
    return done, policy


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
