"""The layout of an MPS file: its sections, its objective's sense, and fixed or free format."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from mipguide.solvers.files.draft import Draft, Fault, quote
from mipguide.solvers.files.lines import Lines
from mipguide.solvers.files.mps_disjunctions import read_indicators, read_sets
from mipguide.solvers.files.mps_sections import SPACE, MpsSections

READERS: dict[bytes, Callable[[MpsSections, Lines], None]] = {
    b"ROWS": MpsSections.read_rows,
    b"LAZYCONS": MpsSections.read_rows,
    b"USERCUTS": MpsSections.read_rows,
    b"COLUMNS": MpsSections.read_columns,
    b"RHS": MpsSections.read_sides,
    b"RANGES": MpsSections.read_ranges,
    b"BOUNDS": MpsSections.read_bounds,
    b"SOS": read_sets,
    b"SETS": read_sets,
    b"INDICATORS": read_indicators,
}
UNSUPPORTED = {
    b"QUADOBJ": "quadratic objectives",
    b"QMATRIX": "quadratic objectives",
    b"QSECTION": "quadratic terms",
    b"QCMATRIX": "quadratic constraints",
    b"CSECTION": "conic constraints",
    b"GENCONS": "general constraints",
    b"PWLOBJ": "piecewise-linear objectives",
    b"PWLNAM": "piecewise-linear constraints",
    b"PWLCON": "piecewise-linear constraints",
    b"SCENARIOS": "multiple scenarios",
}
PREAMBLE = {b"NAME", b"OBJSENSE", b"OBJSENS", b"OBJNAME"}
HEADERS = {*PREAMBLE, *READERS, *UNSUPPORTED, b"ENDATA"}
SENSES = {b"MAX": True, b"MIN": False} | {
    word + ending: word == b"MAX" for word in (b"MAX", b"MIN") for ending in (b"IMIZE", b"IMISE")
}
"""Whether to maximise."""
SENSE_COMMENT = re.compile(rb"(?im)^\*[ \t]*SENSE:[ \t]*MAX")
"""PuLP's only sign of a maximisation, among a file's first lines."""
EXPONENT = re.compile(rb"\.\d{12}e(?:(\+|-0)|\d|-\d\s)")
"""Tells PuLP's versions apart: up to 3 it writes e+00, which is the group, and from 4 on e0."""
FIXED_LINE = re.compile(
    rb"(?m)^( [ A-Za-z]{2} )(.{1,8})(?:(  )(.{1,8})(?:(  .{12}   )(.{1,8}))?)?(?=  | ?$)"
)
"""Names in columns 5 to 12, 15 to 22 and 40 to 47, each after what leads up to it."""


def parse_mps(text: bytes) -> Draft:
    """Words are separated by blanks. Only names with spaces need the fixed format's columns."""
    if b"\nENDATA" not in text[-100:] and not re.search(rb"(?im)^[ \t]*ENDATA\b", text):
        raise Fault.cut_off("ENDATA")
    try:
        return _parse(text)
    except Fault as fault:
        free = fault.with_traceback(None)
    try:
        return _parse(FIXED_LINE.sub(_join_names, text))
    except Fault as fixed:
        raise fixed if 0 < free.line < (fixed.line or np.inf) else free from None


def _join_names(line: re.Match[bytes]) -> bytes:
    parts = list(line.groups(b""))
    for field in (1, 3, 5):
        name = parts[field].strip()
        parts[field] = name if name.startswith(b"$") else name.replace(b" ", SPACE)
    return b" ".join(parts)


def _parse(text: bytes) -> Draft:
    sections = MpsSections(maximise=_comment_maximises(text))
    section, ended = b"", False
    for header, line, body in _pieces(text):
        if header:
            section = header[0].upper()
            if ended:
                # Other text there, such as MIPLIB's IMPORTANCES, leaves the model as it is.
                raise Fault("goes on after ENDATA, with a second model or a quadratic part", line)
            ended = section == b"ENDATA"
            if header[1:]:
                _read_preamble(sections, section, header[1:], line)
        if ended or not len(body := body.without_comments(sections.rows, sections.columns)):
            continue
        if section in READERS:
            READERS[section](sections, body)
        elif section in UNSUPPORTED:
            raise Fault.unsupported(UNSUPPORTED[section], line)
        else:
            has_body = section in PREAMBLE and section != b"NAME"
            body.require((body.count == 1) & has_body, "a section such as OBJSENSE or ROWS")
            for index, number in enumerate(body.number):
                _read_preamble(sections, section, body.line(index), number)
    if not ended:
        raise Fault.cut_off("ENDATA")
    return sections.draft()


def _comment_maximises(text: bytes) -> bool:
    """PuLP 4 writes the same comment over negated costs, so its files are minimisations."""
    if not SENSE_COMMENT.search(text, 0, 1000):
        return False
    exponent = EXPONENT.search(text)
    return exponent is None or exponent[1] is not None


def _read_preamble(sections: MpsSections, section: bytes, words: list[bytes], line: int) -> None:
    if words[0][:1] in b"$*":
        return
    if section == b"OBJNAME":
        if sections.rows:
            raise Fault("OBJNAME must come before ROWS", line)
        sections.objective = SPACE.join(words)
    elif section.startswith(b"OBJSENS"):
        if words[0].upper() not in SENSES:
            raise Fault(f"expected MAX or MIN, found {quote(words[0])}", line)
        sections.maximise = SENSES[words[0].upper()]


def _pieces(text: bytes) -> Iterator[tuple[list[bytes], int, Lines]]:
    """Runs of lines, each with the header that comes just before it, if any, and that one's line.

    Rows and columns may be named like sections, but their lines are indented or have more words.
    """
    number, in_columns = 0, False
    for lines in Lines.blocks(text):
        header: list[bytes] = []
        start = 0
        # An indented header is one word, or OBJSENSE or OBJNAME with its value, or the title.
        short = (lines.count == 1) | (
            (lines.count == 2) & (lines.initials[lines.first] == ord("O"))
        )
        for index in np.flatnonzero(~lines.indented | short | (lines.number == 1)).tolist():
            keyword = lines.words[lines.first[index]].upper()
            if keyword in HEADERS and _is_header(lines, index, keyword, in_columns):
                yield header, number, lines[start:index]
                header, number, start = lines.line(index), lines.number[index], index + 1
                in_columns = keyword in (b"COLUMNS", b"RHS", b"RANGES")
        yield header, number, lines[start:]


def _is_header(lines: Lines, index: int, keyword: bytes, in_columns: bool) -> bool:
    words = lines.line(index)
    if len(words) == 1 or words[1][:1] in b"$*":
        return len(words) == 1 or not lines.indented[index]
    if in_columns and len(words) in (3, 5):
        return False
    return not lines.indented[index] or (keyword in PREAMBLE and not in_columns)
