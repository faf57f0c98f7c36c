"""Lines of words as arrays, so that a parser can treat thousands of lines at once."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mipguide.problem import Bools, Floats, Ints
from mipguide.solvers.files.draft import Fault, quote

Words = NDArray[np.object_]
"""Of bytes."""
BLOCK_BYTES = 2**18
"""A block's words stay in the processor's cache, and a file's words are never all in memory."""
EXPONENTS = bytes.maketrans(b"Dd", b"ee")
"""Fortran writes 1D3 for 1e3."""


@dataclass
class Lines:
    """Lines that are neither blank nor comments. Each is a run of `words`."""

    words: Words
    initials: NDArray[np.uint8]
    """Each word's first byte."""
    first: Ints
    """Where in `words` each line starts."""
    count: Ints
    number: Ints
    indented: Bools

    @classmethod
    def blocks(cls, text: bytes) -> Iterator[Self]:
        """All lines of a text that ends with a line feed."""
        start, number = 0, 1
        while start < len(text):
            end = text.find(b"\n", start + BLOCK_BYTES) + 1 or len(text)
            block = text[start:end]
            codes = np.frombuffer(b"\n" + block, np.uint8)
            blank = (codes == ord(" ")) | (codes - 9 < 5)  # tab to return, as in bytes.split
            # Both count from the block's start, since `codes` is one byte ahead.
            word_starts = np.flatnonzero(blank[:-1] > blank[1:])
            line_starts = np.flatnonzero(codes == ord("\n"))
            first = np.searchsorted(word_starts, line_starts)
            count, margin = np.diff(first), line_starts[:-1] + 1
            kept = np.flatnonzero((count > 0) & (codes[margin] != ord("*")))
            words = np.fromiter(block.split(), object, len(word_starts))
            initials = codes[1:][word_starts]
            yield cls(words, initials, first[kept], count[kept], number + kept, blank[margin[kept]])
            start, number = end, number + len(count)

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: slice | Bools) -> Self:
        first, count, number = self.first[which], self.count[which], self.number[which]
        return type(self)(self.words, self.initials, first, count, number, self.indented[which])

    def line(self, index: int) -> list[bytes]:
        return self.words[self.first[index] :][: self.count[index]].tolist()

    def word(self, position: int | Ints) -> Words:
        """The word at `position` of each line."""
        return self.words[self.first + position]

    def without_comments(self, *names: Container[bytes]) -> Self:
        """A word that starts with $ or * ends its line, unless it stands where a name can."""
        if not len(self):
            return self
        start, end = self.first[0], self.first[-1] + self.count[-1]
        initials = self.initials[start:end]
        marked = start + np.flatnonzero((initials == ord("$")) | (initials == ord("*")))
        if not len(marked):
            return self
        count = self.count.copy()
        lines = np.searchsorted(self.first, marked, side="right") - 1
        for line, position, word in zip(
            lines.tolist(), (marked - self.first[lines]).tolist(), self.words[marked], strict=True
        ):
            if (position >= 2 or len(word) == 1) and not any(word in known for known in names):
                count[line] = min(count[line], position)
        return replace(self, count=count)[count > 0]

    def require(self, sound: Bools, expected: str) -> None:
        if not sound.all():
            index = int(sound.argmin())
            found = quote(b" ".join(self.line(index)))
            raise Fault(f"expected {expected}, found {found}", self.number[index])


def look_up(known: dict[bytes, int], words: Words) -> Ints:
    """Each word's number, or -1 if it is not known."""
    return np.fromiter(map(known.get, words.tolist(), repeat(-1)), np.int64, len(words))


def numbers(words: Words, lines: Ints) -> Floats:
    """The value of each word. `lines` has their line numbers."""
    listed = words.tolist()
    with suppress(ValueError):
        values = np.fromiter(map(float, listed), float, len(listed))
        if not np.isnan(values).any() and b"_" not in b"".join(listed):
            return values
    return np.array([number(word, line) for word, line in zip(listed, lines, strict=True)])


def number(word: bytes, line: int) -> float:
    with suppress(ValueError):
        value = float(word.translate(EXPONENTS))
        if value == value and b"_" not in word:  # Python also takes nan and 1_0
            return value
    raise Fault.not_a_number(word, line)
