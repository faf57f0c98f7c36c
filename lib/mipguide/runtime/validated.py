"""The base of all that is read from a config or a policy file."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from mipguide.errors import InputError, unknown


class Validated(BaseModel):
    """Immutable, validated values that refuse unknown keys by name."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, list(cls.model_fields)))
        return values

    @classmethod
    def parse(cls, values: Any, where: str = "") -> Self:
        """Validate `values`, found under the key `where`, with errors fit to show a user."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = []
            for fault in error.errors():
                place = ".".join(str(key) for key in (where, *fault["loc"]) if key != "")
                cause = fault["msg"].removeprefix("Value error, ")
                if fault["type"] not in ("value_error", "missing"):
                    cause += f", not {fault['input']!r}"
                faults.append(f"{place}: {cause}" if place else cause)
            raise InputError("; ".join(faults)) from None
