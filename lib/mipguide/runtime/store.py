"""Versioned HDF5 files, written atomically. They hold arrays and text, never code."""

import dataclasses
import io
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from mipguide.errors import InputError
from mipguide.runtime.writing import write_bytes

if TYPE_CHECKING:
    import h5py  # elsewhere on first use, since solving with a policy needs none

FORMAT_VERSION = 1
T = TypeVar("T")


class Record:
    """Base of dataclasses that are stored as one HDF5 file.

    Arrays become datasets, dictionaries groups, and numbers and strings attributes. The file
    holds the name of its class, which therefore never changes.
    """

    def save(self: Any, path: Path) -> None:
        import h5py

        image = io.BytesIO()  # HDF5 does not recover from a full disk, so it never meets one
        # From HDF5 1.10 on, headers, attributes and indexes have checksums too.
        with h5py.File(image, "w", libver=("v110", "v110")) as file:
            _write(file, {"format_version": FORMAT_VERSION, "record": type(self).__name__})
            _write(file, {f.name: getattr(self, f.name) for f in dataclasses.fields(self)})
        write_bytes(path, image.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        return load(path, cls)


def load(path: Path, *kinds: type[T]) -> T:
    """The record in a file, which says which of these kinds it is."""
    import h5py

    try:
        with h5py.File(path, "r") as file:
            values = _read(file)
    except (OSError, KeyError, RuntimeError, ValueError, TypeError) as error:
        cause = f"not a readable HDF5 file; delete it to make it again ({error})"
        raise InputError(f"{path}: {cause}") from None
    if (version := values.pop("format_version", 0)) > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} needs a newer mipguide")
    known = {kind.__name__: kind for kind in kinds}
    if (name := str(values.pop("record", None))) not in known:
        raise InputError(f"{path}: does not hold mipguide's {' or '.join(known)} data")
    try:
        return known[name](**values)
    except TypeError:
        raise InputError(f"{path}: is damaged; delete it to make it again") from None


def _write(group: "h5py.Group", values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, Mapping):
            _write(group.create_group(key), value)
        elif isinstance(value, np.ndarray):
            # The checksum turns silent damage into an error on reading.
            packing = {"compression": "gzip", "fletcher32": True} if value.size else {}
            group.create_dataset(key, data=value, **packing)
        else:
            # Text of a fixed length, since damage to the other kind can hang the reader.
            group.attrs[key] = np.bytes_(value.encode()) if isinstance(value, str) else value


def _read(group: "h5py.Group") -> dict[str, Any]:
    values = {k: v.item() if isinstance(v, np.generic) else v for k, v in group.attrs.items()}
    values |= {key: value.decode() for key, value in values.items() if isinstance(value, bytes)}
    for key, item in group.items():
        values[key] = _read(item) if isinstance(item, Mapping) else item[()]
    return values
