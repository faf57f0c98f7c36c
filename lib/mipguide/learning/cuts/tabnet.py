"""How TabNet is trained: first on all bags, and then on the clearly good or bad."""

from functools import partial
from typing import Self

from pydantic import Field, model_validator

from mipguide.learning.cuts.labels import by_normalised_time
from mipguide.learning.model import Model, Sample
from mipguide.runtime.validated import Validated


class TabNetTrainer(Validated):
    """The defaults are the paper's."""

    batch_size: int = Field(32, ge=2)
    lambda_1: float = Field(0.7, gt=0, lt=1)
    lambda_2: float = Field(0.45, gt=0, lt=1)
    pretraining_epochs: int = Field(512, ge=0)
    unlabelled_bags: int = Field(0, ge=0, le=100_000)
    """Further bags of each instance's pool for the pre-training. They cost no solve."""
    epochs: int = Field(512, ge=1)
    learning_rate: float = Field(1e-4, gt=0)
    dropout: float = Field(0.01, ge=0, lt=1)
    mask_share: float = Field(0.2, gt=0, lt=1)

    @model_validator(mode="after")
    def _thresholds_are_ordered(self) -> Self:
        if self.lambda_1 < self.lambda_2:
            raise ValueError("lambda_1 must not be below lambda_2")
        return self

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        from mipguide.learning.cuts.networks import Bags, Schedule, fit_tabnet

        rule = partial(by_normalised_time, lambda_1=self.lambda_1, lambda_2=self.lambda_2)
        timed = [sample.labels for sample in train]
        count = self.unlabelled_bags if self.pretraining_epochs else 0
        return fit_tabnet(
            Bags.of(timed, rule).with_unlabelled(timed, count, seed),
            Bags.of([sample.labels for sample in validation], rule),
            Schedule(self.epochs, self.batch_size, self.learning_rate),
            self.pretraining_epochs,
            self.dropout,
            self.mask_share,
            seed,
        )
