"""The sections of a config, each valid on its own."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    model_validator,
)

from mipguide.errors import InputError, unknown
from mipguide.fitting.budget import Budget
from mipguide.goal import MOST_THREADS, Goal, parse_gap
from mipguide.guidance import Guidance, Value
from mipguide.learning.backdoors.mcts import MctsConfig
from mipguide.measuring.ledger import Ledger
from mipguide.measuring.retiming import Retiming
from mipguide.problem import Problem
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry


def _fit_for_paths(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"'{name}' names files, so use up to 60 letters, digits, '_', '.' or '-'")
    return name


def _one_of(names: list[str], what: str) -> BeforeValidator:
    """In any letter case."""

    def check(name: object) -> str:
        if (name := str(name).lower()) not in names:
            raise ValueError(unknown(what, name, names))
        return name

    return BeforeValidator(check, Literal[tuple(names)])


def _gap(gap: str | float) -> float:
    try:
        return parse_gap(gap)
    except InputError as error:
        raise ValueError(str(error)) from None  # so that the message names the key


Name = Annotated[str, AfterValidator(_fit_for_paths)]
Seed = Annotated[int, Field(ge=0, lt=1_000_000)]
Count = Annotated[int, Field(ge=0, le=100_000)]
Values = Annotated[dict[str, Any], BeforeValidator(lambda values: values or {})]
SolverName = Annotated[str, _one_of(registry.names(), "solver")]
FitSolverName = Annotated[
    str, _one_of([registry.AUTO, *registry.names("settings")], "solver to fit")
]


class Solving(Validated):
    """How a job's timed solves are run. Its JSON leaves out defaults, as a rule's param."""

    solver: str
    """`auto` is the solver of the family's policy."""
    time_limit: float
    goal: Goal = Goal()
    also_on: tuple[str, ...] = ()
    """Further solvers, on which each method runs unless it has one of its own."""
    solution: Path | None = None
    """The instance's own, which no method sees: it only counts among the best known."""
    base_settings: dict[str, Value] = Field(default_factory=dict)

    def ledger(self, folder: Path, problem: Problem, solver: str | None = None) -> Ledger:
        base = Guidance(settings=self.base_settings)
        return Ledger(folder, problem, solver or self.solver, self.goal, base=base)


class FamilyGoal(Validated):
    """When a solve of the family's instances stops."""

    gap: Annotated[float, BeforeValidator(_gap, float | str)] = 0.0
    time_limit: float | None = Field(None, gt=0, allow_inf_nan=False)
    threads: int = Field(1, ge=1, le=MOST_THREADS)


class Counts(Validated):
    """How many instances to generate for each split."""

    train: Count
    validation: Count
    classifier_train: Count
    classifier_validation: Count
    test: Count
    large: Count
    policy: Count


class Shares(Validated):
    """How a folder's files are divided."""

    train: NonNegativeFloat = 0.4
    validation: NonNegativeFloat = 0.15
    classifier_train: NonNegativeFloat = 0.12
    classifier_validation: NonNegativeFloat = 0.03
    test: NonNegativeFloat = 0.3

    @model_validator(mode="after")
    def _something_is_shared(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("give at least one split a share")
        return self


class Family(Validated):
    """Where a family's instances come from: a folder, MIPLIB or a generator."""

    goal: FamilyGoal | None = None
    base_settings: Path | None = None
    """A policy, whose settings lie under every label and method of the backdoor tables."""
    path: Path | None = None
    test_path: Path | None = None
    solutions: bool = True
    """Whether a fit reads the NAME.sol files in `path`."""
    shares: Shares = Shares()
    sample: int | None = Field(None, ge=1)
    miplib: dict[Literal["train", "validation", "test", "large"], tuple[Name, ...]] | None = None
    generator: str | None = None
    instances: dict[str, Count] = Field(default_factory=dict)
    small: Values = Field(default_factory=dict)
    large: Values | None = None
    """What differs from `small`. Without it, the family has no large instances."""

    @model_validator(mode="after")
    def _has_instances_besides_the_tests(self) -> Self:
        if self.test_path and not (self.path and any(self.shares_of_path.values())):
            raise ValueError("test_path needs a path too, with a share for a split other than test")
        return self

    @property
    def shares_of_path(self) -> dict[str, float]:
        return self.shares.model_dump() | ({"test": 0} if self.test_path else {})

    @property
    def generated(self) -> bool:
        return self.path is None and self.miplib is None


class Seeds(Validated):
    """The solver's seeds."""

    labels: Seed
    trials: tuple[Seed, ...] = Field(min_length=1)
    test: tuple[Seed, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _test_seeds_are_unseen(self) -> Self:
        if len(set(self.test) - {self.labels, *self.trials}) < len(self.test):
            raise ValueError("test seeds must differ from each other and from all other seeds")
        return self


class BackdoorsSection(Validated):
    """How backdoors are searched for and timed."""

    size: int = Field(ge=1, le=20)
    candidates: int = Field(ge=2)
    labelled: dict[Literal["train", "validation"], Count] = Field(default_factory=dict)
    """The most instances of a split whose candidates are timed."""
    cap: float = Field(gt=1)
    retiming: Retiming = Retiming()
    mcts: MctsConfig


class CutsSection(Validated):
    """How bags of cuts are timed."""

    solver: SolverName | None
    train_on: str | None
    bags: int = Field(ge=2)
    cap: float = Field(gt=1)
    retiming: Retiming = Retiming()


class PolicySection(Budget):
    """How each family's policy is fitted."""

    solver: FitSolverName | None = None


class Table(Validated):
    """A table's methods and instances."""

    methods: tuple[Name, ...]
    splits: tuple[Literal["test", "large"], ...] = ("test",)
    families: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    on_large: tuple[Name, ...] | None = None
    """With both splits: the methods for the large instances, which then get a mean of their own."""
    rival: Name | None = None
    """A method that the others are compared with, as well as with the default."""

    def covers(self, family: str) -> bool:
        return family not in self.exclude and (self.families is None or family in self.families)
