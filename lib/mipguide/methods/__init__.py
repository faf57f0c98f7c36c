"""Every method is a function from a problem to guidance.

A module here defines one kind of method, as its `METHOD`; the module's name is the kind's.
"""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from mipguide.errors import InputError
from mipguide.methods.base import Method
from mipguide.settings import unknown

KINDS = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "base"]


def method_class(kind: str, where: str = "methods") -> type[Method]:
    if kind not in KINDS:
        raise InputError(f"{where}: {unknown('kind of method', kind, KINDS)}")
    return importlib.import_module(f"{__name__}.{kind}").METHOD


def build(values: Mapping[str, Any], where: str = "methods") -> Method:
    """The method of `values["kind"]`, with the other values as its settings."""
    return method_class(values["kind"], where).parse(values, where)
