import math
import time

import pytest

from mipguide import Policy
from mipguide.case import Case
from mipguide.fitting import learning
from mipguide.fitting.arena import Arena
from mipguide.fitting.state import Fit
from mipguide.instances import GENERATORS
from mipguide.solvers import solve
from mipguide.solvers.files import write_problem
from mipguide.solvers.scip.space import SPACE as SCIP


def test_both_networks_are_learned_and_queued_and_keep_the_optimum(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "PROMISING", -math.inf)
    monkeypatch.setattr("mipguide.fitting.search.PATIENCE_WITH_FAVOURITES", 100)
    monkeypatch.setattr("mipguide.fitting.race.CLIP", 10)
    generator = GENERATORS["knapsack"](items=14, rows=6, continuous=2)
    paths = [tmp_path / f"{index}.mps" for index in range(14)]
    for index, path in enumerate(paths):
        write_problem(generator.generate(index), path)
    fit = Fit(
        blank=Policy(solver="scip", solver_version=""),
        **{"budget": 600, "cores": 1, "seed": 0, "instances": 14, "default_seconds": {6: 1}},
        incumbent=SCIP.presets["no_cuts"],
        cuts=learning.CUT_RULES,
    )
    with Arena(fit, paths, tmp_path / "solves") as arena:
        labels = learning.collect(fit, arena, time.time() + 600)
    learning.train(fit, labels, time.time() + 600)

    learned = {"cuts": "tabnet, 30%"}, {"priorities": "ranker, tiers all"}
    assert all(change in fit.queue for change in learned)
    problem = generator.generate(99)
    guidance = fit.policy(fit.incumbent | learned[0] | learned[1]).guide(Case(problem))
    assert guidance.cuts and guidance.priorities
    assert solve(problem, guidance).objective == pytest.approx(solve(problem).objective)
