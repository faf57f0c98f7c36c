"""Cut Ranking's first phase (Huang et al. 2022): an MLP on random bags, the faster half good."""

from pydantic import Field

from mipguide.experiments.methods.selectors import FromBags
from mipguide.learning.cuts.labels import by_median
from mipguide.learning.model import Model, Sample


class CutRankingStart(FromBags):
    epochs: int = Field(100, ge=1)
    learning_rate: float = Field(1e-3, gt=0)
    l2: float = Field(0.1, ge=0)

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.learning.cuts.networks import Bags, Schedule, fit_cut_ranking

        # Their penalty stands beside a loss summed over the batch; ours is the batch's mean.
        decay = 2 * self.l2 / self.batch_size
        return fit_cut_ranking(
            Bags.of([sample.labels for sample in train], by_median),
            Bags.of([sample.labels for sample in validation], by_median),
            Schedule(self.epochs, self.batch_size, self.learning_rate, decay),
            seed,
        )


METHOD = CutRankingStart
