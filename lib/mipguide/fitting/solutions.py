"""The best solution of each of a fit's instances: the user's, or the fit's own."""

from collections.abc import Container

from pydantic import BaseModel

from mipguide.learning.starts.past import PastSolutions, Solved

FEWEST, LEAST_LIKENESS = 4, 0.25
"""What a fit's own solutions need before it tries a start from them."""


class Solutions(BaseModel):
    """Objectives are as if the problems were minimised."""

    past: PastSolutions = PastSolutions()
    objectives: dict[int, float] = {}
    """By instance, in the order of the rows of `past`."""

    def keep(self, instance: int, solved: Solved | None) -> None:
        """If it is the instance's best."""
        if not solved or solved.objective >= self.objectives.get(instance, float("inf")):
            return
        others = self.among(self.objectives.keys() - {instance})
        if len(more := others.with_last(solved)) > len(others):
            self.objectives.pop(instance, None)
            self.past, self.objectives[instance] = more, solved.objective

    def are_alike(self) -> bool:
        """Whether there are enough, and a variable's name says something of its value."""
        return len(self.past) >= FEWEST and self.past.likeness >= LEAST_LIKENESS

    def among(self, instances: Container[int]) -> PastSolutions:
        rows = [row for row, instance in enumerate(self.objectives) if instance in instances]
        return self.past if len(rows) == len(self.past) else self.past.rows(rows)
