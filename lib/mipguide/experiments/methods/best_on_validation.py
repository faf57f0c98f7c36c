"""Methods that learn one thing: which of a few options is fastest on validation, if any."""

from abc import abstractmethod
from collections.abc import Sized

import numpy as np
from pydantic import Field

from mipguide.experiments.methods.base import Refinement
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, Guide
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part


class BestOnValidation(Refinement):
    """Its `choices` are known by their numbers, and -1 is the default solver."""

    caution: float = Field(1.0, ge=0)
    """By how many standard errors the best option must beat the default solver to be used."""
    splits = [], ["validation"]

    @property
    @abstractmethod
    def choices(self) -> Sized: ...

    @abstractmethod
    def describe(self, choice: int) -> str: ...

    @abstractmethod
    def option(self, choice: int, case: Case, proposal: Guidance) -> Guidance: ...

    @abstractmethod
    def option_parts(self, choice: int, base: list[Part], solver: str) -> list[Part]:
        """The option as parts of a policy."""

    def needs_base(self, choice: int) -> bool:
        return True

    def options(self, case: Case, proposal: Guidance) -> list[Guidance]:
        return [self.option(choice, case, proposal) for choice in range(len(self.choices))]

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        trials = [sample.labels for sample in validation if len(sample.labels.seconds)]
        if len(trials) < 2:
            return Model()
        charged = np.array([self.needs_base(choice) for choice in range(len(self.choices))])
        seconds = [trial.seconds + charged * trial.overhead_seconds for trial in trials]
        gains = np.log(np.array([[trial.default_seconds] for trial in trials]) / seconds)
        means = gains.mean(axis=0)
        best = int(means.argmax())
        pays = means[best] > self.caution * gains[:, best].std(ddof=1) / np.sqrt(len(trials))
        tried = ", ".join(f"{self.describe(i)} {np.exp(mean):.2f}×" for i, mean in enumerate(means))
        chosen = self.describe(best) if pays else "the default solver"
        return Model(
            details={"choice": best if pays else -1},
            summary=f"chose {chosen}; on {len(trials)} validation instances: {tried}",
        )

    def ready(self, model: Model | None = None, base: Guide | None = None) -> Guide:
        if not model or (choice := model.details["choice"]) < 0:
            return super().ready()
        return super().ready(model, base if self.needs_base(choice) else None)

    def parts(self, model: Model, base: list[Part], solver: str) -> list[Part]:
        choice = model.details["choice"]
        return self.option_parts(choice, base, solver) if choice >= 0 else []

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return self.option(model.details["choice"], case, proposal)
