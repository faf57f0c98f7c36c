"""A fit in progress, as it passes from step to step and survives an interruption."""

import os
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple, Self

import psutil
from pydantic import BaseModel, ValidationError

from mipguide.checkpoints import Checkpoint
from mipguide.errors import InputError
from mipguide.fitting.budget import STARTED, spoken
from mipguide.policy import Policy
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT, Choices, Space
from mipguide.writing import write_text

FEWEST_ASIDE, MOST_ASIDE = 6, 30
SOLVES_IN_A_BUDGET = 25
"""Of the default solver, at the least: half for the gate, and half to try the presets."""


class Slot(NamedTuple):
    instance: int
    seed: int


class Pair(NamedTuple):
    """Two timed solves of one slot."""

    slot: Slot
    incumbent_seconds: float
    challenger_seconds: float
    gain: float
    """The log of their ratio, clipped, less a charge for a larger tree."""


class Race(BaseModel):
    incumbent: Choices
    challenger: Choices
    pairs: list[Pair] = []
    too_slow: list[int] = []
    """Instances that the incumbent could not solve in the time that a race allows."""
    won: bool = False

    @property
    def gain(self) -> float:
        """Shrunk towards none, since short races say little."""
        return sum(pair.gain for pair in self.pairs) / (len(self.pairs) + 1)


class Fit(BaseModel):
    """Choices name an option for each knob of the solver's space, `priorities` and `cuts`."""

    blank: Policy
    budget: float
    cores: int
    seed: int
    instances: int
    calls: dict[float, float] = {}
    """The seconds spent by each call of the fit, by when it started."""
    default_seconds: dict[int, float] = {}
    incumbent: Choices = {}
    priorities: dict[str, Priorities] = {}
    cuts: dict[str, AddedCuts] = {}
    queue: list[Choices] = []
    """Changes to the incumbent that are still to be raced, or are racing now."""
    races: list[Race] = []

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path}: is damaged; delete it to fit again") from None

    def save(self, path: Path) -> None:
        self.spent()
        write_text(path, self.model_dump_json())

    def keep(self) -> None:
        Checkpoint("fit.json").save(self.save, now=True)

    def spent(self) -> float:
        started = float(os.environ.get(STARTED) or round(psutil.Process().create_time()))
        self.calls[started] = time.time() - started
        return sum(self.calls.values())

    def deadline(self, share: float) -> float:
        """The time at which this share of the budget is spent."""
        return time.time() + share * self.budget - self.spent()

    def say(self, text: str) -> None:
        left = spoken(max(self.budget - self.spent(), 0))
        print(f"fit: [{left} left] {text}", file=sys.stderr, flush=True)

    @property
    def space(self) -> Space:
        return registry.entry(self.blank.solver).space

    @property
    def options(self) -> dict[str, list[str]]:
        learned = {"priorities": list(self.priorities), "cuts": list(self.cuts)}
        return self.space.options | {k: [DEFAULT, *names] for k, names in learned.items() if names}

    @property
    def aside(self) -> range:
        """The instances that only the gate solves."""
        return range(min(max(self.instances // 3, FEWEST_ASIDE), MOST_ASIDE))

    @property
    def training(self) -> range:
        return range(len(self.aside), self.instances)

    @property
    def hardest(self) -> float:
        """The most seconds that a typical default solve can take within this budget."""
        return self.budget * min(self.cores, FEWEST_ASIDE) / SOLVES_IN_A_BUDGET

    def times(self, choices: Choices) -> dict[Slot, float]:
        found: dict[Slot, float] = {}
        for race in self.races:
            if race.incumbent == choices:
                found |= {pair.slot: pair.incumbent_seconds for pair in race.pairs}
            elif race.challenger == choices:
                found |= {pair.slot: pair.challenger_seconds for pair in race.pairs}
        return found

    def typical(self, choices: Choices) -> float:
        return median(((choices and self.times(choices)) or self.default_seconds).values())

    def policy(self, choices: Choices) -> Policy:
        parts = {
            "settings": self.space.settings(choices),
            "priorities": self.priorities.get(choices.get("priorities", "")),
            "cuts": self.cuts.get(choices.get("cuts", "")),
        }
        return self.blank.model_copy(update=parts)


def changed(choices: Choices, changes: Choices) -> Choices:
    return {knob: option for knob, option in (choices | changes).items() if option != DEFAULT}
