"""The parts of a policy. Each module here but `base` defines one, as its `PART`."""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from mipguide.errors import InputError, unknown
from mipguide.policy.parts.base import Part

_NAMES = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "base"]
_CLASSES = [importlib.import_module(f"{__name__}.{name}").PART for name in _NAMES]
PARTS: dict[str, type[Part]] = {
    kind.name(): kind for kind in sorted(_CLASSES, key=lambda kind: kind.position)
}
LEARNED = [name for name, kind in PARTS.items() if kind.is_learned]


def by_name(*parts: Part | None) -> dict[str, Part]:
    """In their order, without those that are empty."""
    present = {part.name(): part for part in parts if part}
    return {name: present[name] for name in PARTS if name in present}


def _parsed(values: Mapping[str, Any]) -> dict[str, Part]:
    if not isinstance(values, Mapping):
        raise ValueError("must give each part under its name")
    for name in values.keys() - PARTS.keys():
        raise InputError(unknown("part", name, list(PARTS)))
    parts = [
        value if value is None or isinstance(value, Part) else PARTS[name].from_stored(value)
        for name, value in values.items()
    ]
    return by_name(*parts)


def _stored(parts: Mapping[str, Part]) -> dict[str, Any]:
    return {name: part.stored() for name, part in parts.items()}


Parts = Annotated[dict[str, Part], PlainValidator(_parsed), PlainSerializer(_stored)]
