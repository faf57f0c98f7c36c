"""What a solver's `export` module provides, as its `FILE`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mipguide.goal import Goal
from mipguide.guidance import Value


@dataclass(frozen=True)
class ParameterFile:
    """A solver's own file of parameters."""

    extension: str
    separator: str
    """Between a name and its value."""
    of_goal: Callable[[Goal], dict[str, Value]]
    """The parameters for a goal's gap and threads."""
    time_limit: str
    """The name of that parameter."""
    priorities_note: str = ""
    """How to pass on priorities, if the solver cannot read them from a file."""

    def text(self, parameters: Mapping[str, Value]) -> str:
        return "".join(
            f"{name}{self.separator}{str(value).upper() if isinstance(value, bool) else value}\n"
            for name, value in parameters.items()
        )
