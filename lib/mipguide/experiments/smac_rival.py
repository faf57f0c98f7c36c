"""The baseline: SMAC3 on the same space of settings, for the same core-seconds, on one core."""

import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from ConfigSpace import Categorical, ConfigurationSpace, EqualsCondition
from smac import AlgorithmConfigurationFacade, Scenario
from smac.runhistory.dataclasses import TrialValue

from mipguide.fitting.state import Fit
from mipguide.fitting.timer import Timer
from mipguide.fitting.trial import Candidate, Trial
from mipguide.policy import Policy
from mipguide.policy.family import FACTORS
from mipguide.solvers.space import DEFAULT

SEED = 999
"""Apart from the fit's, which would get the solves that they share for free."""


def tune(fit: Fit, timer: Timer) -> Policy:
    """SMAC3's facade for algorithm configuration, with its adaptive capping, on all instances.

    A solve that the ledger already holds is charged as if it ran, so a rerun continues.
    """
    # SMAC3 2.4 fails on more than four features. The index tells equal sizes apart.
    each = (timer.traits(i) for i in range(fit.instances))
    features = {str(i): [i, *(own[name] for name in FACTORS)] for i, own in enumerate(each)}
    for instance in range(fit.instances):
        fit.solutions.keep(instance, timer.past_solution(instance))
    with tempfile.TemporaryDirectory() as folder:
        scenario = Scenario(
            _space(fit),
            output_directory=Path(folder),
            deterministic=True,
            n_trials=10**6,
            instances=list(features),
            instance_features=features,
            adaptive_capping=fit.goal.time_limit is None,
            seed=fit.seed,
        )
        smac = AlgorithmConfigurationFacade(scenario, None, logging_level=False)
        left, solved = fit.budget * fit.cores, 0
        while left > 0:
            started = time.monotonic()
            trial = smac.ask()
            cutoff = (trial.additional_info or {}).get("cutoff", left)
            limit = fit.goal.time_limit or max(min(cutoff, 2 * fit.limit), 0.01)
            candidate = _candidate(fit, trial.config)
            ours = Trial(candidate, int(trial.instance), SEED, limit)
            took = timer.time(ours, fit.policy(candidate, ours.instance))
            # A capped run took longer than its cap, which is where it would tie.
            cost = took.seconds if took.finished else 1.1 * took.seconds
            if fit.goal.time_limit is not None:
                cost = fit.record(took).seconds
            smac.tell(trial, TrialValue(cost, took.seconds), save=False)
            left -= max(time.monotonic() - started, took.seconds)
            solved += 1
        best = _candidate(fit, smac.intensifier.get_incumbent() or {})
    tried = len(smac.runhistory.get_configs())
    print(f"SMAC3 tried {tried} configurations in {solved} solves")
    return fit.policy(best)


def _space(fit: Fit) -> ConfigurationSpace:
    """A knob is called SOLVER.KNOB, and counts only with its solver."""
    space = ConfigurationSpace(seed=fit.seed)
    choice = Categorical("solver", list(fit.versions))
    if several := len(fit.versions) > 1:
        space.add(choice)
    for solver in fit.versions:
        for knob, options in fit.options(solver).items():
            space.add(parameter := Categorical(f"{solver}.{knob}", options, default=DEFAULT))
            if several:
                space.add(EqualsCondition(parameter, choice, solver))
    return space


def _candidate(fit: Fit, configuration: Mapping[str, str]) -> Candidate:
    values = {name: str(value) for name, value in dict(configuration).items()}
    solver = values.pop("solver", next(iter(fit.versions)))
    return Candidate(solver).changed({n.partition(".")[2]: value for n, value in values.items()})
