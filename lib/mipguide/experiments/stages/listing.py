"""A family's instances and their splits, whether generated, named from MIPLIB or in folders."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from mipguide.disjunctions import Feature
from mipguide.errors import InputError
from mipguide.experiments.config import Config, Counts
from mipguide.instances.folder import File, list_files, split_of
from mipguide.runtime.progress import heartbeat
from mipguide.solvers.files import file_format

SPLITS = list(Counts.model_fields)


class Instance(NamedTuple):
    """One of a family's instances. Its key names its files."""

    key: str
    """Names its files."""
    name: str
    split: str
    extension: str = "mps"
    source: Path | None = None
    features: tuple[Feature, ...] = ()


def folder_name(family: str) -> str:
    """A family's name if it is safe in paths and wildcards, else a stand-in."""
    safe = re.sub(r"[^A-Za-z0-9_-]", "_", family)[:40]
    if safe and safe == family:
        return safe
    return f"{safe}-{hashlib.sha256(family.encode()).hexdigest()[:8]}"


def list_instances(config: Config, name: str, root: str) -> list[Instance]:
    """What is read from a folder is remembered under `root`."""
    family = config.families[name]
    if family.miplib is not None:
        names = [(split, name) for split, listed in family.miplib.items() for name in listed]
        return [Instance(folder_name(name), name, split) for split, name in names]
    if family.path is None:
        counts = config.counts(name).model_dump()
        return [
            Instance(f"{split}-{index:04d}", f"{split}-{index:04d}", split)
            for split in SPLITS
            for index in range(0 if split == "large" and not family.large else counts[split])
        ]
    index = Path(root, "instances", f"{folder_name(name)}.json")
    tests = _files(family.test_path, index.with_suffix(".test.json")) if family.test_path else []
    tested = {file.identity for file in tests}
    files = _files(family.path, index, family.sample and family.sample + len(tests))
    files = [file for file in files if file.identity not in tested][: family.sample]
    if not files:
        raise InputError(f"families.{name}: every model in its path is in its test_path too")
    shares = family.shares_of_path
    splits = {file: split_of(file, shares, config.seed) for file in files}
    if missing := {split for split in ("train", "test") if shares[split]} - {*splits.values()}:
        raise InputError(
            f"families.{name}: none of its {len(files)} distinct instances falls in the "
            f"{min(missing)} split; add files (20 is enough) or change `seed`"
        )
    return [
        Instance(
            file.digest, file.name, split, f"{file_format(file.path)}.gz", file.path, file.features
        )
        for file, split in (splits | dict.fromkeys(tests, "test")).items()
    ]


def _files(folder: Path, index: Path, most: int | None = None) -> list[File]:
    with heartbeat(f"reading {folder}"):
        return list_files(folder.expanduser(), index, Path("results"), most)
