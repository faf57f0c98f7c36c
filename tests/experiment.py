"""Real Snakemake on a tiny experiment in a scratch folder."""

import re
import subprocess
import sys
import time
from pathlib import Path

import yaml

from helpers import PROJECT


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Experiment:
    def __init__(self, folder, config):
        self.folder = folder
        self.results = folder / "results" / "tiny"
        (folder / "tiny.yaml").write_text(yaml.safe_dump({"name": "tiny", **config}))

    def start(self, *arguments, change=None, cores=2, **options):
        (self.folder / "change.yaml").write_text(yaml.safe_dump(change or {}))
        command = [Path(sys.executable).with_name("snakemake"), *arguments]
        command += ["--cores", str(cores)] if cores else []
        command += [
            "--snakefile",
            PROJECT / "Snakefile",
            "--configfile",
            "tiny.yaml",
            "change.yaml",
        ]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        return subprocess.Popen(command, cwd=self.folder, text=True, **options)

    def call(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output, _ = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    def run(self, *arguments, **options):
        result = self.call(*arguments, **options)
        assert result.returncode == 0, result.stdout[-5000:]
        return result.stdout

    def jobs(self, change=None, *targets):
        """What a changed config would run, by output, apart from the tables and the report."""
        output = self.run(*targets, "--dry-run", change=change)
        return set(re.findall(r"^    output: results/tiny/((?!tables)\w+/[^.,]+)", output, re.M))
