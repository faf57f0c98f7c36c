"""One file, solved with or without a policy."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mipguide.errors import InputError, SolverError
from mipguide.goal import Goal, parse_gap
from mipguide.guidance import Guidance
from mipguide.problem import Problem
from mipguide.runtime.isolation import CrashError, isolated
from mipguide.solvers import Limits, Run, registry, solve_apart
from mipguide.solvers.base import Incumbents, Status
from mipguide.solvers.files import read_problem
from mipguide.solvers.solving import check_abilities

if TYPE_CHECKING:
    from mipguide.policy import Policy


@dataclass(frozen=True)
class Result:
    """Times are CPU seconds, or wall seconds on several threads. They start after the reading."""

    instance: str
    status: Status
    objective: float | None
    bound: float | None
    nodes: int
    seconds: float
    overhead_seconds: float
    """Spent on guidance, and on a guided solve that failed."""
    guided: bool
    solver: str
    gap: float | None
    incumbents: Incumbents = field(repr=False)
    reason: str
    """Why the status is `error`, or why the policy was not used to the end."""
    values: dict[str, float] | None = field(repr=False)
    """The best solution, by the file's own names."""


def solve(
    file: str | Path,
    policy: "Policy | str | Path | None" = None,
    solver: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    gap: float | str | None = None,
    threads: int | None = None,
    start: str | Path | Mapping[str, float] | None = None,
) -> Result:
    """The solver and goal default to the policy's, or else to SCIP and a proven optimum.

    `start` is a solution file, or values by name, for some or all variables.
    Bad input raises `mipguide.InputError`.
    """
    policy, solver, goal = with_defaults(policy, solver, time_limit, gap, threads)
    problem = _read(Path(file))
    own = Guidance(own_start=_own_start(start, problem))
    registry.entry(solver).module("solver")  # its library loads once, outside the time
    started, wall = goal.clock(), time.monotonic()

    def remaining() -> Goal:
        if goal.time_limit is None:
            return goal
        return replace(goal, time_limit=max(goal.time_limit - (time.monotonic() - wall), 0))

    def solved(guidance: Guidance) -> tuple[Run, float]:
        """Also gives the time spent before it."""
        before = goal.clock() - started
        try:
            run = solve_apart(problem, guidance | own, Limits(), seed, solver, goal=remaining())
            return run, before
        except SolverError as error:
            raise SolverError(f"{file}: {error}") from None

    guidance, reason = Guidance(), ""
    if policy:
        guidance, reason = policy.guide_in_time(problem, goal.time_limit)
    run, overhead = solved(guidance)
    if run.status == "error" and guidance and not run.fell_back:
        guidance, reason = Guidance(), f"guided, {run.fault}"
        run, overhead = solved(guidance)
    total, x = goal.clock() - started, run.solution
    overhead = overhead if policy else 0.0
    if run.fell_back:
        reason = "then went on with the solver's defaults"
    return Result(
        *(str(file), run.status, run.objective, run.bound, run.nodes, total - overhead, overhead),
        guided=bool(guidance),
        solver=solver,
        gap=run.gap,
        incumbents=[(total - run.seconds + when, value) for when, value in run.incumbents],
        reason=run.fault or reason,
        values=None if x is None else dict(zip(problem.names, x.tolist(), strict=True)),
    )


def _own_start(
    start: str | Path | Mapping[str, float] | None, problem: Problem
) -> dict[str, float]:
    """Names that the problem lacks are passed over, since yesterday's model may have had more."""
    if start is None:
        return {}
    where = "the start"
    if isinstance(start, str | Path):
        from mipguide.solvers.solution_formats import read_solution

        where, start = str(start), read_solution(Path(start)).values
    values = {name: float(value) for name, value in start.items() if name in problem.position}
    if start and not values:
        raise InputError(f"{where}: names no variable of the model, such as {problem.names[0]!r}")
    if not all(map(math.isfinite, values.values())):
        raise InputError(f"{where}: has a value that is not a finite number")
    return values or dict.fromkeys(problem.names, 0.0)  # a file may leave out every 0


def _read(path: Path) -> Problem:
    try:
        return isolated(partial(read_problem, path))
    except CrashError as error:
        raise InputError(f"{path}: the reader {error}") from None


def with_defaults(
    policy: "Policy | str | Path | None",
    solver: str | None,
    time_limit: float | None,
    gap: float | str | None,
    threads: int | None,
) -> "tuple[Policy | None, str, Goal]":
    """The policy, loaded, and the solver and goal to use."""
    solver = solver and solver.lower()
    if isinstance(policy, str | Path):
        from mipguide.policy import Policy

        policy = Policy.load(policy)
    if policy and solver not in (None, policy.solver):
        raise InputError(f"the policy was fitted for {policy.solver}, and cannot guide {solver}")
    solver = policy.solver if policy else solver or "scip"
    usual = policy.goal if policy else Goal()
    goal = Goal(
        usual.gap if gap is None else parse_gap(gap),
        usual.time_limit if time_limit is None else time_limit,
        usual.threads if threads is None else threads,
    )
    check_abilities(registry.entry(solver), Guidance(), False, goal)
    return policy, solver, goal
