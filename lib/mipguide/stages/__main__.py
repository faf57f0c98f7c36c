"""Calls a stage, with each `--parameter` converted to the type that the function declares."""

import argparse
import importlib
import json
import sys
import typing
from pathlib import Path

from pydantic import TypeAdapter

from mipguide.errors import DisagreementError, InputError


def main(stage: str, *arguments: str) -> None:
    module, _, name = stage.partition(".")
    function = getattr(importlib.import_module(f"mipguide.stages.{module}"), name)
    types = typing.get_type_hints(function)
    del types["return"]
    parser = argparse.ArgumentParser(prog=stage)
    for parameter, kind in types.items():
        nargs = "*" if kind == list[Path] else None
        parser.add_argument(f"--{parameter}", nargs=nargs, required=True)
    values = {
        parameter: TypeAdapter(types[parameter]).validate_python(
            text if types[parameter] in (Path, list[Path]) else json.loads(text)
        )
        for parameter, text in vars(parser.parse_args(arguments)).items()
    }
    try:
        function(**values)
    except (InputError, DisagreementError) as error:
        parser.exit(2, f"mipguide: {error}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
