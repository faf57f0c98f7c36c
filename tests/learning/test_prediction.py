"""The network that predicts solutions where variables' names mean nothing."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from mipguide import Policy
from mipguide.goal import Goal
from mipguide.learning.case import Case
from mipguide.learning.starts.past import PastSolutions, Solved
from mipguide.measuring.ledger import Ledger
from mipguide.policy.parts.start import PastStart
from mipguide.problem import Problem
from mipguide.solvers import solve


def triangles(seed):
    """Independent sets of triangles, where the dearest corner of each is the planted optimum."""
    rng = np.random.default_rng(seed)
    corners = rng.permutation(60).reshape(20, 3)
    edges = corners[:, [0, 1, 1, 2, 0, 2]].ravel()
    cost, best = rng.uniform(1, 1.1, 60), np.zeros(60)
    cost[corners[:, 0]] += 0.5
    best[corners[:, 0]] = 1
    problem = Problem(
        *(cost, csr_array((np.ones(120), edges, np.arange(0, 121, 2)), (60, 60))),
        *(np.full(60, -np.inf), np.ones(60), np.zeros(60), np.ones(60), np.ones(60, bool)),
        names=tuple(f"day{seed}_{j}" for j in range(60)),
        maximise=True,
    )
    return problem, best


def test_it_predicts_a_planted_optimum_and_survives_in_a_policy(tmp_path):
    samples = []
    for problem, best in map(triangles, range(8)):
        past = PastSolutions().with_last(Solved.of(problem, best))
        samples.append(PastStart.label_solution(Ledger(tmp_path, problem, "highs"), past, 1, 0))
    [part] = PastStart.learn(samples[1:], samples[:1], 100, 0).values()
    Policy(solver="highs", solver_version="1").with_parts(part.given(past)).save(tmp_path / "p")
    policy = Policy.load(tmp_path / "p")
    assert not policy.parts["start"].disclosure()

    problem, best = triangles(100)
    guidance = policy.guidance(Case(problem))
    assert list(guidance.start.solutions[0]) == list(best)
    run = solve(problem, guidance, solver="highs", goal=Goal(time_limit=5))
    assert run.incumbents[0][1] == run.objective == problem.objective(best)
    mixed = replace(problem, upper=np.where(np.arange(60) < 30, 1.0, 2.0))
    assert policy.guidance(Case(mixed)).start.names == problem.names[:30]
