"""From layers of values to a config whose names all resolve."""

from collections.abc import Mapping
from typing import Any

from mipguide.errors import InputError, unknown
from mipguide.experiments.config.experiment import Config
from mipguide.experiments.methods.base import Learned
from mipguide.experiments.methods.policy import Fitted
from mipguide.experiments.table_kinds import TABLES
from mipguide.fitting.budget import check_room
from mipguide.runtime.isolation import physical_cores
from mipguide.solvers import registry


def load(defaults: Mapping[str, Any], *overrides: Mapping[str, Any]) -> Config:
    """Later layers win key by key, except that one which lists `families` keeps only those."""
    values = dict(defaults)
    for layer in overrides:
        values = _merge(values, layer)
        if isinstance(families := layer.get("families"), Mapping):
            values["families"] = {
                # Files inherit nothing from the generated family of the same name.
                name: own
                if isinstance(own, Mapping) and {"path", "miplib"} & set(own)
                else values["families"][name]
                for name, own in families.items()
            }
    config = Config.parse(values)
    _check_references(config)
    return config


def _merge(base: Mapping[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        if isinstance(base.get(key), Mapping) and isinstance(value, Mapping | None):
            value = _merge(base[key], value or {})  # YAML reads a bare `key:` as null
        merged[key] = value
    return merged


def _check_references(config: Config) -> None:
    for name, family in config.families.items():
        sources = family.path, family.miplib, family.generator or family.small or family.large
        if sum(map(bool, sources)) > 1:
            raise InputError(f"families.{name}: give one of path, miplib or a generator's keys")
        if family.generated:
            config.generator(name)
            config.generator(name, large=True)
        if (goal := config.goal(name)).time_limit is not None:
            at_once = max((config.policy.cores or physical_cores()) // goal.threads, 1)
            try:
                check_room(config.policy.budget, goal.time_limit, at_once)
            except InputError as error:
                raise InputError(f"families.{name}.goal: {error}, as policy.budget") from None
        listed = [instance for split in (family.miplib or {}).values() for instance in split]
        for instance in {instance for instance in listed if listed.count(instance) > 1}:
            raise InputError(f"families.{name}.miplib: '{instance}' is listed twice")
    for name, values in config.variants.items():
        if "like" not in values or name in config.methods:
            raise InputError(f"variants.{name}: needs a name of its own, and `like: METHOD`")
    for name in config.tables.keys() - TABLES:
        raise InputError(f"tables: {unknown('table', name, list(TABLES))}")
    config.lineage([*config.methods, *config.variants, *config.verdicts])
    # The first fault is the one to show, and priorities are what most solvers lack.
    for table in (name for name in TABLES if name in config.tables):
        _check_abilities(config, table)


def _check_abilities(config: Config, table: str) -> None:
    """A table that covers no family never meets its solver, so only its names are checked."""
    names = [*config.table_methods(table), *config.table_methods(table, "large")]
    if not config.covered(table):
        for name in names:
            config.method_values(name)
        return
    for name, method in config.lineage(names, table).items():
        solvers = [config.solver_of(table)]
        if isinstance(method, Learned):
            solvers.append(config.solver_of(method.section))
        if isinstance(method, Fitted):
            solvers = [config.fit_solver]
        for solver in solvers:
            for entry in map(registry.entry, registry.meant_by(solver)):
                if method.needs and not entry.can(method.needs):
                    action = registry.ACTIONS[method.needs]
                    raise InputError(
                        f"tables.{table}: {entry.title} cannot {action}, which the "
                        f"method '{name}' needs. Use {' or '.join(registry.names(method.needs))}, "
                        f"or leave the table out with `families: []`. The keys cuts.solver and "
                        "policy.solver choose a solver for those tables alone"
                    )
