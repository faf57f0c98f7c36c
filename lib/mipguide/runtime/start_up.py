"""What makes the command start sooner. It changes the whole process, so the library never does."""

import atexit
import gc
import importlib.util
import os
import sys

UNUSED = "f2py", "testing", "ma", "polynomial"
"""Parts of NumPy that importing SciPy would load. Together they take a fifth of the start-up."""


def shorten() -> None:
    # Collections during the imports and at exit would take another fifth.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # or it searches every installed package
    import numpy as np

    for name in UNUSED:
        if f"numpy.{name}" in sys.modules or not (
            spec := importlib.util.find_spec(f"numpy.{name}")
        ):
            continue
        assert spec.loader
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(np, name, module)
