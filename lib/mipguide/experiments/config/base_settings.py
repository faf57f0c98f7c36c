"""The settings that a family's backdoor experiments run on, in place of the solver's defaults."""

from mipguide.errors import InputError
from mipguide.experiments.config.experiment import Config
from mipguide.guidance import Value
from mipguide.policy import Policy
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry


def base_settings(config: Config, family: str) -> dict[str, Value]:
    if (path := config.families[family].base_settings) is None:
        return {}
    try:
        policy = Policy.load(path)
        if policy.solver != config.solver:
            title = registry.entry(policy.solver).title
            raise InputError(f"{path}: is for {title}, so it needs `solver: {policy.solver}`")
    except InputError as error:
        raise InputError(f"families.{family}.base_settings: {error}") from None
    part = policy.parts.get(Settings.name())
    return dict(part.stored()) if part else {}
