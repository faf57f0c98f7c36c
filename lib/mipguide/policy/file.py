"""The policy file: gzipped JSON, whose checksum shows any damage."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from mipguide.errors import InputError
from mipguide.runtime.writing import write_bytes

FORMAT_KEY, FORMAT_VERSION = "mipguide_policy", 2
MAX_BYTES = 256 * 2**20
"""After decompression. Networks take under 1 MiB; the rest is for the names in past solutions."""
MAX_TEXT = 2000
DAMAGED = "is damaged, or is not a mipguide policy"


def read(path: Path) -> dict[str, Any]:
    """A policy's fields, not yet checked, as the current format has them."""
    try:
        with gzip.open(path) as file:
            values = json.loads(file.read(MAX_BYTES))
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(getattr(error, "strerror", None) or DAMAGED) from None
    version = values.pop(FORMAT_KEY, None) if isinstance(values, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(DAMAGED)
    if version > FORMAT_VERSION:
        raise InputError(f"policy format {version} needs a newer mipguide")
    # Format 1 knew only the default goal, a proven optimum.
    return values | {"exports_goal": False} if version == 1 else values


def write(values: dict[str, Any], path: Path) -> None:
    text = json.dumps({FORMAT_KEY: FORMAT_VERSION, **values})
    write_bytes(path, gzip.compress(text.encode(), mtime=0))


def one_line(text: str) -> str:
    """A file's text, fit to print: of bounded length, with no line break or terminal code."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:MAX_TEXT])
