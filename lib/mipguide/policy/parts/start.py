"""The part that starts the solver from a solution near those of past instances."""

from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field

from mipguide.errors import InputError, unknown
from mipguide.goal import Goal
from mipguide.guidance import Guidance, Start
from mipguide.learning.backdoors.ranker import RankerConfig
from mipguide.learning.case import Case
from mipguide.learning.graph import Graph
from mipguide.learning.model import Sample
from mipguide.learning.starts.past import PastSolutions
from mipguide.learning.starts.prediction import Contrast, drawn, train_predictor
from mipguide.policy.parts.base import NetworkPart, Prior
from mipguide.solvers import registry
from mipguide.solvers.attempts import LP_SOLVER

if TYPE_CHECKING:
    from mipguide.measuring.ledger import Ledger


class PastStart(NetworkPart):
    """See `solvers/starting.py`. It dives around past solutions, or around a network's guesses."""

    past: PastSolutions = PastSolutions()
    patience: int = Field(1, ge=0, le=1000)
    solver: str = "scip"
    share: float = Field(Start.share, gt=0, lt=1)
    afresh: bool = False
    """Whether it does without past solutions, which mislead where names mean nothing."""

    position = 15
    is_learned = False
    uses_solutions = True
    prior = Prior(-0.1, 0.5)

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        return {"brief": cls(patience=1)}

    @classmethod
    def for_goal(cls, goal: Goal) -> dict[str, Self]:
        if goal.time_limit is None:  # long dives would only hold up the proof
            return {
                "hasty": cls(patience=0),
                "patient": cls(patience=6),
                "brief, on HiGHS": cls(patience=1, solver="highs"),
            }
        return {
            "short": cls(patience=100, share=0.2),
            "thorough": cls(patience=100),
            "thorough, on HiGHS": cls(patience=100, solver="highs"),
            "afresh": cls(patience=100, afresh=True),
        }

    @classmethod
    def label_solution(
        cls, ledger: "Ledger", best: PastSolutions, limit: float, seed: int
    ) -> Sample | None:
        problem = ledger.problem
        values = dict(zip(best.names, best.nearest_first(problem)[0].tolist(), strict=True))
        good = np.array([values.get(name, 0.0) for name in problem.names])
        if not problem.binary.any():
            return None
        hasty = ledger.solve(Guidance(), limit, seed).solution
        worse = [] if hasty is None or (hasty.round() == good)[problem.binary].all() else [hasty]
        return Sample("", Graph.of(problem), Contrast.of(problem.binary, good, worse, seed))

    @classmethod
    def learn(
        cls, train: list[Sample], validation: list[Sample], seconds: float, seed: int
    ) -> dict[str, Self]:
        if not (config := RankerConfig().within(seconds, train + validation)):
            return {}
        network = train_predictor(train, validation, config, seed).network.tobytes()
        return {"predicted": cls(network=network, patience=100)}

    def given(self, past: PastSolutions) -> Self:
        return self if self.network or self.afresh else self.model_copy(update={"past": past})

    def preload(self) -> None:
        super().preload()
        for name in (self.solver, LP_SOLVER):
            _ = registry.entry(name).solver

    def guidance(self, case: Case) -> Guidance:
        if self.network:
            nothing = Start().names, Start().solutions
            names, solutions = case.in_time("start", self._predicted, nothing)
        else:
            names, solutions = self.past.names, self.past.nearest_first(case.problem)
        return Guidance(start=Start(names, solutions, self.patience, self.solver, self.share))

    def _predicted(self, case: Case) -> tuple[tuple[str, ...], np.ndarray]:
        binary = case.problem.binary
        logits = case.variable_scores(self.model)[binary]
        return tuple(compress(case.problem.names, binary)), drawn(logits, case.rng)

    def describe(self) -> str:
        around = f"the nearest of {len(self.past)} past solutions" if self.past else "the root LP's"
        around = "the values that a graph network predicts" if self.network else around
        return f"starts the solver from the best of some dives around {around}"

    def disclosure(self) -> str:
        if not self.past:
            return ""
        return (
            f"The policy holds some of your data: the names of {len(self.past.names):,} integer "
            f"variables, their values in {len(self.past)} solutions, and a sketch of each instance."
        )

    def check(self, entry: registry.SolverEntry) -> None:
        if self.solver not in (free := registry.names("auto")):
            raise InputError(unknown("solver for dives", self.solver, free))
        super().check(entry)


PART = PastStart
