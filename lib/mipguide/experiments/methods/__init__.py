"""Every method is a function from a problem to guidance.

Each module here but the `BASES` defines, as its `METHOD`, the kind of method that it is named for.
"""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from mipguide.errors import InputError, unknown
from mipguide.experiments.methods.base import Method

BASES = {"base", "best_on_validation", "selectors"}
KINDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name not in BASES]


def method_class(kind: str, where: str = "methods") -> type[Method]:
    if kind not in KINDS:
        raise InputError(f"{where}: {unknown('kind of method', kind, KINDS)}")
    return importlib.import_module(f"{__name__}.{kind}").METHOD


def build(values: Mapping[str, Any], where: str = "methods") -> Method:
    """The method of `values["kind"]`, with the other values as its settings."""
    return method_class(values["kind"], where).parse(values, where)
