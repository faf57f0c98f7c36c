"""Each learned method must find, on unseen instances, a rule planted in its labels."""

import numpy as np
import pytest
from scipy.linalg import block_diag

from helpers import config, knapsacks, make_problem
from mipguide.experiments.methods import build
from mipguide.guidance import Guidance
from mipguide.learning.backdoors.labels import Branchings
from mipguide.learning.backdoors.sampling import sample_distinct
from mipguide.learning.case import Case
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model, Sample
from mipguide.learning.timings import Timings


def planted(seed, triangles=6):
    """Triangles of conflicts, all fractional. Three variables also share a slack row with a
    continuous one, so only the graph gives them away, not their own features."""
    rng = np.random.default_rng(seed)
    columns = 3 * triangles
    secret = rng.choice(columns, 3, replace=False)
    marks = np.zeros((3, columns + 1))
    marks[range(3), secret] = marks[:, -1] = 1
    conflicts = np.pad(block_diag(*[1 - np.eye(3)] * triangles), ((0, 0), (0, 1)))
    problem = make_problem(
        [*rng.uniform(1, 1.2, columns), -1],
        np.vstack([conflicts, marks]),
        row_upper=[1] * columns + [3] * 3,
        integer=[True] * columns + [False],
        maximise=True,
    )
    return problem, secret


def timed(seed):
    problem, secret = planted(seed)
    graph, rng = Graph.of(problem), np.random.default_rng(seed)
    candidates = sample_distinct(graph.fractionality, 3, 20, rng)
    priorities = np.array([np.isin(range(problem.columns), c) for c in candidates], dtype=int)
    seconds = 4 - priorities[:, secret].sum(axis=1) + rng.uniform(0, 0.5, 20)
    return Sample(str(seed), graph, Timings(priorities, seconds, np.ones(20, bool), 3.0))


def trained(labelled, proposer=None, **settings):
    method = build(settings)
    samples = [labelled(seed) for seed in range(24)]
    return method.ready(method.train(samples[:20], samples[20:], seed=0), proposer)


def unseen(guide):
    for seed in range(100, 110):
        problem, secret = planted(seed, triangles=8)
        guidance = guide(Case(problem))
        yield guidance.priorities, {problem.names[column] for column in secret}


@pytest.mark.parametrize("rule", ["overlap", "slowest"])
def test_cl_recovers_a_planted_backdoor(rule):
    guide = trained(timed, kind="cl", size=3, epochs=15, batch_size=4, negative_rule=rule)
    assert all(set(priorities) == secret for priorities, secret in unseen(guide))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({"size": 2}, {1, 2}), ({"size": 4}, {0, 1, 2, 4}), ({"size": 2, "among": "all"}, {3, 4})],
)
def test_cl_picks_fractional_variables_first(settings, expected):
    triangle = np.pad(1 - np.eye(3), ((0, 0), (0, 2)))
    problem = make_problem([1] * 5, triangle, row_upper=[1] * 3, maximise=True)
    case = Case(problem)
    case.variable_scores = lambda model: np.array([-90, -80, -70, 50, 60], dtype=np.float32)
    guidance = build({"kind": "cl", **settings}).guide(case, Model.of(b"unused"), Guidance())
    assert set(guidance.priorities) == {problem.names[column] for column in expected}


def test_scorer_picks_the_sampled_candidates_that_hold_most_of_it():
    guide = trained(timed, kind="scorer", size=3, epochs=15, batch_size=40)
    overlaps = [len(secret & set(priorities)) for priorities, secret in unseen(guide)]
    assert np.mean(overlaps) >= 1.6  # a random candidate holds 0.4, the best of 50 about 2


def test_ranker_puts_first_what_was_branched_on_first():
    def branched(seed):
        problem, secret = planted(seed)
        others = np.random.default_rng(seed).choice(18, 6)
        labels = Branchings(np.concatenate([secret, others]), np.array([0, 1, 1, *[5] * 6]))
        return Sample(str(seed), Graph.of(problem), labels)

    for priorities, secret in unseen(trained(branched, kind="ranker", epochs=10)):
        assert set(sorted(priorities, key=priorities.get)[-3:]) == secret
        assert len(set(priorities.values())) == 24  # every integer variable, no continuous one


def test_classifier_keeps_good_proposals_and_falls_back_on_bad_ones():
    def proposal(seed, secret):
        return secret if seed % 2 else np.setdiff1d(range(6), secret)[:3]

    def trial(seed):
        problem, secret = planted(seed)
        priorities = np.isin(range(problem.columns), proposal(seed, secret))[None].astype(int)
        labels = Timings(priorities, np.array([1.0 if seed % 2 else 3.0]), np.ones(1, bool), 2.0)
        return Sample(str(seed), Graph.of(problem), labels)

    offered = []
    guide = trained(
        trial, lambda *_: offered[-1], kind="classifier", base="cl", epochs=15, batch_size=4
    )
    for seed in range(100, 110):
        problem, secret = planted(seed)
        offered.append(Guidance({problem.names[j]: 1 for j in proposal(seed, secret)}))
        assert guide(Case(problem)) == (offered[-1] if seed % 2 else Guidance())


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ([[1.0, 1.9], [1.2, 2.1], [0.9, 2.0]], {"a": 2, "b": 1, "c": 1}),
        ([[1.9, 1.0], [2.1, 1.2], [2.0, 0.9]], {"a": 4, "b": 3, "c": 2, "d": 1}),
        ([[0.9, 3.0], [4.0, 3.0], [1.9, 3.0]], {}),
    ],
    ids=["tiers", "all", "within noise"],
)
def test_ranked_takes_the_tiers_that_pay_on_validation(seconds, expected):
    method = build({"kind": "ranked", "tiers": [[1, 2], "all"]})
    labels = [Timings(np.ones((2, 4)), np.array(row), np.ones(2, bool), 2.0) for row in seconds]
    model = method.train([], [Sample("", None, trial) for trial in labels], seed=0)
    guide = method.ready(model, lambda *_: Guidance.from_tiers("abcd"))
    assert guide(None).priorities == expected


@pytest.mark.parametrize(
    "name", ["cl", "scorer", "cl_cls", "ranked", "tabnet", "cut_ranking", "adaptive_cuts"]
)
def test_no_labels_give_no_guidance(name):
    method = config().method(name)
    assert method.ready(method.train([], [], seed=0))(Case(knapsacks(0))) == Guidance()


def test_degree_weighs_rows_by_fractionality():
    problem, secret = planted(0)
    guidance = build({"kind": "degree", "size": 3}).ready()(Case(problem))
    assert set(guidance.priorities) == {problem.names[column] for column in secret}


@pytest.mark.parametrize(("size", "expected"), [(1, 1), (8, 8), (50, 18), ("all", 18)])
def test_any_size_is_filled_with_integer_variables(size, expected):
    problem, _ = planted(0)
    guidance = build({"kind": "random", "size": size}).ready()(Case(problem))
    assert len(guidance.priorities) == expected
    assert problem.names[-1] not in guidance.priorities
