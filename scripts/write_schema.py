"""Writes workflow/schemas/config.schema.yaml from the config's own classes."""

import yaml

from mipguide.experiments.config import Config
from mipguide.experiments.launch import ROOT


def schema() -> str:
    values = Config.model_json_schema()
    for section in (values, *values["$defs"].values()):
        section.pop("required", None)  # a config file holds only what differs from the defaults
    values = {"$schema": "https://json-schema.org/draft/2020-12/schema", **values}
    header = "# Written by scripts/write_schema.py. config/README.md explains each key.\n"
    return header + yaml.safe_dump(values, sort_keys=False, width=100, default_flow_style=None)


if __name__ == "__main__":
    (ROOT / "workflow/schemas/config.schema.yaml").write_text(schema())
