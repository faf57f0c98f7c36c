"""mipguide learns to make MIP solvers faster."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from mipguide.plugins import register_with_pyomo
from mipguide.version import __version__

if TYPE_CHECKING:
    from mipguide.api.fitting import fit
    from mipguide.api.solving import Result, solve
    from mipguide.errors import InputError
    from mipguide.policy import Policy

__all__ = ["InputError", "Policy", "Result", "__version__", "fit", "solve"]
_MODULES = {
    "InputError": "errors",
    "Policy": "policy",
    "PulpSolver": "plugins.pulp",  # not in `__all__`, since it needs PuLP
    "Result": "api.solving",
    "fit": "api.fitting",
    "solve": "api.solving",
}

# Or onnxruntime, once imported, writes a device ID under the home folder and sends usage data.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
register_with_pyomo()


def __getattr__(name: str) -> Any:
    """Imports on first use, so that each command loads only what it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module 'mipguide' has no attribute '{name}'")
    return getattr(importlib.import_module(f"mipguide.{_MODULES[name]}"), name)
