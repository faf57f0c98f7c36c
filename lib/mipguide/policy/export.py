"""A policy's guidance for one file, in the solver's own formats."""

from collections.abc import Iterator
from pathlib import Path

from mipguide.case import Case
from mipguide.guidance import Guidance, Value
from mipguide.policy import Policy
from mipguide.solvers.files import EXTENSION, read_problem, write_problem, written_names
from mipguide.solvers.solving import with_cuts
from mipguide.writing import write_text

SCIP_PRIORITIES = (
    "SCIP has no file format for priorities: pass each line to SCIPchgVarBranchPriority"
)


def export(file: Path, policy: Policy, folder: Path) -> Iterator[str]:
    """Gives a line on each file that it writes. All are always written, so none goes stale."""
    problem = read_problem(file)
    if reason := policy.declines(problem):
        yield f"{file} is not guided: {reason}"
    guidance = Guidance() if reason else policy.guidance(Case(problem))
    stem = folder / f"{EXTENSION.sub('', file.name)}.guided"
    scip = policy.solver == "scip"

    path = Path(f"{stem}.{'set' if scip else 'prm'}")
    line = _scip_line if scip else "{} {}\n".format
    write_text(path, "".join(line(name, value) for name, value in guidance.settings.items()))
    yield f"{path}: {len(guidance.settings)} parameters"

    model = with_cuts(problem, guidance.cuts)
    columns, rows = written_names(model, "mps")
    names = dict(zip(problem.names, columns, strict=True))
    path = Path(f"{stem}.ord")
    write_text(path, "".join(f"{names[n]} {p}\n" for n, p in guidance.priorities.items()))
    note = f". {SCIP_PRIORITIES}" if scip and guidance.priorities else ""
    yield f"{path}: {len(guidance.priorities)} branching priorities{note}"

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


def _scip_line(name: str, value: Value) -> str:
    return f"{name} = {str(value).upper() if isinstance(value, bool) else value}\n"
