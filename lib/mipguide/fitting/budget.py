"""What a fit may spend."""

import math
import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from mipguide.errors import InputError
from mipguide.fitting import schedule
from mipguide.runtime.validated import Validated

FEWEST, MOST = 12, 100
"""Instances. A larger folder is sampled, since a fit could not solve it all anyway."""
UNITS = {"h": 3600, "m": 60, "s": 1}
TERM = r"(\d+(?:\.\d+)?)\s*(h|m|s)(?:ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?\s*"


def seconds(duration: object) -> object:
    """Text needs its units: a bare 30 could be seconds or minutes."""
    if not isinstance(duration, str):
        return duration
    text = duration.strip().lower()
    if not re.fullmatch(f"(?:{TERM})+", text):
        raise ValueError(f"'{duration}' is not a time such as 90s, 30m or 1h30m")
    return sum(float(number) * UNITS[unit] for number, unit in re.findall(TERM, text))


def spoken(seconds: float) -> str:
    """In the form that a budget is given."""
    return f"{seconds:.0f}s" if seconds < 120 else f"{seconds / 60:.0f}m"


def check_count(instances: int, source: object) -> None:
    if instances < FEWEST:
        raise InputError(
            f"{source}: {instances} distinct instances are too few to fit on and to check the fit. "
            f"Add {FEWEST - instances} at the least; 20 or more give a surer verdict"
        )


def check_room(budget: float, time_limit: float, at_once: int) -> None:
    """Under a time limit, each solve may take all of it."""
    if not 0 < time_limit < math.inf:
        raise InputError(f"the time limit {time_limit:g} is not a positive number of seconds")
    needed = time_limit * max(schedule.FEWEST_LIMITED_SOLVES / at_once, schedule.FEWEST_LIMITS)
    if budget < needed:
        raise InputError(
            f"solves of {time_limit:g} s, {at_once} at a time, need a budget of "
            f"{spoken(1.1 * needed + 1)} or more"
        )


class Budget(Validated):
    """A fit's time and cores."""

    budget: Annotated[float, Field(ge=10, le=30 * 86400), BeforeValidator(seconds, float | str)]
    """Wall seconds."""
    cores: int | None = Field(None, ge=1)
