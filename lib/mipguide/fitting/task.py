"""A fit to be made, as the command and the workflow both ask for it."""

from pathlib import Path

from mipguide.fitting.loop import CHECKPOINT, Loop
from mipguide.fitting.state import Fit
from mipguide.fitting.timer import Timer
from mipguide.fitting.workers import Workers
from mipguide.goal import Goal
from mipguide.runtime.checkpoints import Checkpoint
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry


class FitTask(Validated):
    """What to fit on, and with what means."""

    instances: list[Path]
    solutions: dict[int, Path] = {}  # noqa: RUF012
    """The user's files, not yet checked, by the instances' numbers."""
    ledger: Path
    solver: str
    """A solver's name, or `auto`."""
    goal: Goal
    budget: float
    cores: int
    seed: int = 0

    def new_fit(self) -> Fit:
        names = registry.meant_by(self.solver)
        return Fit(
            versions={name: registry.entry(name).solver.version() for name in names},
            goal=self.goal,
            budget=self.budget,
            cores=max(self.cores // self.goal.threads, 1),
            seed=self.seed,
            instances=len(self.instances),
            uses_solutions=bool(self.solutions) or self.goal.time_limit is not None,
        )

    def timer(self) -> Timer:
        return Timer(self.instances, self.ledger, self.goal, self.solutions)

    def run(self, started: float) -> Fit:
        """From the checkpoint, if there is one. All time since `started` counts as spent."""
        fit = self.new_fit()
        if saved := Checkpoint(CHECKPOINT).saved:
            fit = Fit.load(saved).model_copy(update={"cores": fit.cores})
        with Workers(fit.cores, self.timer()) as workers:
            Loop(fit, workers, started).run()
        return fit
