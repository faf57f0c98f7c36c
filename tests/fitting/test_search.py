"""Whole fits on planted solve times, whose truth is known."""

import re
from statistics import geometric_mean

import pytest

from helpers import knapsacks
from mipguide.fitting import learning, schedule
from mipguide.fitting.loop import Loop
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate
from mipguide.fitting.verdict import decide
from mipguide.learning.case import Case
from mipguide.learning.model import Sample
from mipguide.policy.parts.priorities import Priorities
from mipguide.solvers import registry
from simulation import Cores, Family, new_fit, simulate

HIDDEN = {
    ("scip", "pricing", "steepest_edge"): 0.7,
    ("scip", "root_lp", "primal"): 0.75,
    ("scip", "propagation", "short"): 0.8,
    ("scip", "node_selection", "depth_first"): 0.8,
}
"""Gains that no preset has."""
HARMFUL = {("scip", "child", "down"): 3, ("scip", "presolve", "off"): 3}


def test_planted_options_are_found_and_those_that_do_nothing_are_dropped():
    family = Family({"scip": 3}, HIDDEN | HARMFUL | {("scip", "restarts", "off"): 0.5}, noise=0.12)
    fit, policy, _ = simulate(family, learned=True)
    found = {("scip", *change) for change in fit.finalist.changes}
    assert found >= {*HIDDEN, ("scip", "restarts", "off")}
    assert not found & HARMFUL.keys()
    assert len(found) <= len(HIDDEN) + 3  # every preset with restarts off has 6 or more
    assert policy.gain.speedup == pytest.approx(3 / family.truth(fit.finalist), rel=0.15)


@pytest.mark.parametrize(("better", "worse"), [("highs", "scip"), ("scip", "highs")])
def test_the_budget_goes_to_the_better_solver_and_the_verdict_has_both(better, worse):
    family = Family(
        {"highs": 1, "scip": 1} | {better: 8, worse: 16}, {(better, "restarts", "off"): 0.4}
    )
    fit, policy, _ = simulate(family, learned=True)
    spent = [t.seconds * (t.trial.candidate.solver == better) for t in fit.results]
    assert sum(spent) > 0.75 * sum(timing.seconds for timing in fit.results)
    assert (policy.solver, policy.gain.baseline) == (better, better)
    assert policy.gain.speedup == pytest.approx(2.5, rel=0.2)
    assert policy.gain.others[worse].speedup > 3.5
    assert all(f"default {name}" in "".join(policy.verdict()) for name in ("SCIP", "HiGHS"))


def test_a_preset_of_the_slower_default_can_win():
    preset = registry.entry("scip").space.presets["quiet"]
    family = Family({"highs": 15, "scip": 25}, {("scip", *pair): 0.75 for pair in preset.items()})
    _, policy, _ = simulate(family, learned=True)
    assert (policy.solver, policy.gain.baseline) == ("scip", "highs")
    assert policy.gain.speedup > 2


def test_with_nothing_to_gain_the_policy_is_the_better_default():
    policies = [
        simulate(Family({"highs": 20, "scip": 60}, seed=s), learned=True)[1] for s in range(12)
    ]
    assert {policy.solver for policy in policies} == {"highs"}
    assert sum(bool(policy.parts) for policy in policies) <= 1
    verdict = next(policy for policy in policies if not policy.parts).verdict()[0]
    assert re.match(r"Use default HiGHS: it is .* as fast as default SCIP; the best cand", verdict)


def test_the_solvers_statistics_lead_a_short_search_to_wasted_work():
    def speedup(profile):
        effects = {("scip", "propagation", "short"): 0.5}
        families = [Family({"scip": 50}, effects, {"scip": profile}, seed=s) for s in range(8)]
        return geometric_mean(50 / f.truth(simulate(f, learned=True)[0].finalist) for f in families)

    assert speedup({"propagation": (0.55, False)}) > 1.9 > 1.2 * speedup({})


def test_a_clear_loser_costs_little():
    fit, _, _ = simulate(Family({"scip": 10}, dict.fromkeys(HARMFUL, 50)), learned=True)
    losers = [t for t in fit.results if t.trial.candidate.choices.get("child") == "down"]
    assert 0 < sum(timing.seconds for timing in losers) < 0.1 * fit.budget * fit.cores


@pytest.fixture
def simulated_learning(monkeypatch):
    def label(family, name, instance, candidate, limit):
        family.elapsed += family.truth(candidate)
        return Sample(str(instance), None, None)

    def train(_work, family):
        family.elapsed += 100
        return {"priorities": {"ranker": Priorities()}}

    monkeypatch.setattr(learning, "label", label)
    monkeypatch.setattr(learning, "_apart", train)


