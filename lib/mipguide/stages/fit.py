"""The steps of a fit. Each ends when its share of the budget is spent."""

from pathlib import Path
from typing import Literal

from mipguide.checkpoints import Checkpoint
from mipguide.fitting import search
from mipguide.fitting.arena import Arena, Bench
from mipguide.fitting.state import Fit
from mipguide.policy import Policy
from mipguide.solvers import registry
from mipguide.writing import write_text

SETTINGS_END, LABELS_END, TRAINING_END = 0.3, 0.45, 0.58
Tunable = Literal["scip", "gurobi"]


def search_settings(
    instances: list[Path],
    ledger: Path,
    solver: Tunable,
    budget: float,
    processes: int,
    seed: int,
    output: Path,
) -> None:
    saved = Checkpoint("fit.json").saved
    fit = Fit.load(saved) if saved else _new(len(instances), solver, budget, processes, seed)
    fit.cores = processes
    with Arena(fit, instances, ledger) as arena:
        if not saved:
            search.survey(fit, arena)
            fit.keep()
        if not fit.blank.reason:
            search.search(fit, arena, fit.deadline(SETTINGS_END))
    fit.save(output)


def learn_guidance(
    draft: Path, instances: list[Path], ledger: Path, processes: int, output: Path
) -> None:
    from mipguide.fitting import gate, learning

    fit = _resume(draft, processes)
    # With few solves to spend, they go to the settings, where most of the gain lies.
    spare = (LABELS_END - SETTINGS_END) * fit.budget * fit.cores
    affordable = 2 * learning.FEWEST_LABELLED * fit.typical(fit.incumbent) < spare
    if not fit.blank.reason and affordable and gate.share_needed(fit) < 0.35:
        fit.cuts, untried = dict(learning.CUT_RULES), fit.queue
        with Arena(fit, instances, ledger) as arena:
            labels = learning.collect(fit, arena, fit.deadline(LABELS_END))
        learning.train(fit, labels, fit.deadline(TRAINING_END))
        fit.queue += untried  # presets that the first step had no time for
    fit.save(output)


def refine_settings(
    draft: Path, instances: list[Path], ledger: Path, processes: int, output: Path
) -> None:
    from mipguide.fitting import gate

    fit = _resume(draft, processes)
    if not fit.blank.reason:
        fit.say("refining the settings together with priorities and cuts")
        with Arena(fit, instances, ledger) as arena:
            before = fit.policy(fit.incumbent).parts
            search.search(fit, arena, fit.deadline(1 - gate.share_needed(fit)), explore=False)
            if set(fit.policy(fit.incumbent).parts) - {"settings", *before}:
                fit.queue += search.presets(fit)  # another may suit the guidance better
            search.search(fit, arena, fit.deadline(1 - gate.share_needed(fit)))
    fit.save(output)


def gate_policy(
    draft: Path,
    instances: list[Path],
    names: list[str],
    ledger: Path,
    processes: int,
    report: Path,
    output: Path,
) -> None:
    from mipguide.fitting.gate import gate
    from mipguide.fitting.report import render

    fit = _resume(draft, processes)
    with Arena(fit, instances, ledger) as arena:
        policy, runs = gate(fit, arena)
    write_text(report, render(fit, policy, runs, names))
    policy.save(output)
    print(f"{output}:", *policy.verdict(), sep="\n")


def tune(
    instances: list[Path],
    ledger: Path,
    solver: Tunable,
    budget: float,
    cores: int,
    seed: int,
    output: Path,
) -> None:
    from mipguide.fitting.tuned import tune

    tune(Bench(_new(len(instances), solver, budget, cores, seed), instances, ledger)).save(output)


def _new(instances: int, solver: Tunable, budget: float, cores: int, seed: int) -> Fit:
    blank = Policy(solver=solver, solver_version=registry.entry(solver).solver.version())
    return Fit(blank=blank, budget=budget, cores=cores, seed=seed, instances=instances)


def _resume(draft: Path, processes: int) -> Fit:
    fit = Fit.load(Checkpoint("fit.json").saved or draft)
    return fit.model_copy(update={"cores": processes})
