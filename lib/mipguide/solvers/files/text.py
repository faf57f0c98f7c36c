"""From a file's name to its format and its text."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from mipguide.errors import InputError

MAX_BYTES = 4 * 2**30
"""Of text, after decompression: about a hundred million nonzeros."""
CHUNKS_BEFORE_MEASURING = 64
"""Of 1 MiB. A longer file is measured before any more of it is stored."""
FORMATS = {"mps": "mps", "lp": "lp", "rew": "mps", "rlp": "lp"}
"""By extension. Gurobi's .rew and .rlp files differ only in having generic names."""
ARCHIVES: dict[str, Callable[..., Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
EXTENSION = re.compile(rf"\.({'|'.join(FORMATS)})(\.(?:{'|'.join(ARCHIVES)}))?$", re.IGNORECASE)
FILE_TYPES = ".mps, .lp, .rew or .rlp file, plain or as .gz, .bz2 or .xz"


def file_format(path: Path) -> str | None:
    """Either "mps" or "lp", or None for a file of another type."""
    match = EXTENSION.search(path.name)
    return FORMATS[match[1].lower()] if match else None


def opener(path: Path) -> Callable[..., Any]:
    """`open`, or its like for the archive that the extension names."""
    return ARCHIVES.get(path.suffix[1:].lower(), open)


def text_chunks(path: Path) -> Iterator[bytes]:
    """The file's text, decompressed."""
    opened = partial(opener(path), path, "rb")
    try:
        with opened() as file:
            for count, chunk in enumerate(iter(partial(file.read, 2**20), b"")):
                if count == CHUNKS_BEFORE_MEASURING:
                    with opened() as ahead:
                        ahead.seek(MAX_BYTES)
                        if ahead.read(1):
                            limit = f"{MAX_BYTES >> 30} GiB of text"
                            raise InputError(f"{path}: over the limit of {limit}")
                yield chunk if count else chunk.removeprefix(codecs.BOM_UTF8)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_text(path: Path) -> bytes:
    """The file's text, with a line feed at the end of every line."""
    text = b"".join([*text_chunks(path), b"\n"])
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = text.rstrip(b"\0\x1a\n") + b"\n" if text[-2:-1] in b"\0\x1a" else text  # DOS's end mark
    if b"\0" in text:
        raise InputError(f"{path}: not plain text. If it is UTF-16, save it as UTF-8")
    return text


def decode(text: bytes) -> str:
    r"""A byte that is not UTF-8 is spelled out, as in K\xf6ln, which any solver or file takes."""
    return text.decode(errors="backslashreplace")