def test_64_cores_stay_busy_in_every_step_and_find_more(simulated_learning):
    family = Family({"scip": 40, "highs": 60}, HIDDEN | {("scip", "priorities", "ranker"): 0.6})
    fit, policy, cores = simulate(family, cores=64)
    assert set(cores.used) == {"screen", "search", "prune", "gate"}
    assert all(cores.used[step] > 0.8 * cores.offered[step] for step in cores.used)
    assert fit.spent < 1.1 * fit.budget
    assert policy.parts.keys() - {"dive"} == {"settings", "priorities"}
    assert family.truth(fit.finalist) < 0.5 * family.truth(simulate(family, cores=2)[0].finalist)


def test_a_family_that_is_too_hard_is_refused_early_with_a_gap_that_would_do():
    fit, policy, _ = simulate(Family({"scip": 3000, "highs": 3000}))
    assert fit.spent < 0.45 * fit.budget
    assert re.search(r"too hard.*--gap 5%.*budget of 100m.*--time-limit", policy.reason)


def test_a_family_that_only_a_preset_can_solve_is_fitted():
    preset = registry.entry("scip").space.presets["lean"]
    family = Family({"scip": 200}, {("scip", *pair): 0.8 for pair in preset.items()})
    _, policy, _ = simulate(family, learned=True)
    assert policy.gain.at_least and policy.gain.speedup > 2


def test_a_busy_machine_is_named_and_not_blamed_on_the_instances(capsys):
    fit, _, _ = simulate(Family({"scip": 30}, cpu_share=0.25), learned=True)
    assert not fit.refusal
    assert "the machine is busy, and a solve gets only 25% of a core" in capsys.readouterr().err


def test_progress_comes_every_ten_seconds_however_long_a_solve_takes(monkeypatch):
    times = [0]
    monkeypatch.setattr(Loop, "_say", lambda loop, _: times.append(loop.workers.now()))
    fit, _, _ = simulate(Family({"scip": 40}), learned=True)
    assert max(b - a for a, b in zip(times, [*times[1:], fit.spent], strict=True)) < 10


@pytest.mark.parametrize("step", ["search", "gate"])
def test_a_fit_goes_on_from_its_checkpoint(step, monkeypatch):
    family, saved = Family({"scip": 10}, {("scip", "restarts", "off"): 0.4}), {}
    with monkeypatch.context() as patch:
        patch.setattr(
            Loop, "_say", lambda loop, _: saved.update({loop.fit.step: loop.fit.model_dump_json()})
        )
        simulate(family, learned=True)
    fit = Fit.model_validate_json(saved[step])
    before = list(fit.results)
    Loop(fit, Cores(fit, family), 0).run()
    assert fit.results[: len(before)] == before
    assert fit.spent < schedule.HARD_END * fit.budget + 1
    assert decide(fit).gain.speedup == pytest.approx(2.5, rel=0.2)


def test_a_candidate_that_gives_a_wrong_bound_never_wins():
    class Misled(Family):
        def time(self, trial, *arguments, **options):
            timing = super().time(trial, *arguments, **options)
            value = 101 if "restarts" in trial.candidate.choices else 100
            return timing._replace(objective=value, bound=value) if timing.finished else timing

    fit = new_fit(family := Misled({"scip": 10}, {("scip", "restarts", "off"): 0.3}), learned=True)
    Loop(fit, Cores(fit, family), 0).run()
    assert Candidate("scip") not in fit.refuted()
    assert "presolving/maxrestarts" not in decide(fit).guidance(Case(knapsacks(0))).settings


def test_a_preset_with_a_good_bound_and_no_solution_yet_gets_a_whole_solve():
    class Slow(Family):
        """Without start heuristics there is no solution before the end."""

        def time(self, trial, *arguments, **options):
            result = super().time(trial, *arguments, **options)
            if result.finished:
                return result._replace(objective=100, bound=100)
            bound = 90 + 10 * result.seconds / self.needed(trial)
            if "start_heuristics" in trial.candidate.choices:
                return result._replace(objective=None, gap=None, bound=bound)
            return result._replace(objective=101, gap=1 - bound / 101, bound=bound)

    preset = registry.entry("scip").space.presets["cliques"]
    effects = {("scip", *pair): 0.85 for pair in preset.items()}
    families = [Slow({"scip": 300, "highs": 300}, effects, seed=seed) for seed in range(4)]
    for family in families:
        assert family.truth(simulate(family, learned=True)[0].finalist) < 60
