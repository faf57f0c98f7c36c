"""The baseline: SMAC3 on the same space of settings, for the same core-seconds, on one core."""

import tempfile
import time
from pathlib import Path

from ConfigSpace import Categorical, ConfigurationSpace
from smac import AlgorithmConfigurationFacade, Scenario
from smac.runhistory.dataclasses import TrialValue

from mipguide.fitting.arena import Bench
from mipguide.fitting.state import Slot
from mipguide.policy import Policy
from mipguide.policy.family import FACTORS, traits
from mipguide.solvers.space import DEFAULT

SEED = 999
"""Apart from the fit's, which would get the solves that they share for free."""


def tune(bench: Bench) -> Policy:
    """SMAC3's facade for algorithm configuration, with its adaptive capping, on all instances.

    A solve that the ledger already holds is charged as if it ran, so a rerun continues.
    """
    fit = bench.fit
    space = ConfigurationSpace(seed=fit.seed)
    space.add([Categorical(knob, own, default=DEFAULT) for knob, own in fit.space.options.items()])
    # SMAC3 2.4 fails on more than four features. The index tells equal sizes apart.
    each = (traits(bench.problem(i)) for i in range(fit.instances))
    features = {str(i): [i, *(own[name] for name in FACTORS)] for i, own in enumerate(each)}
    with tempfile.TemporaryDirectory() as folder:
        scenario = Scenario(
            space,
            output_directory=Path(folder),
            deterministic=True,
            n_trials=10**6,
            instances=list(features),
            instance_features=features,
            adaptive_capping=True,
            seed=fit.seed,
        )
        smac = AlgorithmConfigurationFacade(scenario, None, logging_level=False)
        left, solved = fit.budget * fit.cores, 0
        while left > 0:
            started = time.monotonic()
            trial = smac.ask()
            cutoff = (trial.additional_info or {}).get("cutoff", left)
            limit = max(min(cutoff, 2 * fit.hardest), 0.01)
            slot = Slot(int(trial.instance), SEED)
            took = bench.time(bench.ledger(slot.instance), dict(trial.config), slot, limit)
            # A capped run took longer than its cap, which is where it would tie.
            cost = took.seconds if took.finished else 1.1 * took.seconds
            smac.tell(trial, TrialValue(cost, took.seconds), save=False)
            left -= max(time.monotonic() - started, took.seconds)
            solved += 1
        choices = dict(smac.intensifier.get_incumbent() or {})
    tried = len(smac.runhistory.get_configs())
    print(f"SMAC3 tried {tried} configurations in {solved} solves")
    return fit.policy(choices)
