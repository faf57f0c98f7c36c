"""The modelling layers. Each module here but `base` is named for one, and has its `ADAPTER`."""

import gc
import importlib
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mipguide.adapters.base import Adapter
from mipguide.errors import InputError


def adapted(model: object) -> Adapter:
    """It imports no layer that the user has not."""
    for layer in pkgutil.iter_modules(__path__):
        if layer.name != "base" and sys.modules.get(layer.name):
            module = importlib.import_module(f"{__name__}.{layer.name}")
            if isinstance(model, module.MODEL):
                with _collector_paused():
                    return module.ADAPTER(model)
    raise InputError(
        f"{type(model)} is not a path, or a Pyomo, PuLP or linopy model. "
        "For a solver's own model, call policy.apply(model)"
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Each of its full passes would walk the whole model, and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
