"""mipguide learns to make MIP solvers faster."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from mipguide.version import __version__

if TYPE_CHECKING:
    from mipguide.api.fitting import fit
    from mipguide.api.solving import Result, solve
    from mipguide.errors import InputError
    from mipguide.policy import Policy

__all__ = ["InputError", "Policy", "Result", "__version__", "fit", "solve"]

# Or onnxruntime, once imported, writes a device ID under the home folder and sends usage data.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    """Imports on first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'mipguide' has no attribute '{name}'")
    module = {"Policy": "policy", "InputError": "errors", "fit": "api.fitting"}.get(
        name, "api.solving"
    )
    return getattr(importlib.import_module(f"mipguide.{module}"), name)
