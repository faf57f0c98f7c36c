"""The BOUNDS section of an MPS file."""

import numpy as np

from mipguide.problem import Bools, Floats, Ints
from mipguide.solvers.files.draft import Fault, quote
from mipguide.solvers.files.lines import Lines, Words, look_up, numbers

KEPT, VALUE = np.nan, 2.0
"""In `EFFECTS`: the bound stays as it is, or it becomes the number on the line."""
EFFECTS = {
    b"UP": (KEPT, VALUE, False),
    b"LO": (VALUE, KEPT, False),
    b"FX": (VALUE, VALUE, False),
    b"FR": (-np.inf, np.inf, False),
    b"MI": (-np.inf, KEPT, False),
    b"PL": (KEPT, np.inf, False),
    b"BV": (0.0, 1.0, True),
    b"UI": (KEPT, VALUE, True),
    b"LI": (VALUE, KEPT, True),
    b"SC": (KEPT, VALUE, False),
    b"SI": (KEPT, VALUE, True),
}
"""Of each type: on the lower bound, on the upper bound, and whether the column becomes integer."""
TYPES = {spelling: i for i, name in enumerate(EFFECTS) for spelling in (name, name.lower())}
SEMI = TYPES[b"SC"], TYPES[b"SI"]
"""Their column may also be 0. With no value, it has no upper bound."""


class Bounds:
    """The lines read so far. Of those that set one bound, the last holds."""

    def __init__(self, columns: dict[bytes, int]) -> None:
        self.columns = columns
        self.sets: dict[bytes, int] = {}
        self.semi: list[int] = []
        self.blocks: list[tuple[Ints, Floats, Ints, Ints]] = []
        """For each line: its column, its effects, its set and its number."""

    def read(self, lines: Lines) -> None:
        """A column that only this section names is added, as PuLP's unused variables need."""
        types = look_up(TYPES, lines.word(0))
        lines.require(types >= 0, "a type of bound such as UP, LO or BV")
        effects = np.array(list(EFFECTS.values()))[types]
        semi = np.isin(types, SEMI)
        valued = (effects == VALUE).any(axis=1) & ~semi
        lines.require((lines.count >= 2 + valued) & (lines.count <= 4), "a column and its bound")

        # The set's name may be left out, and a type that needs no value may have one.
        position = np.where(lines.count - valued >= 3, 2, 1)
        unsure = np.flatnonzero((lines.count == 3) & ~valued)
        unsure = unsure[look_up(self.columns, lines.words[lines.first[unsure] + 2]) < 0]
        position[unsure[look_up(self.columns, lines.words[lines.first[unsure] + 1]) >= 0]] = 1

        values = np.full(len(lines), np.inf)
        given = lines.count > position + 1
        values[given] = numbers(lines[given].word(position[given] + 1), lines.number[given])
        lines.require(
            ~semi | (values != 0), "an upper bound other than 0, which some take for none"
        )
        effects = np.where(effects == VALUE, values[:, None], effects)
        sets = np.where(position == 2, _numbered(self.sets, lines.word(1)), -1)
        columns = _numbered(self.columns, lines.word(position))
        self.semi += columns[semi].tolist()
        self.blocks.append((columns, effects, sets, lines.number))

    def arrays(self, marked: Bools) -> tuple[Floats, Floats, Bools]:
        """Each column's lower bound, upper bound and integrality.

        As in CPLEX and Gurobi, a column between integer markers is binary if it has no bound at
        all, and a negative upper bound takes away the lower bound of 0 unless that is stated.
        """
        lower, upper = np.full((2, len(marked)), KEPT)
        integer = marked.copy()
        if self.blocks:
            columns, effects, sets, lines = map(np.concatenate, zip(*self.blocks, strict=True))
            for bound, values in zip((lower, upper), effects.T, strict=False):
                order = np.flatnonzero(~np.isnan(values))
                order = order[np.argsort(columns[order], kind="stable")]
                same = np.diff(columns[order]) == 0
                rivals = (
                    same & (np.diff(sets[order]) != 0) & (values[order[1:]] != values[order[:-1]])
                )
                if rivals.any():
                    rival = order[1:][rivals].min()
                    name = quote(list(self.columns)[columns[rival]])
                    cause = f"a second set of bounds for column {name}: keep the one that is meant"
                    raise Fault(cause, lines[rival])
                last = np.concatenate([order[:-1][~same], order[-1:]])
                bound[columns[last]] = values[last]
            integer[columns[effects[:, 2] == 1]] = True
        upper[marked & np.isnan(lower) & np.isnan(upper)] = 1
        upper[np.isnan(upper)] = np.inf
        return np.where(np.isnan(lower), np.where(upper < 0, -np.inf, 0), lower), upper, integer


def _numbered(known: dict[bytes, int], names: Words) -> Ints:
    """Each name's number. New names are given the next ones."""
    found = look_up(known, names)
    found[found < 0] = [known.setdefault(name, len(known)) for name in names[found < 0]]
    return found
