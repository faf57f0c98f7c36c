"""Versioned HDF5 files, written atomically. They hold arrays and text, never code."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import h5py
import numpy as np

from mipguide.errors import InputError

FORMAT_VERSION = 1


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a scratch path, with the same extension, that becomes `path` if the block succeeds."""
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


class Record:
    """Base of dataclasses that are stored as one HDF5 file.

    Arrays become datasets, dictionaries groups, and numbers and strings attributes.
    """

    def save(self: Any, path: Path) -> None:
        with atomic(path) as scratch, h5py.File(scratch, "w") as file:
            file.attrs.update(format_version=FORMAT_VERSION, record=type(self).__name__)
            _write(file, {f.name: getattr(self, f.name) for f in dataclasses.fields(self)})

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with h5py.File(path, "r") as file:
                values = _read(file)
        except (OSError, KeyError, RuntimeError) as error:
            raise InputError(f"{path}: not a readable HDF5 file: {error}") from None
        if (version := values.pop("format_version", 0)) > FORMAT_VERSION:
            raise InputError(f"{path}: format {version} needs a newer mipguide")
        if values.pop("record", None) != cls.__name__:
            raise InputError(f"{path}: does not hold mipguide's {cls.__name__} data")
        return cls(**values)


def _write(group: h5py.Group, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, Mapping):
            _write(group.create_group(key), value)
        elif isinstance(value, np.ndarray):
            # The checksum turns silent damage into an error on reading.
            packing = {"compression": "gzip", "fletcher32": True} if value.size else {}
            group.create_dataset(key, data=value, **packing)
        else:
            group.attrs[key] = value


def _read(group: h5py.Group) -> dict[str, Any]:
    values = {k: v.item() if isinstance(v, np.generic) else v for k, v in group.attrs.items()}
    for key, item in group.items():
        values[key] = _read(item) if isinstance(item, h5py.Group) else item[()]
    return values
