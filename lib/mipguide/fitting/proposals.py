"""Which changes to race next."""

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution

from mipguide.fitting.state import Fit, changed
from mipguide.solvers.space import DEFAULT, Choices

FREE_KNOBS = 3
"""Optuna sets this many, and the rest stay the incumbent's: far from it, nearly all is slow."""
SELDOM_WORTH_IT = "restarts", "conflicts", "symmetry", "statistics", "other_cuts", "neighbourhoods"
RECOMBINE_EVERY = 4
RIDGE = 5.0
"""The variance of a solve's log time, over that of one option's effect."""
WORTH_TRYING = 0.02
REMEMBERED = 300
"""Races. Optuna's time for a proposal grows with them."""


def propose(fit: Fit) -> Choices | None:
    """Changes that have not yet been raced against the incumbent, if any can be found."""
    tried = [race.challenger for race in fit.races]
    tried += [changed(fit.incumbent, changes) for changes in ({}, *fit.queue)]
    if len(fit.races) % RECOMBINE_EVERY == 0:
        changes = recombined(fit)
        if changed(fit.incumbent, changes) not in tried:
            return changes
    rng = np.random.default_rng([fit.seed, len(fit.races), len(fit.queue)])
    study, distributions = _study(fit, int(rng.integers(2**31)))
    incumbent = dict.fromkeys(distributions, DEFAULT) | fit.incumbent
    # Once off, these seldom repay their cost; nor does guidance that lost its own races.
    settled = {*SELDOM_WORTH_IT} & fit.incumbent.keys() | {
        "cuts",
        "priorities",
    } - fit.incumbent.keys()
    weights = np.array([0.2 if knob in settled else 1 for knob in distributions])
    for _ in range(50):
        free = rng.choice(list(distributions), FREE_KNOBS, False, weights / weights.sum()).tolist()
        study.enqueue_trial({knob: incumbent[knob] for knob in incumbent if knob not in free})
        params = study.ask(distributions).params
        changes = {knob: params[knob] for knob in free if params[knob] != incumbent[knob]}
        if changed(fit.incumbent, changes) not in tried:
            return changes
    return None


def recombined(fit: Fit) -> Choices:
    """Each knob's best option by a ridge regression on all races.

    It finds gains that are too small to win a race alone, and races them together.
    """
    options = [(knob, option) for knob, own in fit.options.items() for option in own]

    def flags(choices: Choices) -> np.ndarray:
        return np.array([choices.get(knob, DEFAULT) == option for knob, option in options], float)

    gram, moments = RIDGE * np.eye(len(options)), np.zeros(len(options))
    for race in fit.races:
        difference = flags(race.challenger) - flags(race.incumbent)
        if np.abs(difference).sum() <= 4 * FREE_KNOBS:  # effects add up only near the incumbent
            gram += len(race.pairs) * np.outer(difference, difference)
            moments += difference * sum(pair.gain for pair in race.pairs)
    effects = dict(zip(options, np.linalg.solve(gram, moments), strict=True))
    changes = {}
    for knob, own in fit.options.items():
        best = own[int(np.argmax([effects[knob, option] for option in own]))]
        if effects[knob, best] > effects[knob, fit.incumbent.get(knob, DEFAULT)] + WORTH_TRYING:
            changes[knob] = best
    return changes


def _study(fit: Fit, seed: int) -> tuple[optuna.Study, dict[str, BaseDistribution]]:
    """Knows each challenger's log speed-up over the default, through the chain of incumbents."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    distributions: dict[str, BaseDistribution] = {
        knob: CategoricalDistribution(options) for knob, options in fit.options.items()
    }
    levels: dict[frozenset, float] = {frozenset(): 0.0}
    for race in fit.races:
        level = levels.get(frozenset(race.incumbent.items()), 0.0) + race.gain
        levels[frozenset(race.challenger.items())] = level
    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=5, multivariate=False)
    study = optuna.create_study(sampler=sampler, direction="maximize")
    study.add_trials(
        optuna.trial.create_trial(
            params=dict.fromkeys(distributions, DEFAULT) | dict(choices),
            distributions=distributions,
            value=level,
        )
        for choices, level in list(levels.items())[-REMEMBERED:]
    )
    return study, distributions
