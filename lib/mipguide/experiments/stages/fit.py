"""The stages that fit a policy, and its rivals."""

import re
from pathlib import Path

import psutil

from mipguide.fitting.report import render
from mipguide.fitting.task import FitTask
from mipguide.fitting.timer import past_solution
from mipguide.fitting.verdict import decide
from mipguide.goal import Goal
from mipguide.learning.starts.past import PastSolutions
from mipguide.runtime.writing import write_text
from mipguide.solvers.files import read_problem


def fit_policy(
    instances: list[Path],
    names: list[str],
    solutions: dict[int, Path],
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
        solutions=solutions,
        ledger=ledger,
        solver=solver,
        goal=goal,
        budget=budget,
        cores=processes,
        seed=seed,
    )
    policy = decide(fit := task.run(started=psutil.Process().create_time()))
    fit.save(record)
    write_text(report, render(fit, policy, names, output.name))
    policy.save(output)
    print(f"{output}:", *policy.verdict(), sep="\n")


def tune(
    instances: list[Path],
    solutions: dict[int, Path],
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
        solutions=solutions,
        ledger=ledger,
        solver=solver,
        goal=goal,
        budget=budget,
        cores=cores,
        seed=seed,
    )
    fit = task.new_fit()
    fit.policy(tune(fit, task.timer())).save(output)


def read_solutions(
    instances: list[Path], names: list[str], solutions: dict[int, Path], output: Path
) -> None:
    """In the order of their instances' names, with day9 before day10."""

    def order(instance: int) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), names[instance])

    past = PastSolutions()
    for instance in sorted(solutions, key=order):
        if solved := past_solution(read_problem(instances[instance]), solutions[instance]):
            past = past.with_last(solved)
    write_text(output, past.model_dump_json())
