"""The part that adds cuts from a pool before the solve."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field

from mipguide.guidance import Cuts, Guidance
from mipguide.learning.case import Case, preload
from mipguide.learning.cuts.bags import count_of, sample_bags
from mipguide.learning.cuts.selection import diverse, top
from mipguide.learning.model import Sample
from mipguide.policy.parts.base import NetworkPart, Prior
from mipguide.runtime import extra
from mipguide.solvers import registry
from mipguide.solvers.space import ChosenOptions, Space

if TYPE_CHECKING:
    from mipguide.measuring.ledger import Ledger

Rule = Literal["violation", "distance", "parallelism", "expected_improvement"]
SHARES = 0.1, 0.3
BAGS, BAG_CAP = 10, 2
"""Timed on each instance. One stops at this many times the solve without it."""


class AddedCuts(NetworkPart):
    """Ranks the pool's cuts by their scores, and then thins them out."""

    rule: Rule = "distance"
    among: float = Field(1, gt=0, le=1)
    """The share of the pool that is ranked."""
    share: float = Field(gt=0, le=1)
    """Of the pool, at most, that is added."""
    max_cosine: float | None = Field(0.9, ge=-1, le=1)
    """Between two added cuts. With None, all that are ranked are added."""

    position = 30
    ability = "cuts"
    libraries = extra.SEPARATORS
    prior = Prior(0.1, 0.2)
    solves_per_label = BAGS
    most_for_rules = 0.05

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        return {f"distance, {share:.0%}": cls(share=share) for share in SHARES}

    @classmethod
    def stands_in_for(cls, space: Space) -> ChosenOptions:
        return space.no_root_cuts

    @classmethod
    def label(cls, ledger: "Ledger", choices: ChosenOptions, limit: float, seed: int) -> Sample:
        from mipguide.measuring.trials import time_options

        case = Case(ledger.problem)
        base = Guidance(settings=registry.entry(ledger.solver).space.settings(choices))
        bags = sample_bags(len(case.pool), BAGS, case.rng)
        options = [base | Guidance(cuts=case.pool.cuts[bag]) for bag in bags]
        return Sample("", None, time_options(ledger, case, options, limit, [seed], BAG_CAP, base))

    @classmethod
    def learn(
        cls, train: list[Sample], validation: list[Sample], seconds: float, seed: int
    ) -> dict[str, Self]:
        from mipguide.learning.cuts.tabnet import TabNetTrainer

        trainer = TabNetTrainer(pretraining_epochs=40, epochs=40, learning_rate=0.005)
        if not (network := trainer.train(train, validation, seed).network.tobytes()):
            return {}
        return {f"tabnet, {share:.0%}": cls(network=network, share=share) for share in SHARES}

    def preload(self) -> None:
        preload(self.model, separators=True)

    def guidance(self, case: Case) -> Guidance:
        if not case.pool:
            return Guidance()
        scores = case.cut_scores(self.model if self.network else self.rule)
        return self.thinned(case, top(case.pool.cuts, scores, self.among))

    def thinned(self, case: Case, ranked: Cuts) -> Guidance:
        if self.max_cosine is None:
            return Guidance(cuts=ranked)
        return Guidance(cuts=diverse(ranked, count_of(self.share, len(case.pool)), self.max_cosine))

    def describe(self) -> str:
        scores = "a network" if self.network else f"their {self.rule.replace('_', ' ')}"
        return f"adds up to {self.share:.0%} of a pool of cuts, chosen by {scores}"


PART = AddedCuts
