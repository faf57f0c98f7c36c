"""`problem.solve(mipguide.PulpSolver(policy))`."""

import math
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pulp

from mipguide.adapters.pulp import HAS_STATS, STATUS, Pulp
from mipguide.api.solving import Result, solve

if TYPE_CHECKING:
    from mipguide.policy import Policy


class PulpSolver(pulp.LpSolver):
    """With PuLP's usual options, and those of `mipguide.solve`. `result` is the last solve's."""

    name = "mipguide"

    def __init__(
        self,
        policy: "Policy | str | Path | None" = None,
        mip: bool = True,
        msg: bool = False,
        timeLimit: float | None = None,
        gapRel: float | str | None = None,
        warmStart: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(mip=mip, msg=msg, timeLimit=timeLimit)
        self._options = {"policy": policy, "gap": gapRel, **options}
        self._is_warm = warmStart
        self.result: Result | None = None

    def available(self) -> bool:
        return True

    def copy(self) -> "PulpSolver":
        return copy(self)

    def actualSolve(self, lp: pulp.LpProblem) -> Any:
        clocks = pulp.apis.core.clocks() if HAS_STATS else None
        adapter = Pulp(lp, relaxed=not self.mip)
        if not self._is_warm:
            adapter.values[:] = math.nan
        self.result = result = solve(adapter, **{"time_limit": self.timeLimit, **self._options})
        if self.msg:
            print(result)
        if not HAS_STATS:
            return lp.status
        code = (STATUS | {"time_limit": pulp.LpSolveStatus.TimeLimit}).get(result.status, 0)
        found = result.values is not None
        return self.buildStats(lp, code, found, start=clocks, best_bound=result.bound)
