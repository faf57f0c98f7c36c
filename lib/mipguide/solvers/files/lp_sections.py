"""The sections of an LP file that hold the model, each read a statement at a time."""

import re
from array import array
from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array

from mipguide.solvers.files.draft import INFINITY, LARGEST_COEFFICIENT, Draft, Fault, quote
from mipguide.solvers.files.lp_grammar import HEADER, grammar
from mipguide.solvers.files.stated_disjunctions import StatedDisjunctions

BLANKS = re.compile(rb"\s*")
LINE = re.compile(rb"[^\n]*")
DECIMAL_COMMA = re.compile(rb"(?<![^-+<>=:\s])[\d.]*+,\d[\d.,]*+")
FEATURES = {
    "indicators other than `b = 1 -> row`": re.compile(rb"->|<-(?![\d. ]*\d)"),
    "SOS constraints outside an SOS section": re.compile(rb"(?i)S[12][ \t]*::"),
    "quadratic terms": re.compile(rb"(?<![^-+:\s])\[|\^|[^\d\s.][ \t]*+\*[ \t]*+[^\d\s.]"),
}
"""What a statement that is not linear may be instead."""
TYPOGRAPHY = re.compile(
    b"^(?:%b)|%b" % ("\u00a0|\u2013|\u2014|\u200b".encode(), "\u2212|\u2264|\u2265".encode())
)
"""Word processors' blanks and signs, which would pass for part of a name."""


