"""The stages that fit a policy, and its rival."""

import os
from pathlib import Path

import psutil

from mipguide.checkpoints import Checkpoint
from mipguide.fitting.budget import STARTED
from mipguide.fitting.state import Fit
from mipguide.fitting.timer import Timer
from mipguide.goal import Goal
from mipguide.solvers import registry
from mipguide.writing import write_text


def fit_policy(
    instances: list[Path],
    names: list[str],
    ledger: Path,
    solver: str,
    goal: Goal,
    budget: float,
    processes: int,
    seed: int,
    record: Path,
    report: Path,
    output: Path,
) -> None:
    """`record` gets all that the fit measured."""
    from mipguide.fitting.loop import CHECKPOINT, Loop
    from mipguide.fitting.report import render
    from mipguide.fitting.verdict import decide
    from mipguide.fitting.workers import Workers

    saved = Checkpoint(CHECKPOINT).saved
    new = _new(len(instances), solver, goal, budget, processes, seed)
    fit = Fit.load(saved).model_copy(update={"cores": new.cores}) if saved else new
    started = float(os.environ.get(STARTED) or psutil.Process().create_time())
    with Workers(fit.cores, Timer(instances, ledger, goal)) as workers:
        Loop(fit, workers, started).run()
    policy = decide(fit)
    fit.save(record)
    write_text(report, render(fit, policy, names))
    policy.save(output)
    print(f"{output}:", *policy.verdict(), sep="\n")


def tune(
    instances: list[Path],
    ledger: Path,
    solver: str,
    goal: Goal,
    budget: float,
    cores: int,
    seed: int,
    output: Path,
) -> None:
    from mipguide.fitting.tuned import tune

    fit = _new(len(instances), solver, goal, budget, cores, seed)
    tune(fit, Timer(instances, ledger, goal)).save(output)


def _new(instances: int, solver: str, goal: Goal, budget: float, cores: int, seed: int) -> Fit:
    return Fit(
        versions={
            name: registry.entry(name).solver.version() for name in registry.meant_by(solver)
        },
        goal=goal,
        budget=budget,
        cores=max(cores // goal.threads, 1),
        seed=seed,
        instances=instances,
    )
