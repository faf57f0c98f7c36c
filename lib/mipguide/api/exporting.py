"""A policy's guidance for one file, in the solver's own formats."""

from collections.abc import Iterator
from pathlib import Path

from mipguide.policy import Policy
from mipguide.runtime.writing import write_text
from mipguide.solvers import registry
from mipguide.solvers.attempts import with_cuts
from mipguide.solvers.files import EXTENSION, read_problem, write_problem, written_names
from mipguide.solvers.parameter_file import ParameterFile
from mipguide.solvers.solutions import set_aside, write_solution


def export(file: Path, policy: Policy, folder: Path) -> Iterator[str]:
    """Gives a line on each file that it writes. All are always written, so none goes stale."""
    problem = read_problem(file)
    guidance, reason = policy.guide_in_time(problem)
    if reason:
        yield f"{file}{'' if guidance else ' is not guided'}: {reason}"
    stem = folder / f"{EXTENSION.sub('', file.name)}.guided"
    entry = registry.entry(policy.solver)
    parameters: ParameterFile = entry.module("export").FILE

    path = Path(f"{stem}.{parameters.extension}")
    stopping = parameters.of_goal(policy.goal) if policy.exports_goal else {}
    if policy.goal.time_limit is not None:
        stopping = {**stopping, parameters.time_limit: float(policy.goal.time_limit)}
    write_text(path, parameters.text({**guidance.settings, **stopping}))
    note = f", and those for {policy.goal}" if stopping else ""
    yield f"{path}: {len(guidance.settings)} parameters{note}"

    model = with_cuts(problem, guidance.cuts)
    columns, rows = written_names(model, "mps")
    if entry.can("priorities"):
        names = dict(zip(problem.names, columns, strict=True))
        path = Path(f"{stem}.ord")
        write_text(path, "".join(f"{names[n]} {p}\n" for n, p in guidance.priorities.items()))
        notes = [f"{len(guidance.priorities)} branching priorities"]
        if guidance.priorities and parameters.priorities_note:
            notes.append(parameters.priorities_note)
        yield f"{path}: {'. '.join(notes)}"

    path = Path(f"{stem}.sol")
    if (x := policy.start(problem, guidance)) is not None:
        write_solution(problem.objective(x), dict(zip(columns, x.tolist(), strict=True)), path)
        yield f"{path}: a solution to start from"
    elif set_aside(path) or guidance.dive or guidance.start:
        yield f"{path}: not written, since there is no solution to start from"

    path = Path(f"{stem}.mps")
    write_problem(model, path)
    notes = [f"the model with {len(guidance.cuts)} cuts"]
    if rows != model.row_names:
        notes.append("Rows are renamed r0, r1, ...")
    if columns != model.names:
        notes.append("Variables are renamed x0, x1, ..., since the format cannot hold their names")
    if guidance.cuts:
        notes.append("MPS cannot mark cuts as removable, so they may cost more than was measured")
    yield f"{path}: {'. '.join(notes)}"
