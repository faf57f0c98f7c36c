"""A list of users' models, as the folder that a fit reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from mipguide.adapters import adapted
from mipguide.errors import InputError
from mipguide.instances.recording import record_instance, record_solution
from mipguide.runtime.progress import heartbeat
from mipguide.solvers import checking


def write_models(models: Iterable[Any], folder: Path) -> Path:
    """The folder is ours, and afterwards holds only these. Values that solve a model are kept."""
    if not isinstance(models, Iterable):
        raise InputError(f"a fit needs a folder or a list of models, and not one {type(models)}")
    stems = set()
    with heartbeat("writing the models"):
        for index, model in enumerate(models):
            adapter = adapted(model)
            problem, x = adapter.problem, adapter.values
            path = record_instance(problem, folder, None, prefix=f"model{index:03d}")
            stems.add(path.name.partition(".")[0])
            if np.isfinite(x).all() and problem.violation(x) <= checking.TOLERANCE:
                record_solution(problem, path, problem.objective(x), adapter.start)
    if not stems:
        raise InputError("the list of models is empty")
    for path in list(folder.iterdir()):
        if path.name.partition(".")[0] not in stems:
            path.unlink()
    return folder
