"""The words and statements of an LP file, as patterns.

Repeats are possessive, so that matching takes linear time on any text.
"""

import re
from functools import cache
from typing import NamedTuple

KEYWORDS = {
    "multiple objectives": rb"(?:max|min)\w*[ \t]+multi-objectives?",
    "maximise": rb"max(?:imi[sz]e|imum)?",
    "minimise": rb"min(?:imi[sz]e|imum)?",
    "rows": rb"(?:subject[ \t]+to|such[ \t]+that|s\.t\.)(?:[ \t]*:)?|s\.t|st\.?",
    "more_rows": rb"lazy[ \t]+constraints(?:[ \t]+-?\d(?=[ \t]*\n))?|user[ \t]+cuts",
    "bounds": rb"bounds?",
    "general constraints": rb"gen(?:eral)?[ \t]+constr(?:aints?|s)?|gencons|g\.c\.",
    "generals": rb"gen(?:erals?)?|int(?:egers?)?",
    "binaries": rb"bin(?:ary|aries)?",
    "semi": rb"semi-continuous|semis?",
    "sets": rb"sos[12]?",
    "piecewise-linear objectives": rb"pwlobj",
    "piecewise-linear constraints": rb"pwl",
    "multiple scenarios": rb"scenario(?=[ \t]+\S+[ \t]*\n)",
    "end": rb"end",
}
"""The headers of each section. One that cannot be carried goes by the name of what it holds."""
HEADER = re.compile(
    rb"(?i)\n[ \t]*+(?:%b)(?=\s)" % b"|".join(b"(%b)" % words for words in KEYWORDS.values())
)
NUMBER = rb"(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
VALUE = rb"(?:[-+]\s*+)?+(?:%b|(?i:inf(?:inity)?+))" % NUMBER
SENSE = rb"(?:[<>]=?+|=[<>=]?+)"
NAME = (
    rb"(?![\d,;\[\]/]|\.[\d\s])"
    rb"(?:[^-+<>=:*^\[(\s]++|\[[^\[\]\n]*+\]|\([^()\s]*+\)|\()++"
)
"""An index in brackets may hold anything, as in x[New-York,-1]."""
SPACED_NAME = rb"(?!%b\s|[-+<>=]|[\[\]*^/]\s)[^\s:]++" % NUMBER
"""Gurobi puts blanks around every word, and so its names may be a-b or 2nd."""
SPACED_SIGNATURE = b"LP format - for model browsing"


class Grammar(NamedTuple):
    """The patterns of one dialect of the LP format."""

    term: re.Pattern[bytes]
    """Signs, a number and a name. Either of the last two may be empty."""
    objective: re.Pattern[bytes]
    """A label and terms, as far as they are well formed."""
    row: re.Pattern[bytes]
    """A label, an optional value and sense, terms, a sense and a value."""
    bound: re.Pattern[bytes]
    """An optional value and sense, a name, then "free" or an optional sense and value."""
    name: re.Pattern[bytes]
    switch: re.Pattern[bytes]
    """What comes before an indicator's row: a label, a name, and 0 or 1."""
    member: re.Pattern[bytes]
    """In the SOS section: a set's label and order, or else a name and its weight."""


@cache
def grammar(spaced: bool) -> Grammar:
    parts = {
        b"name": SPACED_NAME if spaced else NAME,
        b"number": NUMBER + (rb"(?=\s)" if spaced else rb"(?![.,])"),
        b"value": VALUE,
        b"sense": SENSE,
    }
    parts[b"label"] = rb"(?:((?:[^\s:\[]++|\[[^\[\]\n]*+\]|\[)++)[ \t]*+:)?+\s*+"
    parts[b"term"] = rb"(?:%(number)b(?:\s*+%(name)b)?+|%(name)b)\s*+" % parts
    parts[b"terms"] = rb"(?:(?:[-+]\s*+)*+%(term)b(?:(?:[-+]\s*+)++%(term)b)*+)?+" % parts
    patterns = (
        rb"([-+\s]*+)(?=\S)(%(number)b)?+\s*+(%(name)b)?+",
        rb"\s*+%(label)b(%(terms)b)",
        # What follows a row on its line must be another row's label: not "x <= 5 y".
        rb"%(label)b(?:(%(value)b)\s*+(%(sense)b)\s*+)?(%(terms)b)(%(sense)b)\s*+(%(value)b)"
        rb"(?:[ \t]*+\n|[ \t]++(?=[^\s:]++[ \t]*+:))\s*+",
        rb"(?:(%(value)b)\s*+(%(sense)b)\s*+(?!%(value)b\s))?(%(name)b)"
        rb"(?:[ \t]++((?i:free))|\s*+(%(sense)b)\s*+(%(value)b))?(?=\s)\s*+",
        rb"%(name)b(?=\s)|(\S+)",
        rb"%(label)b(%(name)b)\s*+=\s*+([01])(?:\.0*+)?+\s*+->\s*+",
        rb"(?:(?:[^\s:]*+[ \t]*+:(?!:)\s*+)?[Ss]([12])\s*+::|(%(name)b)\s*+:\s*+(%(value)b))\s*+",
    )
    return Grammar(*(re.compile(pattern % parts) for pattern in patterns))
