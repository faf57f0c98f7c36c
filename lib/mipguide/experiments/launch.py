"""The workflow's files, wherever mipguide is installed, and the command that runs them."""

import sys
from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
ROOT = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]
"""Holds the Snakefile, `workflow` and `config`: inside a wheel, or at the top of a clone."""
CHOOSE_THEIR_CORES = "--profile", "--executor", "--jobs", "-e", "-j"


def snakemake(arguments: Sequence[str]) -> list[str]:
    """A config or profile that is not in the working folder is looked for among the packaged."""

    def located(argument: str) -> str:
        ours = argument.startswith(("config/", "workflow/profiles/")) and (ROOT / argument).exists()
        return str(ROOT / argument) if ours and not Path(argument).exists() else argument

    cores = [] if any(a.startswith(CHOOSE_THEIR_CORES) for a in arguments) else ["--cores", "all"]
    python = [sys.executable, "-P", "-m", "snakemake"]  # -P: import nothing from the working folder
    return [*python, "--snakefile", str(ROOT / "Snakefile"), *cores, *map(located, arguments)]
