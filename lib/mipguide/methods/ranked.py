"""Cuts its base's ranking into tiers of priorities, whose number and size validation chooses.

Within a tier the solver chooses as usual. Small tiers spare it strong branching; large ones
leave it room to correct the ranking.
"""

from itertools import accumulate, pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from mipguide.backdoors.model import Model
from mipguide.guidance import Guidance
from mipguide.methods.base import Case, Guide, Refinement, Sample

Tiers = Annotated[tuple[PositiveInt, ...], Field(min_length=1)] | Literal["all"]
"""The size of each tier, first to last; "all" gives every variable a tier of its own."""


class Ranked(Refinement):
    base: str = "ranker"
    tiers: tuple[Tiers, ...] = Field(((8, 16), (4, 4, 8, 16, 32), "all"), min_length=1)
    caution: float = Field(1.0, ge=0)
    """By how many standard errors the best tiers must beat the default solver to be used."""
    splits = [], ["validation"]
    option_keys = {"tiers"}  # noqa: RUF012

    def options(self, proposal: Guidance) -> list[Guidance]:
        ranking = sorted(proposal.priorities, key=lambda name: -proposal.priorities[name])
        return [
            proposal
            if sizes == "all"
            else Guidance.from_tiers(ranking[a:b] for a, b in pairwise([0, *accumulate(sizes)]))
            for sizes in self.tiers
        ]

    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        trials = [sample.labels for sample in validation if sample.labels.priorities.any()]
        if len(trials) < 2:
            return Model()
        gains = np.log([t.default_seconds / (t.seconds + t.overhead_seconds) for t in trials])
        best = int(gains.mean(axis=0).argmax())
        error = gains[:, best].std(ddof=1) / np.sqrt(len(trials))
        pays = gains[:, best].mean() > self.caution * error
        speedups = np.exp(gains.mean(axis=0))
        summary = ", ".join(f"{t}: {s:.2f}×" for t, s in zip(self.tiers, speedups, strict=True))
        choice = f"tiers {self.tiers[best]}" if pays else "no priorities"
        return Model(
            details={"choice": best if pays else -1},
            summary=f"chose {choice}; on {len(trials)} validation instances, {summary}",
        )

    def ready(self, model: Model | None = None, base: Guide | None = None) -> Guide:
        declined = not model or model.details["choice"] < 0
        return super().ready(None if declined else model, base)  # then the network need not run

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return self.options(proposal)[model.details["choice"]]


METHOD = Ranked
