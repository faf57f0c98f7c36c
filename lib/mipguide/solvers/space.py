"""The search settings that guidance may change. None is a tolerance, a gap or a limit.

Stored policies hold the parameters themselves, so a parameter must never leave its space.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from mipguide.guidance import Value

ChosenOptions = dict[str, str]
"""An option for each knob that is not left at `DEFAULT`."""
DEFAULT = "default"


@dataclass(frozen=True)
class Space:
    """A solver's knobs, and the presets that a search starts from."""

    knobs: dict[str, dict[str, dict[str, Value]]]
    """By knob and option, the solver's own parameters."""
    presets: dict[str, ChosenOptions]
    stronger: frozenset[str] = frozenset()
    """The names of options that spend more on what their knob governs. The others spend less."""
    for_dives: str = ""
    """The preset that finds good solutions of a small problem soonest."""
    local_search: dict[str, Value] = field(default_factory=dict)
    """What runs its local search alone. These stop the solve, so they are no policy's settings."""
    no_root_cuts: ChosenOptions = field(default_factory=dict)
    no_tree_cuts: ChosenOptions = field(default_factory=dict)
    """With the ability `separation`: what turns the solver's own cuts off, first at the root."""

    @cached_property
    def options(self) -> dict[str, list[str]]:
        return {knob: [DEFAULT, *options] for knob, options in self.knobs.items()}

    @cached_property
    def parameters(self) -> set[str]:
        return {name for knob in self.knobs.values() for option in knob.values() for name in option}

    @cached_property
    def dive_settings(self) -> dict[str, Value]:
        return self.settings(self.presets.get(self.for_dives, {}))

    def settings(self, choices: Mapping[str, str]) -> dict[str, Value]:
        chosen = [options.get(choices.get(knob, ""), {}) for knob, options in self.knobs.items()]
        return {name: value for option in chosen for name, value in option.items()}

    def choices(self, settings: Mapping[str, Value]) -> ChosenOptions:
        """The inverse of `settings`: each knob's fullest option that they hold."""
        return {
            knob: name
            for knob, options in self.knobs.items()
            for name, option in sorted(options.items(), key=lambda pair: len(pair[1]))
            if option.items() <= settings.items()
        }


def each(pattern: str, names: str, value: Value) -> dict[str, Value]:
    return {pattern.format(name): value for name in names.split()}


def values(name: str, **options: Value) -> dict[str, dict[str, Value]]:
    return {option: {name: value} for option, value in options.items()}
