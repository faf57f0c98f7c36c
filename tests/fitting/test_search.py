"""Racing, proposals and the gate, on planted solve times whose truth is known."""

import math
import time
from concurrent.futures import Future

import numpy as np
import pandas as pd
import pytest

from mipguide import InputError, Policy
from mipguide.fitting import gate, search
from mipguide.fitting.arena import Arena, Time
from mipguide.fitting.budget import STARTED, Budget
from mipguide.fitting.race import run_race
from mipguide.fitting.state import Fit
from mipguide.policy.parts import Priorities

NOISE = 0.2


class Planted(Arena):
    """Both the arena and its bench: each option multiplies the time by its effect."""

    cores = 2

    def __init__(self, effects, seed=0, growth=1):
        self.effects, self.seed, self.growth, self.paid = effects, seed, growth, {}

    def submit(self, work, *arguments):
        (future := Future()).set_result(work(self, *arguments))
        return future

    def ledger(self, instance):
        return None

    def time(self, _solves, choices, slot, limit):
        key = *slot, *repr(sorted(choices.items())).encode()
        rng = np.random.default_rng([self.seed, *key])
        effect = math.prod(self.effects.get(item, 1) for item in choices.items())
        seconds = effect * rng.lognormal(0, NOISE)
        nodes = 1e6 * rng.lognormal(0, NOISE) * self.growth ** (choices.get("child") == "up")
        self.paid[key] = min(seconds, limit)
        return Time(min(seconds, limit), seconds <= limit, int(nodes))


def new_fit(**fields):
    blank = Policy(solver="scip", solver_version="")
    values = {"budget": 600, "cores": 2, "seed": 0, "instances": 30, "default_seconds": {10: 1}}
    return Fit(blank=blank, **values | fields)


def races(effect, growth=1):
    benches = [Planted({("child", "up"): effect}, seed, growth) for seed in range(60)]
    entries = [search.entry(new_fit(), {"child": "up"}) for _ in benches]
    won = [run_race(b, *e, math.inf).won for b, e in zip(benches, entries, strict=True)]
    return np.mean(won), np.mean([sum(bench.paid.values()) for bench in benches])


def test_a_real_gain_mostly_wins_and_noise_seldom_does():
    assert races(0.7)[0] > 0.85
    assert races(1)[0] < 0.15


def test_a_small_gain_seldom_wins_if_it_triples_the_tree():
    assert races(0.82)[0] > 0.5
    assert races(0.82, growth=3)[0] < 0.2


def test_a_clear_loser_costs_one_capped_solve():
    won, paid = races(50)
    assert won == 0
    assert paid < 3


def test_the_search_finds_planted_options_that_no_preset_has(monkeypatch):
    monkeypatch.setattr(search, "MOST_RACES", 90)
    good = {("pricing", "steepest_edge"): 0.6, ("node_selection", "best_bound"): 0.6}
    bad = {("child", "down"): 3, ("presolve", "off"): 3}
    fit = new_fit()
    fit.queue = search.presets(fit)
    search.search(fit, Planted(good | bad | {("restarts", "off"): 0.5}), time.time() + 1e4)
    assert {*good, ("restarts", "off")} <= fit.incumbent.items()
    assert not bad.keys() & fit.incumbent.items()
    assert fit.queue == []


def test_the_best_preset_is_raced_first(monkeypatch):
    monkeypatch.setenv(STARTED, str(time.time()))  # or the age of this process spends the budget
    fit, arena = (
        new_fit(default_seconds={10: 1, 11: 2}),
        Planted({("odd_cycle_cuts", "often"): 0.3}),
    )
    arena.fit = fit
    assert search.screened(fit, arena)[0]["odd_cycle_cuts"] == "often"


def decided(effects, seed=0):
    fit = new_fit(incumbent={"child": "up", "priorities": "p"}, priorities={"p": Priorities()})
    rng = np.random.default_rng(seed)
    rows = [
        (instance, name, size * effect * rng.lognormal(0, NOISE), True)
        for instance, size in enumerate(rng.lognormal(0, 1, 8))
        for name in gate.variants(fit)
        for effect in [math.prod(effects.get(part, 1) for part in name.split("+"))]
    ]
    return gate.decide(
        fit, pd.DataFrame(rows, columns=["instance", "variant", "seconds", "finished"])
    )


@pytest.mark.parametrize(
    ("effects", "kept"),
    [
        ({"settings": 0.25, "priorities": 0.5}, ["settings", "priorities"]),
        ({"settings": 0.25, "priorities": 1.5}, ["settings"]),
        ({"settings": 1.5, "priorities": 0.5}, ["priorities"]),
    ],
)
def test_the_gate_keeps_the_parts_that_pay(effects, kept):
    policy = decided(effects)
    assert policy.parts == kept
    assert policy.gain.speedup == pytest.approx(1 / math.prod(map(effects.get, kept)), rel=0.25)
    for part in kept:
        assert policy.gain.parts[part].speedup == pytest.approx(1 / effects[part], rel=0.25)


def test_the_gate_seldom_takes_noise_for_a_gain():
    policies = [decided({}, seed) for seed in range(80)]
    assert sum(bool(policy.parts) for policy in policies) <= 6
    assert (
        "The policy is the default solver" in next(p for p in policies if not p.parts).verdict()[0]
    )


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("1.5H", 5400), ("1h 30min", 5400), ("15 minutes", 900)]
)
def test_budgets_as_people_type_them(text, seconds):
    assert Budget.parse({"budget": text}).budget == seconds


@pytest.mark.parametrize("text", ["30", "soon", "1:30", "-5m", "2s"])
def test_an_unclear_or_tiny_budget_is_refused(text):
    with pytest.raises(InputError, match="budget"):
        Budget.parse({"budget": text})
