"""The stage that trains a method, and the ways from its file to a guide and to a policy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mipguide.experiments.config import Solving
from mipguide.experiments.methods import build
from mipguide.experiments.methods.base import Learned, Refinement
from mipguide.learning.backdoors.labels import Branchings
from mipguide.learning.case import Guide
from mipguide.learning.graph import Graph
from mipguide.learning.model import Model, Sample
from mipguide.learning.timings import Timings
from mipguide.policy import Policy
from mipguide.policy.parts import by_name
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.settings import Settings
from mipguide.runtime import store
from mipguide.solvers import registry

LABELS: tuple[type[Branchings | Timings], ...] = Branchings, Timings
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
    return store.load(path, *LABELS)


def load_guides(methods: Mapping[str, Spec], models: list[Path]) -> dict[str, Guide]:
    """Each base comes before the methods that refine it."""
    files = {path.name: path for path in models}
    guides: dict[str, Guide] = {}
    for name, spec in methods.items():
        method = build(spec)
        base = guides[method.base] if isinstance(method, Refinement) else None
        guides[name] = method.load(files.get(method.file(name) or ""), base)
    return guides


def package(methods: dict[str, Spec], models: list[Path], solving: Solving, output: Path) -> None:
    """The last of `methods`, which refines those before it, as a policy for any instance."""
    files = {path.name: path for path in models}
    parts: list[Part] = []
    for name, spec in methods.items():
        method = build(spec)
        model = Model.load(files[f"{name}.h5"]) if isinstance(method, Learned) else Model()
        has_learned = model or not isinstance(method, Learned)
        parts = method.parts(model, parts, solving.solver) if has_learned else []
    version = registry.entry(solving.solver).solver.version()
    values = {"solver": solving.solver, "solver_version": version, "goal": solving.goal}
    own = by_name(*parts).get(Settings.name())
    settings = Settings(parameters={**solving.base_settings, **(own.stored() if own else {})})
    Policy.parse(values | {"parts": by_name(*parts, settings)}).save(output)
