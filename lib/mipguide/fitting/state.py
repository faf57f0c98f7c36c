"""A fit in progress, as it survives an interruption."""

from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import Self

from pydantic import BaseModel, ValidationError

from mipguide.errors import InputError
from mipguide.fitting import schedule
from mipguide.fitting.solutions import Solutions
from mipguide.fitting.trial import Candidate, TrialResult
from mipguide.goal import Goal, primal_gap, primal_integral
from mipguide.measuring.ledger import OBJECTIVE_TOLERANCE
from mipguide.policy import Policy
from mipguide.policy.family import Summary
from mipguide.policy.parts import LEARNED, PARTS, Parts, by_name
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.settings import Settings
from mipguide.runtime.writing import write_text
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT

BUSY = 0.75
"""The share of a core below which a solve shows that the machine has other work."""


class Fit(BaseModel):
    """All that a fit has measured and learned. Instances are known by their numbers."""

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
    uses_solutions: bool = False
    """At once with the user's files or a time limit, or else once it has enough of its own."""
    solutions: Solutions = Solutions()
    collected: list[int] = []
    """The instances that were solved only for their solutions."""
    results: list[TrialResult] = []
    """Of the instances to learn from."""
    offered: dict[str, Parts] = {}
    """By the name of an option, the parts that have one of that name."""
    learned: bool = False
    finalist: Candidate | None = None
    """The best candidate that changes anything."""
    defaults: list[Candidate] = []
    """Each solver as it comes, the fastest in the search first."""
    gate_limit: float = 0
    checks: list[TrialResult] = []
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
        if self.goal.time_limit is not None:
            return self.goal.time_limit
        return self.budget * min(self.cores, schedule.FEWEST_ASIDE) / schedule.SOLVES_IN_A_BUDGET

    @property
    def cpu_share(self) -> float:
        """How much of a core the latest solves got. 1 unless the machine is busy."""
        latest = (self.results[-40:] + self.checks[-40:])[-40:]
        shares = [result.cpu_share for result in latest if result.cpu_share]
        share = median(shares[-max(self.cores, 5) :] or [1])
        return max(share, 0.1) if share < 0.95 and self.goal.threads == 1 else 1

    @property
    def load_remark(self) -> str:
        if self.cpu_share >= BUSY:
            return ""
        return f"the machine is busy, and a solve gets only {self.cpu_share:.0%} of a core"

    def model_post_init(self, _: object) -> None:
        self.offer_rules()

    def offer_rules(self) -> None:
        """Of the parts that are not learned."""
        for kind in PARTS.values():
            if not kind.is_learned and (self.uses_solutions or not kind.uses_solutions):
                self.offer(kind.by_rule() | kind.for_goal(self.goal))

    def offer(self, options: Mapping[str, Part]) -> None:
        for option, part in options.items():
            self.offered[option] = by_name(*self.offered.get(option, {}).values(), part)

    def offers(self, solver: str) -> list[tuple[str, str]]:
        """Each part, with each of its options, that can be tried on the solver."""
        entry = registry.entry(solver)
        pairs = [(name, option) for option, parts in self.offered.items() for name in parts]
        return [(name, option) for name, option in pairs if entry.can(PARTS[name].ability)]

    def options(self, solver: str) -> dict[str, list[str]]:
        """For each knob: those of the solver's space, and the parts."""
        options = dict(registry.entry(solver).space.options)
        for name, option in self.offers(solver):
            options.setdefault(name, [DEFAULT]).append(option)
        return options

    def starting_points(self) -> list[Candidate]:
        """On each solver, each part that is not learned and each preset."""
        points: list[Candidate] = []
        for solver in self.versions:
            presets = registry.entry(solver).space.presets
            offers = [offer for offer in self.offers(solver) if offer[0] not in LEARNED]
            base, under_presets = {}, schedule.UNDER_PRESETS
            if self.goal.time_limit is None:  # the proof decides, so one option speaks for its part
                base, under_presets = presets.get(schedule.PARTS_PRESET, {}), {}
                offers = list(dict(reversed(offers)).items())
            parts = [base | {name: option} for name, option in offers]
            settings = [under_presets | preset for preset in presets.values()]
            points += map(Candidate(solver).changed, [*parts, *settings])
        return points

    def policy(self, candidate: Candidate, instance: int | None = None) -> Policy:
        """For an `instance` of the fit, it knows no solution of that, or of those kept aside."""
        solver, choices = candidate.solver, candidate.choices
        settings = Settings(parameters=registry.entry(solver).space.settings(choices))
        others = [self.offered[option][name] for name, option in choices.items() if name in PARTS]
        if any(part.uses_solutions for part in others):
            known = range(self.instances) if instance is None else {*self.training} - {instance}
            others = [part.given(self.solutions.among(known)) for part in others]
        plain = Policy(solver=solver, solver_version=self.versions[solver], goal=self.goal)
        return plain.with_parts(settings, *others)

    def best_known(self, instance: int) -> float | None:
        own = [t.objective for t in self.results + self.checks if t.trial.instance == instance]
        objectives = [*own, self.solutions.objectives.get(instance)]
        return min((value for value in objectives if value is not None), default=None)

    def record(self, result: TrialResult) -> TrialResult:
        """Gives it with its cost. Under a time limit, a better solution changes earlier costs."""
        instance = result.trial.instance
        results = self.checks if instance in self.aside else self.results
        results.append(result)
        if self.goal.time_limit is None:
            return result
        best = self.best_known(instance)
        for index, own in enumerate(results):
            if own.trial.instance == instance:
                seconds = self.limit if own.finished else own.trial.cap
                results[index] = own._replace(
                    seconds=primal_integral(own.incumbents, best, seconds),
                    primal_gap=primal_gap(own.objective, best),
                )
        return results[-1]

    def family(self) -> Summary:
        return Summary.of(list(self.traits.values())) if self.traits else Summary()

    def refuted(self) -> set[Candidate]:
        """Those that have claimed a bound which a checked solution of the instance beats."""
        results, best = self.results + self.checks, dict[int, float]()
        for result in results:
            if result.objective is not None:
                instance = result.trial.instance
                best[instance] = min(result.objective, best.get(instance, result.objective))
        return {
            result.trial.candidate
            for result in results
            if result.bound is not None
            and (objective := best.get(result.trial.instance)) is not None
            and result.bound > objective + max(OBJECTIVE_TOLERANCE * abs(objective), 1e-6)
        }
