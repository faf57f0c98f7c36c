"""SMAC3 on planted solve times: a rival that cannot find the truth would flatter the fit."""

from dataclasses import dataclass, field

from mipguide.experiments.smac_rival import tune
from mipguide.fitting.state import Fit
from mipguide.fitting.trial import Candidate
from mipguide.policy.family import FACTORS
from mipguide.solvers import registry
from simulation import Family, new_fit


@dataclass
class Watched(Family):
    trials: list = field(default_factory=list)

    def traits(self, instance):
        return dict.fromkeys(FACTORS, 100)

    def time(self, trial, policy, cpu_share=1):
        self.trials.append(trial)
        return super().time(trial, policy, cpu_share)


def test_it_tries_every_preset_of_both_solvers_within_the_fits_core_seconds():
    family = Watched({"scip": 30, "highs": 10})
    assert tune(new_fit(family, budget=500), family).solver == "highs"
    tried = {trial.candidate for trial in family.trials}
    for solver in family.seconds:
        presets = registry.entry(solver).space.presets.values()
        assert {Candidate(solver).changed(preset) for preset in [{}, *presets]} <= tried
    assert 900 < family.elapsed < 1000 + family.trials[-1].cap + 5


def test_it_finds_a_planted_setting_and_shuns_a_slow_one(monkeypatch):
    monkeypatch.setattr(Fit, "starting_points", lambda fit: [])  # so that only the search can
    effects = {("highs", "root_lp", "interior_point"): 0.5, ("highs", "presolve", "off"): 6}
    family = Watched({"highs": 10}, effects, noise=0.05, spread=0.2)
    assert family.truth(tune(new_fit(family, budget=250), family)) == 5
