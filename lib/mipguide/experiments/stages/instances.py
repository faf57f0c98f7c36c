"""Stages that put an instance, and its features, into the experiment's folder."""

from pathlib import Path
from typing import Any

from mipguide.instances import GENERATORS, miplib
from mipguide.instances.copies import store
from mipguide.learning.graph import Graph
from mipguide.solvers.files import read_problem, write_problem


def generate(generator: str, parameters: dict[str, Any], seed: list[int], output: Path) -> None:
    write_problem(GENERATORS[generator].parse(parameters).generate(seed), output)


def copy(source: Path, output: Path) -> None:
    read_problem(source)  # so that a fault is reported under the user's own name for the file
    store(source, output)


def fetch(name: str, source: miplib.Source, output: Path) -> None:
    miplib.fetch(name, source, output)


def features(instance: Path, output: Path) -> None:
    Graph.of(read_problem(instance)).save(output)
