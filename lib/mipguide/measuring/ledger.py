"""Every timed solve is written down as it ends, so that no rerun of a job pays for it again.

The solvers are deterministic: the same problem, guidance and seed take the same path. An entry
is reused only with the same solver version on the same model of CPU, so times stay comparable.
"""

import dataclasses
import hashlib
import json
import platform
import re
from functools import cache
from pathlib import Path
from typing import Any

from mipguide.errors import DisagreementError, InputError
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.problem import Problem
from mipguide.runtime.writing import write_text
from mipguide.solvers import Limits, Run, registry, solve_apart

OBJECTIVE_TOLERANCE = 1e-5
"""Relative. Feasibility tolerances let two correct runs differ by about this much."""
FAIR_SHARE = 0.8
"""Of a limit in wall time, which a run must get as CPU time."""


@cache
def cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text().partition("\n\n")[0] if info.exists() else ""
    found = re.findall(r"^(?:model name|cpu family|model)\s*: (.*)$", text, re.MULTILINE)
    return " ".join(reversed(found)) or platform.processor()


class Ledger:
    """Solves one problem, and fails if two of its runs contradict each other."""

    def __init__(
        self,
        folder: Path,
        problem: Problem,
        solver: str,
        goal: Goal = Goal(),
        profile: bool = False,
        base: Guidance = Guidance(),
    ) -> None:
        """Each solve's guidance goes on top of `base`."""
        self.problem, self.base = problem, base
        self.solver, self.goal, self.profile = solver, goal, profile
        self.folder = folder / problem.digest[:20]
        self.context = [solver, registry.entry(solver).solver.version(), cpu_model()]
        if goal != Goal():
            self.context.append(repr(goal))
        self._finished: list[Run] = []
        self._failed: dict[Path, Run] = {}
        """Kept for this job only, since the next one may have more memory or a quieter machine."""

    def solve(self, guidance: Guidance, seconds: float, seed: int, statistics: bool = False) -> Run:
        guidance = self.base | guidance
        # A run that finished answers for every limit, and every fallback, above its time.
        finished = self._path(dataclasses.replace(guidance, fallback_seconds=None), None, seed)
        limited = self._path(guidance, float(seconds), seed)
        within = min(seconds, guidance.fallback_seconds or seconds)
        answers = finished.exists() and self._read(finished)["seconds"] < within
        path = finished if answers else limited
        solution = None  # which is not written down
        if not path.exists():
            run = self._failed.get(limited) or solve_apart(
                self.problem,
                guidance,
                Limits(seconds),
                seed,
                self.solver,
                statistics,
                self.goal,
                self.profile,
            )
            if run.status == "error" or self.starved(run, seconds):
                return self._failed.setdefault(limited, run)
            path = finished if run.status != "time_limit" and run.seconds < within else limited
            self._keep(path, vars(dataclasses.replace(run, solution=None)))
            solution = run.solution
        run = Run(**self._read(path) | {"solution": solution})
        self._check(run)
        return run

    def starved(self, run: Run, seconds: float) -> bool:
        """Whether a busy machine took away so much of its limit that the run says nothing."""
        limit = min(seconds, self.goal.time_limit or seconds)
        return run.status == "time_limit" and run.seconds < FAIR_SHARE * limit - 0.01

    def reference(self, seconds: float, seed: int) -> Run:
        """The default solve behind an instance's labels. Under SCIP it serves all kinds at once."""
        return self.solve(
            Guidance(), seconds, seed, statistics=registry.entry(self.solver).can("branching")
        )

    def overhead(self, method: str, guidance: Guidance, seed: int, measured: float) -> float:
        """The first measurement stands, so that a run reads the same in every table."""
        path = self._path(guidance, method, seed)
        self._keep(path, measured)
        return self._read(path)

    def _path(self, guidance: Guidance, *details: object) -> Path:
        key = json.dumps([self.context, guidance.identity, details])
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"

    @staticmethod
    def _keep(path: Path, value: object) -> None:
        if not path.exists():  # another job may have got there first
            write_text(path, json.dumps(value))

    @staticmethod
    def _read(path: Path) -> Any:
        try:
            return json.loads(path.read_bytes())
        except ValueError:
            raise InputError(f"{path}: is damaged; delete it to solve again") from None

    def _check(self, run: Run) -> None:
        if run.status not in ("optimal", "infeasible", "unbounded"):
            return
        for other in self._finished:
            if contradict(other, run):
                raise DisagreementError(
                    f"two runs of one instance disagree: {other.status} {other.objective} with "
                    f"seed {other.seed}, {run.status} {run.objective} with seed {run.seed} "
                    f"({self.folder})"
                )
        self._finished.append(run)

    def beside(self, solver: str) -> "Ledger":
        """The ledger of another solver, whose runs are checked against this one's too."""
        other = Ledger(self.folder.parent, self.problem, solver, self.goal, self.profile, self.base)
        other._finished, other._failed = self._finished, self._failed
        return other


def contradict(one: Run, other: Run) -> bool:
    """Whether two finished runs differ in status, or prove intervals that do not overlap."""
    if one.objective is None or other.objective is None:
        return one.status != other.status
    intervals = [
        sorted([objective, objective if run.bound is None else run.bound])
        for run, objective in ((one, one.objective), (other, other.objective))
    ]
    lows, highs = zip(*intervals, strict=True)
    tolerance = max(OBJECTIVE_TOLERANCE * max(abs(one.objective), abs(other.objective)), 1e-6)
    return max(lows) - min(highs) > tolerance
