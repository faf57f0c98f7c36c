"""The part that starts the solver from a solution near those of past instances."""

from typing import Self

from pydantic import Field

from mipguide.errors import InputError, unknown
from mipguide.goal import Goal
from mipguide.guidance import Guidance, Start
from mipguide.learning.case import Case
from mipguide.learning.starts.past import PastSolutions
from mipguide.policy.parts.base import Part, Prior
from mipguide.solvers import registry


class PastStart(Part):
    """See `solvers/starting.py`. With no past solutions, it has only the root LP to go by."""

    past: PastSolutions = PastSolutions()
    patience: int = Field(1, ge=0, le=1000)
    solver: str = "highs"

    position = 15
    is_learned = False
    uses_solutions = True
    prior = Prior(-0.1, 0.5)

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        return {"brief": cls(patience=1), "patient": cls(patience=6)}

    @classmethod
    def for_goal(cls, goal: Goal) -> dict[str, Self]:
        if goal.time_limit is None:  # long dives would only hold up the proof
            return {"hasty": cls(patience=0)}
        return {
            "thorough": cls(patience=100),
            "thorough, on SCIP": cls(patience=100, solver="scip"),
        }

    def given(self, past: PastSolutions) -> Self:
        return self.model_copy(update={"past": past})

    def guidance(self, case: Case) -> Guidance:
        solutions = self.past.nearest_first(case.problem)
        return Guidance(start=Start(self.past.names, solutions, self.patience, self.solver))

    def describe(self) -> str:
        around = f"the nearest of {len(self.past)} past solutions" if self.past else "the root LP's"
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


PART = PastStart
