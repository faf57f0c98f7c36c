"""One file, solved with or without a policy."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mipguide.errors import InputError, SolverError
from mipguide.guidance import Guidance
from mipguide.solvers import Limits, solve_apart
from mipguide.solvers.base import Status
from mipguide.solvers.files import read_problem

if TYPE_CHECKING:
    from mipguide.policy import Policy


@dataclass(frozen=True)
class Result:
    """Times are CPU seconds."""

    instance: str
    status: Status
    objective: float | None
    bound: float | None
    nodes: int
    seconds: float
    overhead_seconds: float
    guided: bool
    reason: str
    """Why the status is `error`, or why the policy was not used."""
    values: dict[str, float] | None = field(repr=False)
    """The best solution, by the file's own names."""


def solve(
    file: str | Path,
    policy: "Policy | str | Path | None" = None,
    solver: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
) -> Result:
    """The solver is the policy's, or else SCIP. Bad input raises `mipguide.InputError`."""
    policy, solver = settled(policy, solver)
    problem = read_problem(Path(file))
    guidance, overhead, reason = Guidance(), 0.0, ""
    if policy and not (reason := policy.declines(problem)):
        from mipguide.case import Case, timed

        policy.preload()
        guidance, overhead = timed(policy.guidance, Case(problem))
    try:
        run = solve_apart(problem, guidance, Limits(time_limit), seed, solver)
        if run.status == "error" and guidance:
            guidance, overhead, reason = Guidance(), overhead + run.seconds, f"guided, {run.fault}"
            left = time_limit and max(time_limit - run.seconds, 0)
            run = solve_apart(problem, guidance, Limits(left), seed, solver)
    except SolverError as error:
        raise SolverError(f"{file}: {error}") from None
    x = run.solution
    return Result(
        *(str(file), run.status, run.objective, run.bound, run.nodes, run.seconds, overhead),
        guided=bool(guidance),
        reason=run.fault or reason,
        values=None if x is None else dict(zip(problem.names, x.tolist(), strict=True)),
    )


def settled(
    policy: "Policy | str | Path | None", solver: str | None
) -> "tuple[Policy | None, str]":
    """The policy, loaded, and the solver to use."""
    solver = solver and solver.lower()
    if isinstance(policy, str | Path):
        from mipguide.policy import Policy

        policy = Policy.load(policy)
    if policy and solver not in (None, policy.solver):
        raise InputError(f"the policy was fitted for {policy.solver}, and cannot guide {solver}")
    return policy, policy.solver if policy else solver or "scip"
