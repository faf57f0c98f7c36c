"""Every interface beside a baseline, on small and large generated instances and on your files.

Usage: python benchmarks/interfaces.py [FILE...] [--only PART...]    (about 6 minutes on one core)
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import commands
import library
import pandas as pd

from mipguide.instances import GENERATORS
from mipguide.solvers.files import write_problem

SEED = 2027
"""Apart from the seeds of all tuning."""
GENERATED = {
    "small auction": GENERATORS["ca"](items=60, bids=300),
    "large set cover": GENERATORS["sc"](rows=1200),
}
OF_FILES = ["reading", "features", "search", "cut_pool", "training", "inference"]
OF_COMMANDS = ["report", "dag", "start_up", "solve", "labelling"]


def measure(part: str, files: dict[str, Path], folder: Path) -> list[tuple]:
    if part == "generating":
        return [(name, *library.generating(g, SEED, folder)) for name, g in GENERATED.items()]
    if part in OF_FILES:
        return [(name, *getattr(library, part)(path)) for name, path in files.items()]
    return list(getattr(commands, part)(folder, SEED))


if __name__ == "__main__":
    parts = ["generating", *OF_FILES, *OF_COMMANDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: Path(scratch, f"{name}.mps") for name in GENERATED}
        for name, generator in GENERATED.items():
            write_problem(generator.generate(SEED), files[name])
        files |= {path.name.partition(".")[0]: path for path in options.files}
        rows = itertools.chain.from_iterable(
            [(part, *row) for row in measure(part, files, Path(scratch))] for part in options.only
        )
        table = pd.DataFrame(rows, columns=["part", "input", "s", "baseline's s", "baseline"])
    table.insert(4, "ratio", table["s"] / table["baseline's s"])
    print(table.to_markdown(index=False, floatfmt=".3g"))
