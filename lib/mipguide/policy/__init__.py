"""A policy: settings, priorities and cuts for one family and one solver, in one file."""

import importlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from mipguide.case import Case, preload
from mipguide.errors import InputError, SolverError
from mipguide.goal import Goal
from mipguide.guidance import Cuts, Guidance, Value
from mipguide.policy import file
from mipguide.policy.family import Summary
from mipguide.policy.gain import Gain
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.problem import Problem
from mipguide.settings import Settings, unknown
from mipguide.solvers import registry
from mipguide.solvers.numerics import safe_settings

Part = Literal["settings", "priorities", "cuts"]
PARTS: tuple[Part, ...] = "settings", "priorities", "cuts"


class Applied(NamedTuple):
    guided: bool
    reason: str
    """Why not."""

    def __bool__(self) -> bool:
        return self.guided


class Policy(Settings):
    """What was learned for a family, with the solver and the goal that it was fitted for."""

    solver: str
    solver_version: str
    goal: Goal = Goal()
    exports_goal: bool = True
    """False if it comes from format 1, whose exports leave the gap and threads to the user."""
    family: Summary = Summary()
    settings: dict[str, Value] = {}  # noqa: RUF012
    priorities: Priorities | None = None
    cuts: AddedCuts | None = None
    gain: Gain | None = None
    reason: str = ""
    """Why the policy is the default solver, if it is."""

    @field_validator("solver_version", "reason")
    @classmethod
    def _is_one_line(cls, text: str) -> str:
        return file.one_line(text)

    @field_validator("gain")
    @classmethod
    def _was_measured(cls, gain: Gain | None) -> Gain | None:
        if gain and min(gain.low, gain.speedup, gain.seconds, gain.default_seconds) < 0:
            raise ValueError("a time or a speed-up is negative")
        for part in gain.parts if gain else ():
            if part not in PARTS:
                raise ValueError(unknown("part", part, list(PARTS)))
        return gain

    @model_validator(mode="after")
    def _cannot_change_the_answer(self) -> Self:
        if self.solver not in (solvers := registry.names("settings")):
            raise ValueError(unknown("solver for a policy", self.solver, solvers))
        entry = registry.entry(self.solver)
        entry.check_values(self.settings)
        if self.priorities and not entry.can("priorities"):
            raise ValueError(f"{entry.title} cannot take branching priorities")
        return self

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            return cls.parse(file.read(Path(path)))
        except InputError as error:
            raise InputError(f"{path}: {file.one_line(str(error))}") from None

    def save(self, path: str | Path) -> None:
        file.write(self.model_dump(mode="json"), Path(path))

    @property
    def parts(self) -> list[Part]:
        return [part for part in PARTS if getattr(self, part)]

    def without(self, parts: Iterable[Part]) -> Self:
        return self.model_copy(update={part: {} if part == "settings" else None for part in parts})

    def preload(self) -> None:
        models = [part.model for part in (self.priorities, self.cuts) if part]
        preload(*models, separators=bool(self.cuts))

    def declines(self, problem: Problem) -> str:
        """Why the problem is left to the default solver, or "" if it is guided."""
        if not self.parts:
            return f"the policy is the default solver{self.reason and ': '}{self.reason}"
        return self.family.unlike(problem)

    def guide(self, case: Case) -> Guidance:
        return Guidance() if self.declines(case.problem) else self.guidance(case)

    def guidance(self, case: Case) -> Guidance:
        """For a case that the policy does not decline."""
        return Guidance(
            priorities=self.priorities.of(case) if self.priorities else {},
            cuts=self.cuts.of(case) if self.cuts else Cuts(),
            settings=safe_settings(self.settings, case.problem, self.solver),
        )

    def apply(self, model: Any, cuts: bool = False) -> Applied:
        """Guide a built `pyscipopt.Model` or `gurobipy.Model`; then optimise it as usual.

        Parameters that differ from their defaults stay, and so do priorities, if any is set.
        `cuts` also adds the policy's cuts. They are wrong if the model is loosened afterwards.
        """
        package = {"scip": "pyscipopt", "gurobi": "gurobipy"}[self.solver]
        if not isinstance(model, importlib.import_module(package).Model):
            raise SolverError(f"this policy is for {package}.Model, not {type(model)}")
        live = registry.entry(self.solver).module("live").Live(model)
        policy = self if cuts else self.without(["cuts"])
        if self.cuts and not policy.parts:
            return Applied(False, "the policy only adds cuts, which needs cuts=True")
        reason = policy.declines(live.problem)
        live.take(Guidance() if reason else policy.guidance(Case(live.problem)))
        return Applied(not reason, reason)

    def verdict(self) -> list[str]:
        title = registry.entry(self.solver).title
        if not (gain := self.gain):
            return [f"Use default {title}: {self.reason}."] if self.reason else []
        return [*gain.verdict(self.solver), f"The policy runs {title} to {self.goal}."]
