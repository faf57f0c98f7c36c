"""Calls a stage, with each `--parameter` converted to the type that the function declares."""

import argparse
import hashlib
import importlib
import inspect
import json
import sys
import typing
from pathlib import Path

from pydantic import TypeAdapter

from mipguide.errors import DisagreementError, InputError
from mipguide.experiments.stages.lifetime import end_with_the_workflow
from mipguide.runtime.checkpoints import kept_beside


def main(stage: str, *arguments: str) -> None:
    end_with_the_workflow()
    module, _, name = stage.partition(".")
    function = getattr(importlib.import_module(f"mipguide.experiments.stages.{module}"), name)
    types = typing.get_type_hints(function)
    del types["return"]
    parser = argparse.ArgumentParser(prog=stage)
    declared = inspect.signature(function).parameters
    for parameter, kind in types.items():
        nargs = "*" if kind == list[Path] else None
        required = declared[parameter].default is inspect.Parameter.empty
        parser.add_argument(f"--{parameter}", nargs=nargs, required=required)
    values = {
        parameter: TypeAdapter(types[parameter]).validate_python(
            text if types[parameter] in (Path, list[Path]) else json.loads(text)
        )
        for parameter, text in vars(parser.parse_args(arguments)).items()
        if text is not None
    }
    try:
        with kept_beside(values.get("output", Path(stage)), _key(values)):
            function(**values)
    except KeyboardInterrupt:
        parser.exit(130)
    except (InputError, DisagreementError) as error:
        parser.exit(2, f"mipguide: {error}\n")


def _key(values: dict[str, object]) -> str:
    """Changes with any argument or input file, so that a checkpoint serves only the same job."""
    files = [
        v for value in values.values() for v in (value if isinstance(value, list) else [value])
    ]
    inputs = [path for path in files if isinstance(path, Path) and path.is_file()]
    stamps = [path.stat().st_mtime_ns for path in inputs]
    return hashlib.sha256(repr([values | {"processes": 0}, stamps]).encode()).hexdigest()[:12]


if __name__ == "__main__":
    main(*sys.argv[1:])
