"""Real Snakemake on a tiny experiment in a scratch folder."""

import re
import subprocess
import sys
from pathlib import Path

import yaml

from helpers import PROJECT


class Experiment:
    def __init__(self, folder, config):
        self.folder = folder
        self.results = folder / "results" / "tiny"
        (folder / "tiny.yaml").write_text(yaml.safe_dump({"name": "tiny", **config}))

    def call(self, *arguments, change=None, cores=2):
        (self.folder / "change.yaml").write_text(yaml.safe_dump(change or {}))
        command = [Path(sys.executable).with_name("snakemake"), *arguments, "--cores", str(cores)]
        command += [
            "--snakefile",
            PROJECT / "Snakefile",
            "--configfile",
            "tiny.yaml",
            "change.yaml",
        ]
        return subprocess.run(
            command, cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    def run(self, *arguments, **options):
        result = self.call(*arguments, **options)
        assert result.returncode == 0, result.stdout[-5000:]
        return result.stdout

    def jobs(self, change=None, *targets):
        """What a changed config would run, by output, apart from the tables and the report."""
        output = self.run(*targets, "--dry-run", change=change)
        return set(re.findall(r"^    output: results/tiny/((?!tables)\w+/[^.,]+)", output, re.M))