class LpSections:
    """What the sections of `text` have said so far. Variables are in order of first mention."""

    def __init__(self, text: bytes, spaced: bool) -> None:
        self.text, self.spaced, self.grammar = text, spaced, grammar(spaced)
        self.maximise, self.offset = False, 0.0
        self.columns: dict[bytes, int] = {}
        self.cost = array("d"), array("i")
        self.entries = array("d"), array("i")
        self.row_ends = [0]
        self.row_names: list[bytes] = []
        self.row_limits: list[tuple[float, float]] = []
        self.lower: dict[int, float] = {}
        self.upper: dict[int, float] = {}
        self.generals: list[int] = []
        self.binaries: list[int] = []
        self.disjunctions = StatedDisjunctions()

    def line(self, position: int) -> int:
        return self.text.count(b"\n", 0, position)

    def read_objective(self, start: int, end: int) -> None:
        objective = self.grammar.objective.match(self.text, start, end)
        assert objective is not None  # it may be empty
        if objective.end() < end:
            raise self._fault("+ or - and a term, or Subject To", objective.end(), end)
        self.offset = self._add_terms(*objective.span(2), *self.cost, INFINITY)

    def read_rows(self, start: int, end: int) -> None:
        """Lazy constraints and user cuts are ordinary rows too."""
        for switch, row in self._rows(start, end):
            label, left, left_sense, _, sense, right = row.groups()
            if switch:
                label, name, value = switch.groups()
                column = self._column(name, switch.start())
                self.disjunctions.switches[len(self.row_names)] = column, int(value)
            if label and label.lower() == b"bounds" and not row[0].split(b"\n")[0][7:].strip():
                cause = f"{quote(label + b':')} may be a header or a row's name: drop the colon"
                raise Fault(f"{cause}, or rename the row", self.line(row.start()))
            constant = self._add_terms(*row.span(4), *self.entries, LARGEST_COEFFICIENT)
            if constant and self.spaced:
                raise Fault("a variable's name is a number", self.line(row.start()))
            lower, upper = self._limits(left, left_sense, sense, right, row.start())
            lower, upper = -np.inf if lower is None else lower, np.inf if upper is None else upper
            self.row_limits.append((lower - constant, upper - constant))
            self.row_names.append(label or b"r%d" % len(self.row_names))
            self.row_ends.append(len(self.entries[0]))

    def read_bounds(self, start: int, end: int) -> None:
        for bound in self._statements(self.grammar.bound, "a bound", start, end):
            left, left_sense, name, free, sense, right = bound.groups()
            if not (left or free or right) or (left and free):
                raise self._fault("a bound", bound.start(), end)
            column = self._column(name, bound.start())
            lower, upper = self._limits(left, left_sense, sense, right, bound.start())
            # CBC writes "x <= 2" and then "x free" for a variable with only an upper bound.
            if lower is not None or free:
                self.lower[column] = -np.inf if lower is None else lower
            if upper is not None:
                self.upper[column] = upper

    def read_generals(self, start: int, end: int) -> None:
        self.generals += self._listed(start, end)

    def read_binaries(self, start: int, end: int) -> None:
        self.binaries += self._listed(start, end)

    def read_semi(self, start: int, end: int) -> None:
        self.disjunctions.semi += self._listed(start, end)

    def read_sets(self, start: int, end: int) -> None:
        sets, expected = (
            self.disjunctions.sets,
            "S1:: or S2::, and then names with weights as in x:1",
        )
        for member in self._statements(self.grammar.member, expected, start, end):
            order, name, weight = member.groups()
            if order:
                sets.append((int(order), []))
            elif sets:
                column = self._column(name, member.start())
                sets[-1][1].append((column, float(b"".join(weight.split()))))
            else:
                raise Fault(f"expected {expected}", self.line(member.start()))

    def draft(self) -> Draft:
        count = len(self.columns)
        cost, lower, upper = np.zeros(count), np.zeros(count), np.full(count, np.inf)
        np.add.at(cost, np.asarray(self.cost[1]), np.asarray(self.cost[0]))
        lower[list(self.lower)] = list(self.lower.values())
        upper[list(self.upper)] = list(self.upper.values())
        lower[self.binaries] = np.maximum(lower[self.binaries], 0)
        upper[self.binaries] = np.minimum(upper[self.binaries], 1)
        integer = np.zeros(count, bool)
        integer[self.generals + self.binaries] = True
        values, columns = map(np.asarray, self.entries)
        rows = np.repeat(np.arange(len(self.row_names), dtype=np.int32), np.diff(self.row_ends))
        row_lower, row_upper = np.array(self.row_limits, float).reshape(-1, 2).T
        return Draft(
            cost=cost,
            entries=coo_array((values, (rows, columns)), (len(self.row_names), count)),
            row_lower=row_lower,
            row_upper=row_upper,
            lower=lower,
            upper=upper,
            integer=integer,
            names=self.columns,
            row_names=self.row_names,
            maximise=self.maximise,
            offset=self.offset,
            disjunctions=self.disjunctions,
        )

    def _statements(
        self, pattern: re.Pattern[bytes], expected: str, start: int, end: int
    ) -> Iterator[re.Match[bytes]]:
        position = _end(BLANKS, self.text, start, end)
        while position < end:
            if not (statement := pattern.match(self.text, position, end)):
                raise self._fault(expected, position, end)
            yield statement
            position = statement.end()

    def _rows(
        self, start: int, end: int
    ) -> Iterator[tuple[re.Match[bytes] | None, re.Match[bytes]]]:
        """Each with its switch, if it is an indicator's."""
        text, patterns = self.text, self.grammar
        position, has_switches = _end(BLANKS, text, start, end), text.find(b"->", start, end) >= 0
        while position < end:
            switch = patterns.switch.match(text, position, end) if has_switches else None
            position = switch.end() if switch else position
            if not (row := patterns.row.match(text, position, end)):
                position = _end(patterns.objective, text, position, end)
                raise self._fault("+ or - and a term, or <=, >= or = and a number", position, end)
            yield switch, row
            position = row.end()

    def _add_terms(self, start: int, end: int, values: array, columns: array, most: float) -> float:
        """Append the terms that have a variable, and give the sum of the others."""
        constant, known = 0.0, self.columns
        for signs, number, name in self.grammar.term.findall(self.text, start, end):
            value = float(number) if number else 1.0
            if value >= most:
                raise Fault.too_large(value, self.line(self.text.find(number, start)))
            if signs.count(b"-") % 2:
                value = -value
            if name:
                values.append(value)
                columns.append(known[name] if name in known else self._column(name, start))
            else:
                constant += value
        return constant

    def _column(self, name: bytes, position: int) -> int:
        if not name.isascii() and (mark := TYPOGRAPHY.search(name)):
            cause = f"the character {mark[0].decode()!a} is not a plain blank or sign"
            raise Fault(cause, self.line(self.text.find(name, position)))
        return self.columns.setdefault(name, len(self.columns))

    def _limits(
        self, left: bytes | None, left_sense: bytes, sense: bytes, right: bytes | None, at: int
    ) -> tuple[float | None, float | None]:
        """The lower and upper limit in "left <= ... <= right", with any senses."""
        lower = upper = None
        for side, relation, less in ((left, left_sense, b">"), (right, sense, b"<")):
            if side is None:
                continue
            value, equal = float(b"".join(side.split())), not relation.strip(b"=")
            sets_upper, sets_lower = equal or less in relation, less not in relation
            if (sets_upper and upper is not None) or (sets_lower and lower is not None):
                raise Fault("a range needs <= twice or >= twice", self.line(at))
            lower, upper = value if sets_lower else lower, value if sets_upper else upper
        return lower, upper

    def _listed(self, start: int, end: int) -> list[int]:
        """A variable may be new here, unless it looks like a misplaced or unknown header."""
        columns: list[int] = []
        indented = False
        for word in self.grammar.name.finditer(self.text, start, end):
            name, at = word[0], word.start()
            at_margin = self.text[at - 1] == ord("\n")
            if name not in self.columns and (
                word[1] or (indented and at_margin) or HEADER.match(b"\n%b " % name)
            ):
                raise Fault(f"expected a variable's name, found {quote(name)}", self.line(at))
            indented = indented or not (columns or at_margin)
            columns.append(self._column(name, at))
        return columns

    def _fault(self, expected: str, position: int, end: int) -> Fault:
        """Why the text stops making sense at `position`."""
        if position == end:
            return Fault(f"expected {expected}, found the section's end", self.line(end))
        number = self.line(position)
        start = max(self.text.rfind(b"\n", 0, position), position - 80)
        # The next line too, since some writers give each term its own.
        near = b"\n".join(self.text[start + 1 : min(end, position + 200)].split(b"\n")[:2])
        for feature, pattern in FEATURES.items():
            if pattern.search(near):
                return Fault.unsupported(feature, number)
        if comma := DECIMAL_COMMA.search(near.partition(b"\n")[0]):
            return Fault.not_a_number(comma[0], number)
        found = self.text[position : _end(LINE, self.text, position, end)]
        two_names = self.grammar.name.match(found + b" ")
        hint = ". A name cannot hold a space" if two_names and not two_names[1] else ""
        return Fault(f"expected {expected}, found {quote(found)}{hint}", number)


def _end(pattern: re.Pattern[bytes], text: bytes, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start
