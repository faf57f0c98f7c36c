"""What a fit needs of its instances before the search: their traits, and their solutions."""

from functools import partial
from operator import methodcaller

from mipguide.fitting import schedule
from mipguide.fitting.state import Fit
from mipguide.fitting.timer import Timer
from mipguide.fitting.trial import Candidate, Trial, TrialResult
from mipguide.fitting.workers import Job
from mipguide.learning.starts.past import Solved

Reading = tuple[dict[str, float], Solved | None]


class Collecting:
    """Reads each instance. Under a time limit, it then solves those that have no solution."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._unread = [i for i in reversed(range(fit.instances)) if i not in fit.traits]

    @property
    def is_awaited(self) -> bool:
        """Whether solutions are still being read, without which a start would be misjudged."""
        return self.fit.uses_solutions and len(self.fit.traits) < self.fit.instances

    def draw(self) -> Job | None:
        fit = self.fit
        if self._unread:
            instance = self._unread.pop()
            return Job(partial(_read, instance), partial(self._was_read, instance))
        if self.is_awaited or fit.goal.time_limit is None or fit.step != "screen":
            return None
        unsolved = {*fit.training} - {*fit.solutions.objectives, *fit.collected}
        if not unsolved or fit.until(schedule.COLLECTING_END) < fit.limit:
            return None
        # Each starts from the solutions so far, and the solvers take turns.
        fit.collected.append(instance := min(unsolved))
        solver = [*fit.versions][len(fit.collected) % len(fit.versions)]
        trial = Trial(Candidate(solver).changed(schedule.COLLECTOR), instance, 0, fit.limit)
        policy = fit.policy(trial.candidate, instance)
        return Job(methodcaller("time_and_keep", trial, policy, fit.cpu_share), self._was_solved)

    def _was_read(self, instance: int, reading: Reading) -> None:
        self.fit.traits[instance], solved = reading
        self.fit.solutions.keep(instance, solved)

    def _was_solved(self, outcome: tuple[TrialResult, Solved | None]) -> None:
        result, solved = outcome
        self.fit.solutions.keep(result.trial.instance, solved)


def _read(instance: int, timer: Timer) -> Reading:
    return timer.traits(instance), timer.past_solution(instance)
