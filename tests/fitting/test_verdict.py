"""The gate's decision, on planted solve times."""

import math
import re

import numpy as np
import pytest

from mipguide.fitting import gate
from mipguide.fitting.trial import Candidate, Trial, TrialResult
from mipguide.fitting.verdict import decide
from mipguide.policy.parts.priorities import Priorities
from simulation import Family, new_fit

DEFAULT = Candidate("scip")
SETTINGS = DEFAULT.changed({"child": "up"})
LIMIT = 100


def decided(seconds):
    """`seconds` has each candidate's time on each instance; the last is the finalist."""
    fit = new_fit(
        Family({"scip": 1}), offered={"p": {"priorities": Priorities()}}, gate_limit=LIMIT
    )
    fit.defaults, fit.finalist = [DEFAULT], list(seconds)[-1]
    fit.checks = [
        TrialResult(
            Trial(candidate, instance, gate.FIRST_SEED, LIMIT), min(time, LIMIT), time < LIMIT
        )
        for candidate, times in seconds.items()
        for instance, time in enumerate(times)
    ]
    return decide(fit)


def planted(effects, seed=0):
    rng = np.random.default_rng(seed)
    sizes = rng.lognormal(0, 0.7, 10)
    candidates = DEFAULT, SETTINGS, SETTINGS.changed({"priorities": "p"})
    return decided(
        {
            candidate: sizes * math.prod(effects[:count]) * rng.lognormal(0, 0.2, 10)
            for count, candidate in enumerate(candidates)
        }
    )


@pytest.mark.parametrize(
    ("effects", "kept"), [((0.25, 0.5), ["settings", "priorities"]), ((0.25, 1.5), ["settings"])]
)
def test_the_parts_that_pay_are_kept(effects, kept):
    policy = planted(effects)
    assert list(policy.parts) == kept
    assert policy.gain.speedup == pytest.approx(1 / math.prod(effects[: len(kept)]), rel=0.25)
    for part, effect in zip(kept, effects, strict=False):
        assert policy.gain.parts[part].speedup == pytest.approx(1 / effect, rel=0.25)


def test_noise_is_seldom_taken_for_a_gain():
    assert sum(bool(planted((1, 1), seed).parts) for seed in range(40)) <= 3


def test_losses_on_quick_days_do_not_outvote_gains_on_slow_ones():
    default = [0.3, 0.2, 0.4, 0.3, 6, 9, 5, 12, 4, 4.4]
    policy = decided({DEFAULT: default, SETTINGS: [0.8, 0.7, 0.9, 0.9, 1.2, 2, 1, 1.9, 1, 1.1]})
    assert policy.gain.default_seconds / policy.gain.seconds == pytest.approx(41.6 / 11.5)


def test_small_wins_do_not_hide_a_solve_that_never_ends():
    policy = decided({DEFAULT: [10] * 10, SETTINGS: [2] * 9 + [1000]})
    assert not policy.parts
    assert "loses on the hardest instances" in policy.reason


def test_an_undecided_gate_shows_the_candidate_and_what_would_decide():
    policy = decided({DEFAULT: [10] * 10, SETTINGS: [5, 14, 6, 12, 7, 6, 13, 8, 6, 11]})
    assert not policy.parts
    assert re.search(r"SCIP with 1 change, gave 1\.\d+×.*\d+ more instances.*\d+m", policy.reason)
