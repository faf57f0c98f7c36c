"""A policy: settings, priorities and cuts for one family and one solver, in one file."""

import gzip
import importlib
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from mipguide.case import Case, preload
from mipguide.errors import InputError, SolverError
from mipguide.goal import Goal
from mipguide.guidance import Cuts, Guidance, Value
from mipguide.policy.family import Summary
from mipguide.policy.gain import Gain
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.problem import Problem
from mipguide.settings import Settings
from mipguide.solvers import registry
from mipguide.solvers.numerics import safe_settings
from mipguide.writing import write_bytes

FORMAT_VERSION = 1
MAX_BYTES = 64 * 2**20
"""After decompression. A policy with both networks holds under 1 MiB."""
Part = Literal["settings", "priorities", "cuts"]
PARTS: tuple[Part, ...] = "settings", "priorities", "cuts"


class Applied(NamedTuple):
    guided: bool
    reason: str
    """Why not."""

    def __bool__(self) -> bool:
        return self.guided


class Policy(Settings):
    """Stored as gzipped JSON, whose checksum shows any damage."""

    solver: str
    solver_version: str
    goal: Goal = Goal()
    family: Summary = Summary()
    settings: dict[str, Value] = {}  # noqa: RUF012
    priorities: Priorities | None = None
    cuts: AddedCuts | None = None
    gain: Gain | None = None
    reason: str = ""
    """Why the policy is the default solver, if it is."""

    @model_validator(mode="after")
    def _cannot_change_the_answer(self) -> Self:
        registry.entry(self.solver).check(self.settings)
        return self

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            with gzip.open(path) as file:
                values = json.loads(file.read(MAX_BYTES))
            if (version := values.pop("mipguide_policy")) > FORMAT_VERSION:
                raise InputError(f"policy format {version} needs a newer mipguide")
            return cls.parse(values)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (
            OSError,
            EOFError,
            zlib.error,
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
        ) as e:
            cause = getattr(e, "strerror", None) or "is damaged, or is not a mipguide policy"
            raise InputError(f"{path}: {cause}") from None

    def save(self, path: str | Path) -> None:
        text = json.dumps({"mipguide_policy": FORMAT_VERSION, **self.model_dump(mode="json")})
        write_bytes(Path(path), gzip.compress(text.encode(), mtime=0))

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
        if not (gain := self.gain):
            return [f"The policy is the default solver: {self.reason}."] if self.reason else []
        return gain.verdict(self.solver)
