"""The stage that trains a method, and the way back from its file to a guide."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mipguide.backdoors.graph import Graph
from mipguide.backdoors.labels import Branchings
from mipguide.case import Guide
from mipguide.methods import build
from mipguide.methods.base import Learned, Refinement, Sample
from mipguide.model import Model
from mipguide.timings import Timings

Spec = dict[str, Any]
"""A method's kind and settings."""


def train(
    method: Spec,
    train: list[Path],
    validation: list[Path],
    graphs: list[Path],
    seed: int,
    output: Path,
) -> None:
    """`train` and `validation` are labels; the graph of each has the same file name."""
    learner = build(method)
    assert isinstance(learner, Learned)
    graph_of = {path.name: Graph.load(path) for path in graphs}

    def samples(paths: list[Path]) -> list[Sample]:
        return [Sample(p.stem, graph_of.get(p.name), load_labels(p)) for p in paths]

    model = learner.train(samples(train), samples(validation), seed)
    model = model or Model(summary="too few labels to learn from, so it gives no guidance")
    if model.summary:
        print(f"{output}: {model.summary}")
    model.save(output)


def load_labels(path: Path) -> Branchings | Timings:
    return (Branchings if path.parent.name == "branchings" else Timings).load(path)


def load_guides(methods: Mapping[str, Spec], models: list[Path]) -> dict[str, Guide]:
    """Each base comes before the methods that refine it."""
    files = {path.name: path for path in models}
    guides: dict[str, Guide] = {}
    for name, spec in methods.items():
        method = build(spec)
        base = guides[method.base] if isinstance(method, Refinement) else None
        guides[name] = method.load(files.get(method.file(name) or ""), base)
    return guides
