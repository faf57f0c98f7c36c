"""The baseline: SMAC3 with a fit's solvers, settings, starting points and core-seconds."""

import math
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ConfigSpace import Categorical, Configuration, ConfigurationSpace, EqualsCondition
from smac import AlgorithmConfigurationFacade, Scenario
from smac.runhistory import StatusType, TrialValue

from mipguide.fitting.state import Fit
from mipguide.fitting.timer import Timer
from mipguide.fitting.trial import Candidate, Trial
from mipguide.policy.family import FACTORS
from mipguide.solvers.space import DEFAULT

SEED = 999
"""Apart from the fit's, which would get the solves that they share for free."""
PENALTY = 2
"""A solve that was stopped counts as this many times its cap."""
SHORTEST = 0.01
"""Seconds, for caps and costs."""


def tune(fit: Fit, timer: Timer) -> Candidate:
    """SMAC3's facade for algorithm configuration, on one core and all instances.

    It minimises the mean log cost, since it is judged by a geometric mean. A solve that the ledger
    already holds is charged as if it ran, so a rerun continues.
    """
    for instance in range(fit.instances):
        fit.solutions.keep(instance, timer.past_solution(instance))
    seconds: dict[Candidate, dict[int, float]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        smac = _facade(fit, timer, Path(folder))
        left, best = fit.budget * fit.cores, _candidate(fit, {})
        while left > 0:
            started = time.monotonic()
            asked = smac.ask()
            candidate, instance = _candidate(fit, asked.config), int(asked.instance)
            cap = min(_cap(seconds[candidate], seconds[best], instance), 2 * fit.limit)
            trial = Trial(candidate, instance, SEED, fit.goal.time_limit or max(cap, SHORTEST))
            result = timer.time(trial, fit.policy(candidate, instance))
            cost = result.seconds if result.finished else PENALTY * trial.cap
            if fit.goal.time_limit is not None:
                cost = fit.record(result).seconds
            status = StatusType.SUCCESS if result.finished else StatusType.TIMEOUT
            seconds[candidate][instance] = cost = max(cost, SHORTEST)
            value = TrialValue(math.log(cost), result.seconds, status=status)
            smac.tell(asked, value, save=False)
            best = _candidate(fit, smac.intensifier.get_incumbent() or {})
            left -= max(time.monotonic() - started, result.seconds)
    tried, solves = len(smac.runhistory.get_configs()), smac.runhistory.finished
    print(f"SMAC3 tried {tried} configurations in {solves} solves")
    return best


def _cap(own: Mapping[int, float], incumbents: Mapping[int, float], instance: int) -> float:
    """Adaptive capping for a geometric mean: the time past which the challenger falls behind.

    SMAC3's own adds up costs as seconds, so it cannot serve with their logarithms.
    """
    lead = sum(math.log(incumbents[i] / own[i]) for i in own.keys() & incumbents.keys())
    return incumbents.get(instance, math.inf) * math.exp(min(max(lead, 0), 10))


def _facade(fit: Fit, timer: Timer, folder: Path) -> AlgorithmConfigurationFacade:
    # SMAC3 2.4 fails on more than four features. The index tells equal sizes apart.
    each = (timer.traits(i) for i in range(fit.instances))
    features = {str(i): [i, *(own[name] for name in FACTORS)] for i, own in enumerate(each)}
    scenario = Scenario(
        space := _space(fit),
        output_directory=folder,
        deterministic=True,
        n_trials=10**6,
        instances=list(features),
        instance_features=features,
        seed=fit.seed,
    )
    first = [*map(Candidate, fit.versions), *fit.starting_points()]
    design = AlgorithmConfigurationFacade.get_initial_design(
        scenario, additional_configs=[_configuration(fit, space, point) for point in first]
    )
    return AlgorithmConfigurationFacade(scenario, None, initial_design=design, logging_level=False)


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


def _configuration(fit: Fit, space: ConfigurationSpace, candidate: Candidate) -> Configuration:
    solver, choices = candidate.solver, candidate.choices
    values = {f"{solver}.{knob}": choices.get(knob, DEFAULT) for knob in fit.options(solver)}
    return Configuration(space, values | ({"solver": solver} if "solver" in space else {}))
