"""The solvers. Each is a folder here whose `__init__` holds its `ENTRY`."""

import importlib
import pkgutil
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Literal

from mipguide.disjunctions import TITLES, Feature
from mipguide.errors import SolverError, unknown
from mipguide.goal import Goal
from mipguide.guidance import Value
from mipguide.solvers.base import Solver
from mipguide.solvers.space import Space

Ability = Literal[
    "priorities", "cuts", "separation", "branching", "settings", "auto", "threads", Feature
]
"""To take branching priorities; to take cuts as more than plain rows; to turn its own cuts off; to
report where it branches; to have a space, and so policies; to be tried by `fit --solver auto`; to
search on several threads; to take each kind of disjunction."""
ACTIONS: dict[Ability, str] = {
    "priorities": "take branching priorities",
    "separation": "turn its cuts off",
    "branching": "report where it branches",
    "settings": "take search settings",
    "threads": "search on several threads",
    **{feature: f"take {title}" for feature, title in TITLES.items()},
}
AUTO = "auto"
"""In place of a solver's name: whichever is better on the family."""


@dataclass(frozen=True)
class SolverEntry:
    """What is known of a solver without importing its library."""

    name: str
    """Its folder's name, and what users call it."""
    title: str
    package: str
    """The Python package that it is used through."""
    abilities: frozenset[Ability]
    fragile: frozenset[tuple[str, Value]] = frozenset()
    """The settings in its space that weaken its numerics."""

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, abilities: Iterable[Ability]) -> None:
        for ability in abilities:
            if not self.can(ability):
                others = " or ".join(names(ability))
                raise SolverError(f"{self.title} cannot {ACTIONS[ability]}; use {others}")

    def module(self, name: str) -> ModuleType:
        """From its folder: `solver`, and with settings also `space`, `live` and `export`."""
        return importlib.import_module(f"{__package__}.{self.name}.{name}")

    @property
    def solver(self) -> type[Solver]:
        return self.module("solver").SOLVER

    @property
    def space(self) -> Space:
        return self.module("space").SPACE if self.can("settings") else Space({}, {})

    def check(self, settings: Mapping[str, Value]) -> None:
        for name in settings:
            if name not in self.space.parameters:
                raise SolverError(
                    f"'{name}' is not a search setting of {self.name} that may be changed"
                )

    def check_values(self, settings: Mapping[str, Value]) -> None:
        """As `check`, and each value must be one that an option of the space gives."""
        self.check(settings)
        options = [option for knob in self.space.knobs.values() for option in knob.values()]
        for name, value in settings.items():
            known = list(dict.fromkeys(option[name] for option in options if name in option))
            if not any(_same(value, own) for own in known):
                listed = ", ".join(map(repr, known))
                raise SolverError(f"the setting '{name}' may be {listed}, and not {value!r}")


def _same(value: Value, known: Value) -> bool:
    """True is not 1, nor 1.0 an integer. But 1 may stand for 1.0, as JSON tools write it."""
    kinds = (int, float) if type(known) is float else (type(known),)
    return type(value) in kinds and value == known


@cache
def entries() -> dict[str, SolverEntry]:
    folder = Path(__file__).parent
    packages = [module.name for module in pkgutil.iter_modules([str(folder)]) if module.ispkg]
    return {
        name: importlib.import_module(f"{__package__}.{name}").ENTRY
        for name in packages
        if (folder / name / "solver.py").exists()
    }


def names(ability: Ability | None = None) -> list[str]:
    return [name for name, own in entries().items() if ability is None or own.can(ability)]


def meant_by(solver: str) -> list[str]:
    """The solvers that a fit may choose from."""
    return names("auto") if solver == AUTO else [solver]


def needs_of(goal: Goal) -> list[Ability]:
    return ["threads"] if goal.threads > 1 else []


def narrowed(solver: str, needs: Collection[Ability]) -> str:
    """`auto`, or else the first of its solvers that has these abilities, if some lack them."""
    able = [name for name in meant_by(solver) if all(map(entry(name).can, needs))]
    if not able:
        entry(meant_by(solver)[0]).require(needs)
    return solver if able == meant_by(solver) else able[0]


def owner(model: object) -> SolverEntry:
    """The solver whose live model this is. It imports none that the user has not."""
    candidates = [entry(name) for name in names("settings")]
    for own in candidates:
        if sys.modules.get(own.package) and isinstance(model, own.module("live").MODEL):
            return own
    packages = ", ".join(own.package for own in candidates)
    raise SolverError(
        f"{type(model)} is not a model of a solver that can be guided ({packages}). "
        "For a Pyomo, PuLP or linopy model, call mipguide.solve(model, policy)"
    )


def entry(name: str) -> SolverEntry:
    if name not in entries():
        raise SolverError(unknown("solver", name, names()))
    return entries()[name]
