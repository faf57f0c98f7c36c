"""The sections of an MPS file that hold the model, each read a block of lines at a time."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from mipguide.problem import Floats, Ints
from mipguide.solvers.files.draft import INFINITY, LARGEST_COEFFICIENT, Draft, Fault, quote
from mipguide.solvers.files.lines import Lines, Words, look_up, numbers
from mipguide.solvers.files.mps_bounds import Bounds
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

SPACE = b"\0"
"""Stands for a space inside a name while the file is split into words."""
ROW_KINDS = {bytes([letter]): letter & ~32 for letter in b"NLGEnlge"}


class Entries(NamedTuple):
    """Pairs of a row and a value."""

    rows: Ints
    values: Floats
    lines: Ints
    """Each one's index among the lines that they came from."""


class MpsSections:
    """What the sections have said so far. Its rows include the objective and other free rows."""

    def __init__(self, maximise: bool) -> None:
        self.maximise = maximise
        self.objective: bytes | None = None
        self.rows: dict[bytes, int] = {}
        self.columns: dict[bytes, int] = {}
        self.kinds = bytearray()
        self.marked = bytearray()
        """Whether each column is between integer markers."""
        self.in_markers = False
        self.entries: list[tuple[Floats, Ints, Ints]] = []
        self.sides: dict[int, float] = {}
        self.ranges: dict[int, float] = {}
        self.bounds = Bounds(self.columns)
        self.disjunctions = StatedDisjunctions(semi=self.bounds.semi)

    def read_rows(self, lines: Lines) -> None:
        """Lazy constraints and user cuts are ordinary rows too."""
        kinds = look_up(ROW_KINDS, lines.word(0))
        if (weighted := (kinds == ord("N")) & (lines.count == 6)).any():
            raise Fault.unsupported("multiple objectives", lines.number[weighted.argmax()])
        lines.require((lines.count == 2) & (kinds >= 0), "N, L, G or E and a row's name")
        if (index := _enrol(self.rows, lines.word(1))) is not None:
            raise Fault(f"a second row named {_name(lines.line(index)[1])}", lines.number[index])
        self.kinds += kinds.astype(np.uint8).tobytes()
        if self.objective is None and (free := kinds == ord("N")).any():
            self.objective = lines.line(int(free.argmax()))[1]

    def read_columns(self, lines: Lines) -> None:
        lines, integer = self._without_markers(lines)
        if not len(lines):
            return
        expected = "a column's name, then one or two pairs of a row's name and a number"
        lines.require((lines.count == 3) | (lines.count == 5), expected)
        rows, values, owners = self._pairs(lines, np.ones(len(lines), int))
        limits = np.where(
            rows == self.rows.get(self.objective or b""), INFINITY, LARGEST_COEFFICIENT
        )
        if (large := np.abs(values) >= limits).any():
            raise Fault.too_large(values[large][0], lines.number[owners[large][0]])

        names = lines.word(0)
        starts = np.append(names[0] != next(reversed(self.columns), None), names[1:] != names[:-1])
        columns = len(self.columns) - 1 + np.cumsum(starts)
        if (index := _enrol(self.columns, names[starts])) is not None:
            cause = f"a duplicate of column {_name(names[starts][index])}, after other columns"
            raise Fault(cause, lines.number[starts][index])
        self.marked += integer[starts].tobytes()
        self.entries.append((values, rows.astype(np.int32), columns[owners].astype(np.int32)))

    def read_sides(self, lines: Lines) -> None:
        self._read_by_row(lines, self.sides, "right-hand side")

    def read_ranges(self, lines: Lines) -> None:
        self._read_by_row(lines, self.ranges, "range")

    def read_bounds(self, lines: Lines) -> None:
        self.bounds.read(lines)
        self.marked += bytes(len(self.columns) - len(self.marked))

    def draft(self) -> Draft:
        kinds = np.frombuffer(self.kinds, np.uint8)
        objective = self.rows.get(self.objective or b"", -1)
        if self.objective and (objective < 0 or kinds[objective] != ord("N")):
            raise Fault(f"OBJNAME gives {_name(self.objective)}, which is not a row of type N")
        nothing = np.empty(0), np.empty(0, np.int32), np.empty(0, np.int32)
        values, rows, columns = map(np.concatenate, zip(nothing, *self.entries, strict=True))
        self.entries.clear()
        in_objective = rows == objective
        cost = np.zeros(len(self.columns))
        np.add.at(cost, columns[in_objective], values[in_objective])

        bounded = kinds != ord("N")
        kept = bounded[rows]
        positions = np.cumsum(bounded, dtype=np.int32) - 1
        shape = int(bounded.sum()), len(self.columns)
        row_lower, row_upper = self._row_limits(kinds)
        lower, upper, integer = self.bounds.arrays(np.frombuffer(self.marked, bool))
        switches = {int(positions[row]): own for row, own in self.disjunctions.switches.items()}
        return Draft(
            cost=cost,
            entries=coo_array((values[kept], (positions[rows[kept]], columns[kept])), shape),
            row_lower=row_lower[bounded],
            row_upper=row_upper[bounded],
            lower=lower,
            upper=upper,
            integer=integer,
            names=_with_spaces(self.columns),
            row_names=_with_spaces(np.fromiter(self.rows, object)[bounded].tolist()),
            maximise=self.maximise,
            offset=-self.sides[objective] if objective in self.sides else 0.0,
            disjunctions=replace(self.disjunctions, switches=switches),
        )

    def _without_markers(self, lines: Lines) -> tuple[Lines, np.ndarray]:
        """The other lines, and whether each is between integer markers."""
        second = np.minimum(lines.first + 1, lines.first + lines.count - 1)
        markers = np.zeros(len(lines), bool)
        states = [self.in_markers]
        for index in np.flatnonzero(lines.initials[second] == ord("'")).tolist():
            words = [word.upper() for word in lines.line(index)]
            if b"'MARKER'" not in words:
                continue
            if words[-1] in (b"'SOSORG'", b"'SOSEND'"):
                raise Fault.unsupported("SOS markers, unlike an SOS section,", lines.number[index])
            if words[-1] not in (b"'INTORG'", b"'INTEND'"):
                raise Fault(f"unknown marker {quote(words[-1])}", lines.number[index])
            markers[index] = True
            states.append(words[-1] == b"'INTORG'")
        self.in_markers = states[-1]
        if len(states) == 1:
            return lines, np.full(len(lines), self.in_markers)
        return lines[~markers], np.array(states)[np.cumsum(markers)][~markers]

    def _pairs(self, lines: Lines, skipped: Ints) -> Entries:
        """The one or two pairs that follow the `skipped` words of each line."""
        owners = np.repeat(np.arange(len(lines)), (lines.count - skipped) // 2)
        at = (lines.first + skipped)[owners]
        at[1:] += 2 * (owners[1:] == owners[:-1])
        rows = look_up(self.rows, lines.words[at])
        if (unknown := rows < 0).any():
            name = _name(lines.words[at[unknown][0]])
            raise Fault(f"row {name} is not in ROWS", lines.number[owners[unknown][0]])
        return Entries(rows, numbers(lines.words[at + 1], lines.number[owners]), owners)

    def _read_by_row(self, lines: Lines, known: dict[int, float], what: str) -> None:
        """The name of the set that a line belongs to may be left out."""
        lines.require((lines.count >= 2) & (lines.count <= 5), f"a row's name and its {what}")
        rows, values, owners = self._pairs(lines, lines.count % 2)
        firsts = np.fromiter(map(known.setdefault, rows.tolist(), values.tolist()), float)
        if (second := firsts != values).any():
            name = _name(list(self.rows)[rows[second][0]])
            cause = f"a second {what} for row {name}: keep the one that is meant"
            raise Fault(cause, lines.number[owners[second][0]])

    def _row_limits(self, kinds: np.ndarray) -> tuple[Floats, Floats]:
        sides, ranges = np.zeros(len(kinds)), np.full(len(kinds), np.nan)
        sides[list(self.sides)] = list(self.sides.values())
        ranges[list(self.ranges)] = list(self.ranges.values())
        less, greater, equal = (kinds == ord(kind) for kind in "LGE")
        widths = np.where(np.abs(ranges) < INFINITY, np.abs(ranges), np.inf)
        with np.errstate(invalid="ignore"):  # an infinite side, less an infinite width
            below, above = np.fmax(sides - widths, -np.inf), np.fmin(sides + widths, np.inf)
        lower = np.where(less | (equal & (ranges < 0)), below, sides)
        return lower, np.where(greater | (equal & (ranges > 0)), above, sides)


def _enrol(known: dict[bytes, int], names: Words) -> int | None:
    """Number the names after those known. Gives the index of the first that is not new."""
    fresh = np.arange(len(known), len(known) + len(names))
    given = np.fromiter(map(known.setdefault, names.tolist(), fresh.tolist()), np.int64)
    return int((given != fresh).argmax()) if (given != fresh).any() else None


def _with_spaces(names: Collection[bytes]) -> Collection[bytes]:
    joined = b"\n".join(names)
    return joined.replace(SPACE, b" ").split(b"\n") if SPACE in joined else names


def _name(word: bytes) -> str:
    return quote(word.replace(SPACE, b" "))
