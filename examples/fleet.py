"""A made-up power system for the examples: eight units, and a demand that differs each day."""

import math
import random
from typing import NamedTuple


class Unit(NamedTuple):
    least: float
    most: float
    """Output in MW while it is on."""
    fuel_cost: float
    running_cost: float
    start_cost: float
    hours_on: int
    """The shortest run."""


UNITS = {
    "lignite": Unit(180, 400, 17, 1100, 5200, 8),
    "coal 1": Unit(110, 300, 21, 850, 3100, 6),
    "coal 2": Unit(90, 240, 23, 700, 2400, 5),
    "combined 1": Unit(70, 200, 29, 520, 1100, 3),
    "combined 2": Unit(60, 160, 31, 450, 900, 3),
    "turbine 1": Unit(20, 90, 46, 300, 250, 1),
    "turbine 2": Unit(20, 70, 49, 260, 200, 1),
    "diesel": Unit(5, 40, 70, 120, 40, 1),
}
HOURS = range(24)
RESERVE = 1.1
"""The units that are on must be able to give this many times the demand."""


def demand(day: int) -> list[float]:
    """In MW, for each hour."""
    weather = random.Random(day)
    swing = weather.uniform(200, 330)
    return [
        900 - swing * math.cos((hour - 4) * math.pi / 12) + weather.uniform(-50, 50)
        for hour in HOURS
    ]
