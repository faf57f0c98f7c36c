"""A worker's timed solves of a fit's instances."""

import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from mipguide.errors import InputError
from mipguide.fitting.trial import Trial, TrialResult
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, timed
from mipguide.learning.starts.past import Solved
from mipguide.measuring.ledger import Ledger
from mipguide.policy import Policy
from mipguide.policy.family import traits
from mipguide.policy.parts import LEARNED, PARTS
from mipguide.problem import Floats, Problem
from mipguide.runtime.isolation import CrashError, cpu_seconds, isolated
from mipguide.solvers.base import Incumbents
from mipguide.solvers.files import read_problem

FIRST_SEED = 2_000_000
"""Above every seed that a config can name, so that no test seed takes part."""
CACHED = 40
"""Problems in each worker."""
LONG_ENOUGH = 0.2
"""Wall seconds, from which a solve shows how busy the machine is."""


def past_solution(problem: Problem, path: Path | None) -> Solved | None:
    """The user's, if it is right."""
    try:
        return isolated(partial(Solved.read, problem, path)) if path else None
    except (InputError, CrashError) as error:
        print(f"not used: {error}", file=sys.stderr, flush=True)
        return None


class Timer:
    """Each worker has a copy, with the problems that it has read."""

    def __init__(
        self, instances: Sequence[Path], ledger: Path, goal: Goal, solutions: Mapping[int, Path]
    ) -> None:
        self.folder, self.goal, self.solutions = ledger, goal, solutions
        self.problem = lru_cache(CACHED)(lambda instance: read_problem(instances[instance]))
        self._learned: dict[tuple, tuple[Guidance, float]] = {}

    def ledger(self, instance: int, solver: str, profile: bool = False) -> Ledger:
        return Ledger(self.folder, self.problem(instance), solver, self.goal, profile)

    def traits(self, instance: int) -> dict[str, float]:
        return traits(self.problem(instance))

    def past_solution(self, instance: int) -> Solved | None:
        return past_solution(self.problem(instance), self.solutions.get(instance))

    def time(self, trial: Trial, policy: Policy, cpu_share: float = 1) -> TrialResult:
        """`policy` is the trial's candidate. `cpu_share` is what solves have lately had."""
        return self._run(trial, policy, cpu_share)[0]

    def time_and_keep(
        self, trial: Trial, policy: Policy, cpu_share: float
    ) -> tuple[TrialResult, Solved | None]:
        """With the solution, unless the ledger had the run."""
        result, x = self._run(trial, policy, cpu_share)
        return result, None if x is None else Solved.of(self.problem(trial.instance), x)

    def _run(
        self, trial: Trial, policy: Policy, cpu_share: float
    ) -> tuple[TrialResult, Floats | None]:
        problem = self.problem(trial.instance)
        guidance, overhead = self._guidance(trial, policy)
        if overhead >= trial.cap:
            return TrialResult(trial, trial.cap, False), None
        # The solver's limit is in wall time, which runs ahead of CPU time.
        limit = 1.03 * (trial.cap - overhead) / cpu_share + 0.01
        wall, cpu = time.monotonic(), cpu_seconds()
        ledger = self.ledger(trial.instance, policy.solver, profile=True)
        run = ledger.solve(guidance, limit, FIRST_SEED + trial.seed)
        wall, cpu = time.monotonic() - wall, cpu_seconds() - cpu
        cost = self.goal.cost(replace(run, overhead_seconds=run.overhead_seconds + overhead))
        bound = problem.sign * 1e30 if run.status == "infeasible" else run.bound

        def within_cap(trace: Incumbents) -> tuple[tuple[float, float], ...]:
            shifted = ((overhead + when, problem.sign * value) for when, value in trace)
            return tuple(pair for pair in shifted if pair[0] <= trial.cap)

        result = TrialResult(
            trial,
            seconds=trial.cap if run.status == "error" else min(cost, trial.cap),
            finished=run.status not in ("time_limit", "error") and cost <= trial.cap,
            nodes=run.nodes,
            gap=run.gap,
            first_solution=run.incumbents[0][0] if run.incumbents else None,
            objective=None if run.objective is None else problem.sign * run.objective,
            bound=None if bound is None else problem.sign * bound,
            profile={knob: (share, paid) for knob, (share, paid) in run.profile.items()},
            fault=run.fault,
            cpu_share=min(cpu / wall, 1) if wall > LONG_ENOUGH and not run.fault else None,
            incumbents=within_cap(run.incumbents),
            bounds=within_cap(run.bounds),
        )
        if (seconds := self.goal.time_limit) is not None:  # the fit works out the cost
            is_whole = trial.cap >= seconds or run.status != "time_limit"
            result = result._replace(finished=is_whole and not run.fault)
        return result, run.solution

    def _guidance(self, trial: Trial, policy: Policy) -> tuple[Guidance, float]:
        """Learned parts are worked out once, and serve with any settings."""
        case = Case(self.problem(trial.instance), solver=policy.solver)
        policy.preload()
        plain, before = timed(policy.without(LEARNED).guidance, case)
        before *= bool(plain.start)  # settings take next to nothing, and would only add noise
        learned = tuple(change for change in trial.candidate.changes if change[0] in LEARNED)
        if not learned:
            return plain, before
        if (key := (trial.instance, learned)) not in self._learned:
            guidance, overhead = timed(policy.without(PARTS.keys() - LEARNED).guidance, case)
            ledger = self.ledger(trial.instance, policy.solver)
            self._learned[key] = guidance, ledger.overhead(repr(learned), guidance, 0, overhead)
        guidance, overhead = self._learned[key]
        return plain | guidance, before + overhead
