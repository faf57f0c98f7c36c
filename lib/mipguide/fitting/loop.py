"""A fit from start to end: whenever a core is free, it gets the most urgent job."""

import sys
from typing import Any

from mipguide.fitting import schedule
from mipguide.fitting.budget import spoken
from mipguide.fitting.collecting import Collecting
from mipguide.fitting.gate import Gate, measured
from mipguide.fitting.learning import Learning
from mipguide.fitting.search import CandidateSearch
from mipguide.fitting.state import Fit
from mipguide.fitting.workers import Job, Workers
from mipguide.runtime.checkpoints import Checkpoint
from mipguide.runtime.progress import bar

CHECKPOINT = "fit.json"
DOING = {"screen": "screening", "search": "searching", "prune": "pruning"}


class Loop:
    """Keeps the workers busy, reports progress and saves checkpoints."""

    def __init__(self, fit: Fit, workers: Workers, started: float) -> None:
        """All since `started`, by the workers' clock, is charged to the budget."""
        self.fit, self.workers = fit, workers
        self._origin = started - fit.spent
        self._collecting = Collecting(fit)
        self._search = CandidateSearch(fit)
        self._learning = Learning(self._search)
        self._gate: Gate | None = None
        self._reported = self._drawn = workers.now()
        self._bar: Any = None

    def run(self) -> None:
        fit = self.fit
        self._tick()
        if not fit.results:
            self._say(f"{len(fit.training)} instances to learn from, {len(fit.aside)} kept aside")
        with bar(fit.budget, "{percentage:3.0f}%|{bar:12}| {desc}") as self._bar:
            self._work()

    def _work(self) -> None:
        fit, workers = self.fit, self.workers
        while not fit.refusal:
            while workers.busy < fit.cores and (job := self._draw()):
                workers.start(job)
            if not workers.busy or fit.refusal:
                break
            patience = self._reported + schedule.QUIET_SECONDS - workers.now()
            for job, result in workers.finished(min(max(patience, 0), 1)):
                job.done(result)
            self._tick()
            if workers.now() >= self._reported + schedule.QUIET_SECONDS:
                self._reported = workers.now()
                self._say("; ".join(filter(None, [self._progress(), fit.load_remark])))
                Checkpoint(CHECKPOINT).save(fit.save, now=True)
            if self._bar is not None and workers.now() >= self._drawn + 1:
                self._drawn, self._bar.n = workers.now(), min(fit.spent, fit.budget)
                parts = f"{spoken(max(fit.until(1), 0))} left", self._gain(), self._doing()
                self._bar.set_description_str(", ".join(filter(None, [*parts, fit.load_remark])))

    def _tick(self) -> None:
        self.fit.spent = self.workers.now() - self._origin

    def _draw(self) -> Job | None:
        if (job := self._collecting.draw()) or self._collecting.is_awaited:
            return job
        if job := self._learning.draw() or self._search.draw():
            return job
        if self.fit.refusal:
            return None
        self._gate = self._gate or Gate(self.fit)
        return self._gate.draw()

    def _doing(self) -> str:
        fit = self.fit
        if fit.step == "gate":
            return f"checking {fit.finalist} on the instances kept aside: {len(measured(fit))} done"
        if fit.collected and not fit.results:
            return f"collecting solutions: {len(fit.solutions.objectives)} so far"
        return f"{DOING[fit.step]}: {len(fit.results)} solves"

    def _gain(self) -> str:
        """The search's estimate, which only the gate can confirm."""
        if not any(result.finished for result in self.fit.results):
            return ""
        leader, seconds = self._search.standings.leader, self._search.typical_seconds
        return f"best so far about {seconds(self.fit.defaults[0]) / seconds(leader):.1f}×"

    def _progress(self) -> str:
        """Both times are estimates for the same instances."""
        fit, doing = self.fit, self._doing()
        if fit.step == "gate" or not fit.results:
            return doing
        if not any(result.finished for result in fit.results):
            return f"{doing}, of which none has reached {fit.goal} yet"
        compared = dict.fromkeys([self._search.standings.leader, fit.defaults[0]])
        times = [f"{c} about {self._search.typical_seconds(c):.3g} s" for c in compared]
        measure = "" if fit.goal.time_limit is None else "primal integral: "
        return f"{doing}; {measure}{', against '.join(times)}"

    def _say(self, text: str) -> None:
        left = spoken(max(self.fit.until(1), 0))
        if self._bar is None:
            print(f"[{left} left] {text}", file=sys.stderr, flush=True)
