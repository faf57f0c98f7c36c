"""A fit in progress, as it survives an interruption."""

from pathlib import Path
from statistics import median
from typing import Self

from pydantic import BaseModel, ValidationError

from mipguide.errors import InputError
from mipguide.fitting import schedule
from mipguide.fitting.trial import DIVE, Candidate, Timing
from mipguide.goal import Goal
from mipguide.policy import Policy
from mipguide.policy.family import Summary
from mipguide.policy.parts import AddedCuts, Priorities
from mipguide.solvers import registry
from mipguide.solvers.ledger import OBJECTIVE_TOLERANCE
from mipguide.solvers.space import DEFAULT
from mipguide.writing import write_text

BUSY = 0.75
"""The share of a core below which a solve shows that the machine has other work."""


class Fit(BaseModel):
    """Instances are known by their numbers."""

    versions: dict[str, str]
    """Of each solver that takes part."""
    goal: Goal = Goal()
    budget: float
    cores: int
    """The number of solves at once."""
    seed: int
    instances: int
    spent: float = 0
    """Wall seconds, over all calls of the fit."""
    step: schedule.Step = "screen"
    traits: dict[int, dict[str, float]] = {}
    timings: list[Timing] = []
    """Of the instances to learn from."""
    priorities: dict[str, Priorities] = {}
    cuts: dict[str, AddedCuts] = {}
    learned: bool = False
    finalist: Candidate | None = None
    """The best candidate that changes anything."""
    defaults: list[Candidate] = []
    """Each solver as it comes, the fastest in the search first."""
    gate_limit: float = 0
    checks: list[Timing] = []
    """Of the instances kept aside."""
    refusal: str = ""
    """Why the fit was given up."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError(f"{path}: is damaged; delete it to fit again") from None

    def save(self, path: Path) -> None:
        write_text(path, self.model_dump_json())

    def until(self, share: float) -> float:
        """The seconds until this share of the budget is spent."""
        return share * self.budget - self.spent

    @property
    def aside(self) -> range:
        """The instances that only the gate solves."""
        return range(min(max(self.instances // 3, schedule.FEWEST_ASIDE), schedule.MOST_ASIDE))

    @property
    def training(self) -> range:
        return range(len(self.aside), self.instances)

    @property
    def limit(self) -> float:
        """The most seconds that one solve may take within this budget."""
        return self.budget * min(self.cores, schedule.FEWEST_ASIDE) / schedule.SOLVES_IN_A_BUDGET

    @property
    def cpu_share(self) -> float:
        """How much of a core the latest solves got. 1 unless the machine is busy."""
        latest = (self.timings[-40:] + self.checks[-40:])[-40:]
        shares = [timing.cpu_share for timing in latest if timing.cpu_share]
        share = median(shares[-max(self.cores, 5) :] or [1])
        return max(share, 0.1) if share < 0.95 and self.goal.threads == 1 else 1

    @property
    def load_remark(self) -> str:
        if self.cpu_share >= BUSY:
            return ""
        return f"the machine is busy, and a solve gets only {self.cpu_share:.0%} of a core"

    def options(self, solver: str) -> dict[str, list[str]]:
        """For each knob, with the dive and those that were learned."""
        entry = registry.entry(solver)
        further = {
            **{knob: [option] for knob, option in DIVE.items()},
            "priorities": list(self.priorities) if entry.can("priorities") else [],
            "cuts": list(self.cuts) if entry.can("cuts") else [],
        }
        return entry.space.options | {k: [DEFAULT, *names] for k, names in further.items() if names}

    def policy(self, candidate: Candidate) -> Policy:
        choices = candidate.choices
        return Policy(
            solver=candidate.solver,
            solver_version=self.versions[candidate.solver],
            goal=self.goal,
            settings=registry.entry(candidate.solver).space.settings(choices),
            dive=DIVE.items() <= choices.items(),
        ).model_copy(
            update={
                "priorities": self.priorities.get(choices.get("priorities", "")),
                "cuts": self.cuts.get(choices.get("cuts", "")),
            }
        )

    def family(self) -> Summary:
        return Summary.of(list(self.traits.values())) if self.traits else Summary()

    def refuted(self) -> set[Candidate]:
        """Those that have claimed a bound which a checked solution of the instance beats."""
        timings, best = self.timings + self.checks, dict[int, float]()
        for timing in timings:
            if timing.objective is not None:
                instance = timing.trial.instance
                best[instance] = min(timing.objective, best.get(instance, timing.objective))
        return {
            timing.trial.candidate
            for timing in timings
            if timing.bound is not None
            and (objective := best.get(timing.trial.instance)) is not None
            and timing.bound > objective + max(OBJECTIVE_TOLERANCE * abs(objective), 1e-6)
        }
