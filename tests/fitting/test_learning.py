import pytest

from mipguide.fitting import learning
from mipguide.fitting.timer import Timer
from mipguide.fitting.trial import Candidate, Trial
from mipguide.goal import Goal
from mipguide.instances import GENERATORS
from mipguide.learning.case import Case
from mipguide.solvers import registry, solve
from mipguide.solvers.files import write_problem
from simulation import Family, new_fit

GENERATOR = GENERATORS["knapsack"](items=14, rows=6, continuous=2)


@pytest.fixture
def timer(tmp_path):
    paths = [tmp_path / f"{index}.mps" for index in range(8)]
    for index, path in enumerate(paths):
        write_problem(GENERATOR.generate(index), path)
    return Timer(paths, tmp_path / "solves", Goal(), {})


def test_both_networks_are_learned_and_keep_the_optimum(timer):
    leader = Candidate("scip").changed(registry.entry("scip").space.presets["no_cuts"])
    samples = {
        name: [learning.label(timer, name, instance, leader, 5) for instance in range(7)]
        for name in ("priorities", "cuts")
    }
    fit = new_fit(Family({"scip": 1}))
    labelled = {name: list(filter(None, own)) for name, own in samples.items()}
    for options in learning.train(labelled, 600, 0).values():
        fit.offer(options)
    fit = type(fit).model_validate_json(fit.model_dump_json())  # as after an interruption
    candidate = leader.changed({"cuts": "tabnet, 30%", "priorities": "ranker, tiers all"})
    policy, problem = fit.policy(candidate), GENERATOR.generate(7)
    guidance = policy.guide(Case(problem))
    assert guidance.cuts and guidance.priorities
    timing = timer.time(Trial(candidate, 7, 0, 60), policy)
    assert timing.finished
    assert timing.objective == pytest.approx(problem.sign * solve(problem).objective)


@pytest.mark.parametrize("solver", registry.names("auto"))
def test_a_profile_gives_shares_of_the_time_for_knobs_of_the_space(solver):
    run = solve(GENERATORS["knapsack"](items=24, rows=10).generate(0), solver=solver, profile=True)
    assert run.profile.keys() <= registry.entry(solver).space.knobs.keys()
    assert all(0 <= share <= 1 for share, _ in run.profile.values())
    assert run.profile["strong_branching"][0] > 0.01
    assert sum(share for share, _ in run.profile.values()) > 0.3
