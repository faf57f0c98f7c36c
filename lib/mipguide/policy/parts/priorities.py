"""The part that tells the solver which variables to branch on first."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field

from mipguide.errors import InputError
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.labels import Branchings
from mipguide.learning.backdoors.sampling import sample_distinct
from mipguide.learning.backdoors.selection import TIERS, Size, Tiers, backdoor, greedy, in_tiers
from mipguide.learning.case import Case
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import NetworkPart
from mipguide.solvers import registry
from mipguide.solvers.space import DEFAULT, ChosenOptions

if TYPE_CHECKING:
    from mipguide.measuring.ledger import Ledger


class Priorities(NetworkPart):
    """Picks variables by their scores, and then refines that pick. The rule is `degree`'s."""

    size: Size = "all"
    among: Literal["fractional", "all"] = "all"
    """Which variables go first, whatever their scores."""
    samples: int = Field(0, ge=0, le=100_000)
    """If any, the network scores this many sampled backdoors, and not each variable."""
    tiers: Tiers = "all"
    classifier: bytes = Field(b"", repr=False)
    """A network that accepts the pick, or leaves the solver to itself."""

    position = 20
    ability = "priorities"

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        return {"degree, tiers all": cls()}

    @classmethod
    def label(
        cls, ledger: "Ledger", choices: ChosenOptions, limit: float, seed: int
    ) -> Sample | None:
        """Not every solver reports where it branches, and strong branching teaches the most."""
        entry = registry.entry(ledger.solver)
        if not entry.can("branching"):
            entry = registry.entry(registry.names("branching")[0])
            choices = entry.space.presets["lean"]
        elif choices.get("strong_branching", DEFAULT) in ("minimal", "off"):
            choices = choices | {"strong_branching": "light"}
        guidance = Guidance(settings=entry.space.settings(choices))
        labels = Branchings.of(
            ledger.beside(entry.name).solve(guidance, limit, seed, statistics=True)
        )
        return None if labels.remark else Sample("", Graph.of(ledger.problem), labels)

    @classmethod
    def learn(
        cls, train: list[Sample], validation: list[Sample], seconds: float, seed: int
    ) -> dict[str, Self]:
        from mipguide.learning.backdoors.ranker import RankerConfig, train_ranker

        if not (config := RankerConfig().within(seconds, train + validation)):
            return {}
        if not (network := train_ranker(train, validation, config, seed).network.tobytes()):
            return {}
        return {f"ranker, tiers {tiers}": cls(network=network, tiers=tiers) for tiers in TIERS}

    def guidance(self, case: Case) -> Guidance:
        return self.refined(case, self._pick(case))

    def _pick(self, case: Case) -> Guidance:
        if self.samples and self.size != "all":
            drawn = sample_distinct(case.graph.fractionality, self.size, self.samples, case.rng)
            if not drawn:
                return Guidance()
            best = case.graph.candidate_logits(self.model, drawn).argmax()
            return backdoor(case.problem, drawn[best])
        scores = case.variable_scores(self.model) if self.network else case.degree_scores
        first = case.graph.fractionality > 0 if self.among == "fractional" else None
        return greedy(case.problem, scores, self.size, first)

    def refined(self, case: Case, pick: Guidance) -> Guidance:
        """In its tiers, if the classifier accepts it."""
        if self.classifier:
            columns = tuple(case.problem.position[name] for name in pick.priorities)
            if case.graph.candidate_logits(Model.of(self.classifier), [columns])[0] <= 0:
                return Guidance()
        return in_tiers(pick, self.tiers)

    def describe(self) -> str:
        scores = "a graph network" if self.network else "degree × root fractionality"
        count = self.size if self.tiers == "all" else sum(self.tiers)
        return f"ranks {count} variables for branching, by {scores}"

    def check(self, entry: registry.SolverEntry) -> None:
        if not entry.can("priorities"):
            raise InputError(f"{entry.title} cannot take branching priorities")
        super().check(entry)


PART = Priorities
