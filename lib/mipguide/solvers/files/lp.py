"""The layout of an LP file: its sections, and which keywords are really variables' names."""

import re

from mipguide.solvers.files.draft import Draft, Fault, quote
from mipguide.solvers.files.lp_grammar import HEADER, KEYWORDS, SPACED_SIGNATURE
from mipguide.solvers.files.lp_sections import LpSections

READERS = {
    "maximise": LpSections.read_objective,
    "minimise": LpSections.read_objective,
    "rows": LpSections.read_rows,
    "more_rows": LpSections.read_rows,
    "bounds": LpSections.read_bounds,
    "generals": LpSections.read_generals,
    "binaries": LpSections.read_binaries,
    "semi": LpSections.read_semi,
    "sets": LpSections.read_sets,
}
OBJECTIVES = ("maximise", "minimise")
LISTS = ("generals", "binaries", "semi")
COMMENT = re.compile(rb"\\[^\n]*")
USED_AS_NAME = re.compile(rb"(?i)[ \t]*+(?:[-+:]|free[ \t]*+\n)|\s*+[<>=]")
"""What follows a variable or a label, and never a header."""
STARTS_SECTION = re.compile(rb"[ \t]*+[-+]")
WORD = re.compile(rb"\S+")


def parse_lp(text: bytes) -> Draft:
    spaced = SPACED_SIGNATURE in text[:1000]
    text = b"\n" + COMMENT.sub(b"", text)
    headers = list(HEADER.finditer(text))
    ends = [header for header in headers if _kind(header) == "end"]
    if not ends:
        raise Fault.cut_off("End")
    sections = LpSections(text, spaced)
    current = headers[0]
    first = WORD.search(text)
    assert first is not None
    if _kind(current) == "multiple objectives":
        raise Fault.unsupported("multiple objectives", sections.line(current.end()))
    if first.start() < current.start() or _kind(current) not in OBJECTIVES:
        cause = f"expected Minimize or Maximize, found {quote(first[0])}"
        raise Fault(cause, sections.line(first.start()))
    sections.maximise = _kind(current) == "maximise"

    for header in headers[1:]:
        if _is_name(header, current, header is ends[-1], sections):
            continue
        _read_section(sections, current, header.start() + 1)
        if _kind(header) in OBJECTIVES:
            raise Fault.unsupported("multiple objectives", sections.line(header.end()))
        if _kind(header) == "rows" and _kind(current) not in OBJECTIVES:
            cause = f"{quote(header[0].strip())} must follow the objective"
            raise Fault(cause, sections.line(header.end()))
        current = header
        if _kind(header) == "end":
            if more := HEADER.search(text, header.end()) or re.compile(rb"[<>]=").search(
                text, header.end()
            ):
                raise Fault("goes on after End, with more of a model", sections.line(more.end()))
            return sections.draft()
    raise Fault.cut_off("End")


def _kind(header: re.Match[bytes]) -> str:
    return list(KEYWORDS)[(header.lastindex or 0) - 1]


def _read_section(sections: LpSections, header: re.Match[bytes], end: int) -> None:
    if reader := READERS.get(_kind(header)):
        reader(sections, header.end(), end)
    elif WORD.search(sections.text, header.end(), end):
        raise Fault.unsupported(_kind(header), sections.line(header.end()))


def _is_name(
    keyword: re.Match[bytes], current: re.Match[bytes], last: bool, sections: LpSections
) -> bool:
    """Whether a keyword that starts a line, under the header `current`, is no header itself."""
    text, word = sections.text, keyword[0].strip()
    if last or b" " in word:
        return False
    if _kind(current) in LISTS:
        return word in sections.columns and _is_listed(keyword, current, sections)
    if text[max(0, keyword.start() - 80) : keyword.start()].rstrip().endswith((b"+", b"-", b":")):
        # After the objective's label comes either its first term or, if it has none, a header.
        empty_objective = _kind(current) in OBJECTIVES and _kind(keyword) in ("rows", "bounds")
        if not empty_objective:
            return True
    opens_rows = _kind(keyword) == "rows" and _kind(current) in OBJECTIVES
    if opens_rows and (b"." in word or STARTS_SECTION.match(text, keyword.end())):
        return False
    return bool(USED_AS_NAME.match(text, keyword.end()))


def _is_listed(keyword: re.Match[bytes], current: re.Match[bytes], sections: LpSections) -> bool:
    """In a list of variables, only the layout tells one that is named like a header from one."""
    if _kind(keyword) == "end" or _indent(keyword[0]) > _indent(current[0]):
        return True
    item = re.compile(rb"\n[ \t]*+(?=\S)").search(sections.text, current.end(), keyword.start() + 1)
    if item and _indent(item[0]) > _indent(keyword[0]):
        return False
    cause = f"{quote(keyword[0].strip())} may be the variable or a section's header"
    raise Fault(f"{cause}: rename it, or write an MPS file", sections.line(keyword.end()))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
