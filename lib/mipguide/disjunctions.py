"""The parts of a model that are not linear rows: SOS sets, indicators and semi-continuity."""

from typing import Literal, NamedTuple

Feature = Literal["sos", "indicators", "semi", "wide_semi"]
WIDEST_SEMI = 1e5
"""Some solvers silently lower a larger bound to this."""
TITLES: dict[Feature, str] = {
    "sos": "SOS constraints",
    "indicators": "indicator constraints",
    "semi": "semi-continuous variables",
    "wide_semi": f"semi-continuous variables that may be negative or above {WIDEST_SEMI:,.0f}",
}


class Sos(NamedTuple):
    """At most `order` of the columns are not 0, and those are adjacent."""

    order: int
    columns: tuple[int, ...]


class Indicator(NamedTuple):
    """A row that holds when the binary column `switch` has this `value`."""

    switch: int
    value: int
    columns: tuple[int, ...]
    coefficients: tuple[float, ...]
    lower: float
    upper: float
    name: str = ""


class Semi(NamedTuple):
    """A column that is 0 or within these bounds. The problem's own bounds take in both."""

    column: int
    lower: float
    upper: float


class Disjunctions(NamedTuple):
    """False if there are none."""

    sets: tuple[Sos, ...] = ()
    indicators: tuple[Indicator, ...] = ()
    semi: tuple[Semi, ...] = ()

    def __bool__(self) -> bool:
        return any(self)

    @property
    def features(self) -> list[Feature]:
        """What a solver must be able to take."""
        wide = any(own.lower < 0 or own.upper > WIDEST_SEMI for own in self.semi)
        return [feature for feature, used in zip(TITLES, (*self, wide), strict=True) if used]
