"""A policy: the parts that guide one solver on one family, in one file."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import field_validator, model_validator

from mipguide.errors import InputError, unknown
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.policy import file
from mipguide.policy.family import Summary
from mipguide.policy.gain import Gain
from mipguide.policy.parts import PARTS, Parts, by_name
from mipguide.policy.parts.base import Part
from mipguide.problem import Floats, Problem
from mipguide.runtime import extra
from mipguide.runtime.isolation import cpu_seconds
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry
from mipguide.solvers.live import LiveModel
from mipguide.solvers.numerics import safe_settings
from mipguide.solvers.starting import start_apart

SHARE_OF_LIMIT = 0.2
"""The most of a time limit that may go on working out the learned parts."""
FEWEST_SECONDS, UNMEASURED_SECONDS = 1.0, 10.0
"""What they may take however quick the training instances were, and if those were never timed."""
NOTHING_APPLIES = "no part of the policy is both safe and of use on this model"


class Applied(NamedTuple):
    """What `Policy.apply` did. It is true if the model is guided."""

    guided: bool
    reason: str
    """Why not, or what was skipped."""
    overhead_seconds: float = 0.0
    """The CPU time that it took."""

    def __bool__(self) -> bool:
        return self.guided


class Policy(Validated):
    """What was learned for a family, with the solver and the goal that it was fitted for."""

    solver: str
    solver_version: str
    goal: Goal = Goal()
    exports_goal: bool = True
    """False if it comes from format 1, whose exports leave the gap and threads to the user."""
    family: Summary = Summary()
    parts: Parts = {}  # noqa: RUF012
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
        for part in self.parts.values():
            part.check(registry.entry(self.solver))
        return self

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            values = file.read(Path(path))
            parts = {name: values.pop(name, None) for name in PARTS}
            return cls.parse({"parts": parts} | values)
        except InputError as error:
            raise InputError(f"{path}: {file.one_line(str(error))}") from None

    def save(self, path: str | Path) -> None:
        values = self.model_dump(mode="json")
        parts = values.pop("parts")
        file.write(values | parts, Path(path))

    def with_parts(self, *parts: Part | None) -> Self:
        """Each takes the place of any of its kind."""
        return self.model_copy(update={"parts": by_name(*self.parts.values(), *parts)})

    def without(self, names: Collection[str]) -> Self:
        kept = {name: part for name, part in self.parts.items() if name not in names}
        return self.model_copy(update={"parts": kept})

    def preload(self) -> None:
        for part in self.parts.values():
            part.preload()

    def declines(self, problem: Problem) -> str:
        """Why the problem is left to the default solver, or "" if it is guided."""
        if not self.parts:
            return f"the policy is the default solver{self.reason and ': '}{self.reason}"
        return self.family.unlike(problem)

    def guide_in_time(
        self, problem: Problem, time_limit: float | None = None
    ) -> tuple[Guidance, str]:
        """What can be worked out in the time that it is worth, and why anything is left out."""
        if reason := self.declines(problem):
            return Guidance(), reason
        lacking = [name for name, part in self.parts.items() if not extra.installed(part.libraries)]
        (usable := self.without(lacking)).preload()
        case = Case(problem, solver=self.solver, seconds=self._worth(time_limit))
        guidance = usable.guidance(case)
        reasons = [f"{name} skipped: they need {extra.INSTALL}" for name in lacking] + case.skipped
        return guidance, "; ".join(reasons) or ("" if guidance else NOTHING_APPLIES)

    def start(
        self, problem: Problem, guidance: Guidance, time_limit: float | None = None
    ) -> Floats | None:
        """The solution of the guidance's dives, for a solver that the user runs."""
        seconds = self._worth(time_limit) if self.goal.time_limit is None else self.goal.time_limit
        if time_limit is not None:
            seconds = min(seconds, time_limit)
        return start_apart(problem, guidance, self.goal.gap, seconds)

    def _worth(self, time_limit: float | None) -> float:
        """The wall seconds that guidance may take."""
        seconds = UNMEASURED_SECONDS
        if gain := self.gain:  # in training, it was a part of `gain.seconds`
            seconds = max(FEWEST_SECONDS, 2 * gain.seconds, gain.default_seconds / 2)
        if time_limit is not None:
            seconds = min(seconds, SHARE_OF_LIMIT * time_limit)
        return min(seconds, 1e6)  # the system cannot wait much longer

    def guide(self, case: Case) -> Guidance:
        return Guidance() if self.declines(case.problem) else self.guidance(case)

    def guidance(self, case: Case) -> Guidance:
        """For a case that the policy does not decline."""
        each = (
            case.in_time(name, part.guidance, Guidance())
            if part.is_learned
            else part.guidance(case)
            for name, part in self.parts.items()
        )
        guidance = reduce(or_, each, Guidance())
        seeks_proof = self.goal.time_limit is None
        return replace(
            guidance,
            settings=safe_settings(guidance.settings, case.problem, self.solver),
            fallback_seconds=self.gain.fallback_seconds if self.gain and seeks_proof else None,
        )

    def apply(self, model: Any, cuts: bool = False) -> Applied:
        """Guide a model built with the solver's own package; then optimise it as usual.

        Parameters that differ from their defaults stay, and so do priorities, if any is set.
        `cuts` also adds the policy's cuts. They are wrong if the model is loosened afterwards.
        """
        started = cpu_seconds()
        guided, reason = self._apply(model, cuts)
        return Applied(guided, reason, cpu_seconds() - started)

    def _apply(self, model: Any, cuts: bool) -> tuple[bool, str]:
        if (owner := registry.owner(model)).name != self.solver:
            return False, (
                f"the policy is for {registry.entry(self.solver).title}, and the model is "
                f"{owner.title}'s; make one for it with `mipguide fit --solver {owner.name}`"
            )
        live: LiveModel = owner.module("live").Live(model)
        no_cuts = live.why_no_cuts() if cuts else "they need cuts=True"
        policy = self.without(["cuts"]) if no_cuts else self
        if self.parts and not policy.parts:
            return False, f"the policy only adds cuts, and {no_cuts}"
        guidance, reason = policy.guide_in_time(live.problem, live.time_limit())
        live.take(guidance)
        if (x := self.start(live.problem, guidance, live.time_limit())) is not None:
            live.start_from(x)
        skipped = f"cuts skipped: {no_cuts}" if cuts and policy.parts != self.parts else ""
        return bool(guidance), "; ".join(filter(None, [reason, skipped]))

    def verdict(self) -> list[str]:
        title = registry.entry(self.solver).title
        if not (gain := self.gain):
            return [f"Use default {title}: {self.reason}."] if self.reason else []
        disclosures = filter(None, (part.disclosure() for part in self.parts.values()))
        aim = "to" if self.goal.time_limit is None else "for"
        runs = f"The policy runs {title} {aim} {self.goal}."
        return [*gain.verdict(self.solver), runs, *disclosures]
