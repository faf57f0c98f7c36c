"""Cut Ranking (Huang et al. 2022): trained again, with bags drawn ε-greedily by its first phase."""

from pydantic import Field

from mipguide.experiments.methods.base import Refinement
from mipguide.experiments.methods.cut_ranking_start import CutRankingStart
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, Guide
from mipguide.learning.cuts.bags import epsilon_greedy, sample_bags
from mipguide.learning.model import Model


class CutRanking(Refinement, CutRankingStart):
    base: str = "cut_ranking_start"
    bags: int = Field(135, ge=2)
    greedy_bags: int = Field(30, ge=0)
    epsilon: float = Field(0.5, ge=0, le=1)
    option_keys = {"bags", "greedy_bags", "epsilon"}  # noqa: RUF012

    def options(self, case: Case, proposal: Guidance) -> list[Guidance]:
        """The random bags are those of the first phase, which the ledger has already timed."""
        pool = len(case.pool)
        bags = sample_bags(pool, self.bags, case.rng)
        for _ in range(self.greedy_bags if proposal else 0):
            bags.append(epsilon_greedy(proposal.cuts.numbers, pool, self.epsilon, case.rng))
        distinct = {bag.tobytes(): bag for bag in bags}
        return [Guidance(cuts=case.pool.cuts[bag]) for bag in distinct.values()]

    def ready(self, model: Model | None = None, base: Guide | None = None) -> Guide:
        return super().ready(model)  # the first phase has no part in a solve


METHOD = CutRanking
