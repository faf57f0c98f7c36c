"""One file or model, solved with or without a policy."""

import math
import os
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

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
    """The best solution, by the variables' names."""

    def __str__(self) -> str:
        parts = [self.status.replace("_", " ")]
        if self.objective is not None:
            parts.append(f"objective {self.objective:.10g}")
        if self.status == "time_limit" and self.bound is not None:
            parts.append(f"bound {self.bound:.10g}")
        if self.gap is not None:
            parts.append(f"gap {round(100 * self.gap, 6):.3g}%")
        parts += [f"{self.nodes} nodes", f"{self.seconds + self.overhead_seconds:.2f} s"]
        if self.status == "error":
            parts.append(self.reason)
        elif self.guided:
            parts += ["guided", self.reason] if self.reason else ["guided"]
        elif self.reason:
            parts.append(f"not guided ({self.reason})")
        return f"{self.instance}: {', '.join(parts)}"


def solve(
    model: Any = None,
    policy: "Policy | str | Path | None" = None,
    solver: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    gap: float | str | None = None,
    threads: int | None = None,
    start: str | Path | Mapping[str, float] | None = None,
    record: str | Path | None = None,
    *,
    file: str | Path | None = None,
) -> Result:
    """Solve a file, or a Pyomo, PuLP or linopy model, which gets its values and status back.

    The solver and goal default to the policy's, or else to SCIP and a proven optimum.
    `start` is a solution file, or values by name, for some or all variables; by default, the values
    set on the model. The folder `record` keeps the instance and its solution, to fit from.
    `file` is another name for `model`. Bad input raises `mipguide.InputError`.
    """
    model = model if file is None else file
    policy, chosen, goal = with_defaults(policy, solver, time_limit, gap, threads)
    path, adapter = None, None
    if isinstance(model, str | os.PathLike):
        title, problem = os.fspath(model), _read(path := Path(model))
    else:
        from mipguide.adapters import Adapter, adapted

        adapter = model if isinstance(model, Adapter) else adapted(model)
        title, problem = adapter.title, adapter.problem
        if start is None and problem.integer.any():
            start = adapter.start or None
    own = Guidance(own_start=_own_start(start, problem))
    if record is not None:  # first, so that a folder which cannot be written costs no solve
        from mipguide.instances import recording

        recorded = recording.record_instance(problem, Path(record).expanduser(), path)

    result = _solved(title, problem, own, policy, chosen, seed, goal, may_switch=solver is None)
    if adapter:
        x = None if result.values is None else np.array(list(result.values.values()))
        adapter.give_back(result.status, result.objective, x)
    if record is not None and result.values is not None and result.objective is not None:
        try:
            recording.record_solution(problem, recorded, result.objective, result.values)
        except InputError as error:  # which must not lose the answer
            warnings.warn(str(error), stacklevel=2)
    return result


def _solved(
    title: str,
    problem: Problem,
    own: Guidance,
    policy: "Policy | None",
    solver: str,
    seed: int,
    goal: Goal,
    may_switch: bool,
) -> Result:
    """If it `may_switch`, a problem that the policy's solver cannot take goes to one that can."""
    guidance, reason = Guidance(), ""
    lacking = [
        need for need in problem.disjunctions.features if not registry.entry(solver).can(need)
    ]
    if lacking and may_switch:
        reason = f"{registry.entry(solver).title} cannot {registry.ACTIONS[lacking[0]]}"
        policy, goal = None, replace(goal, threads=1)
        solver = registry.narrowed(registry.AUTO, problem.disjunctions.features)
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
            raise SolverError(f"{title}: {error}") from None

    if policy:
        guidance, reason = policy.guide_in_time(problem, goal.time_limit)
    run, overhead = solved(guidance)
    if run.status == "error" and guidance and not run.fell_back:
        guidance, reason = Guidance(), f"guided, {run.fault}"
        run, overhead = solved(guidance)
    total, x = goal.clock() - started, run.solution
    overhead = overhead if policy else 0.0
    if run.fell_back and not lacking:
        reason = "then went on with the solver's defaults"
    return Result(
        *(title, run.status, run.objective, run.bound, run.nodes, total - overhead, overhead),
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
