"""The stages that fit a policy, and its rival."""

from pathlib import Path

import psutil

from mipguide.fitting.report import render
from mipguide.fitting.task import FitTask
from mipguide.fitting.verdict import decide
from mipguide.goal import Goal
from mipguide.runtime.writing import write_text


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
    task = FitTask(
        instances=instances,
        ledger=ledger,
        solver=solver,
        goal=goal,
        budget=budget,
        cores=processes,
        seed=seed,
    )
    policy = decide(fit := task.run(started=psutil.Process().create_time()))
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
    from mipguide.experiments.smac_rival import tune

    task = FitTask(
        instances=instances,
        ledger=ledger,
        solver=solver,
        goal=goal,
        budget=budget,
        cores=cores,
        seed=seed,
    )
    tune(task.new_fit(), task.timer()).save(output)
