"""The SOS and INDICATORS sections of an MPS file."""

from mipguide.solvers.files.draft import Fault, quote
from mipguide.solvers.files.lines import Lines, number
from mipguide.solvers.files.mps_sections import MpsSections

ORDERS = {b"S1": 1, b"S2": 2}


def read_sets(sections: MpsSections, lines: Lines) -> None:
    """A member is a column and its weight. The set's name may come first, or a colon between."""
    sets, columns = sections.disjunctions.sets, sections.columns
    for index, line in enumerate(lines.number):
        words = lines.line(index)
        if words[-1] not in columns and b":" in words[-1]:
            words[-1:] = words[-1].rsplit(b":", 1)
        weighted = (
            len(words) in (2, 3) and words[-2] in columns and words[-1][:1] in b"+-.0123456789"
        )
        if words[0].upper() in ORDERS and not (weighted and len(words) == 2):
            sets.append((ORDERS[words[0].upper()], []))
        elif sets and weighted:
            sets[-1][1].append((columns[words[-2]], number(words[-1], line)))
        elif sets and len(words) <= 2 and words[-1] in columns:
            sets[-1][1].append((columns[words[-1]], len(sets[-1][1]) + 1))
        else:
            found = quote(b" ".join(words))
            raise Fault(f"expected S1, S2, or a set's column and its weight, found {found}", line)


def read_indicators(sections: MpsSections, lines: Lines) -> None:
    expected = "IF, a row, a binary column, and 0 or 1"
    lines.require(lines.count == 4, expected)
    for index, line in enumerate(lines.number):
        keyword, name, column, value = words = lines.line(index)
        row = sections.rows.get(name, -1)
        known = row >= 0 and sections.kinds[row] != ord("N") and column in sections.columns
        if not (known and keyword.upper() == b"IF" and number(value, line) in (0, 1)):
            raise Fault(f"expected {expected}, found {quote(b' '.join(words))}", line)
        if row in sections.disjunctions.switches:
            raise Fault(f"a second indicator for row {quote(name)}", line)
        sections.disjunctions.switches[row] = sections.columns[column], int(number(value, line))
