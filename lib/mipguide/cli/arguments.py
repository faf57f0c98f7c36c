"""The command's arguments and their help."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from mipguide.version import __version__

Number = TypeVar("Number", int, float)
COMMANDS = {
    "fit": (
        "learn a policy from a folder of past instances",
        "past --gap 1% --budget 20m --out day.policy",
    ),
    "solve": (
        "solve MPS or LP files, plain or compressed",
        "today --policy day.policy --jobs 4 --record past",
    ),
    "show": ("say what a policy holds, what it is for, and what it gained", "day.policy"),
    "export": (
        "write a file's guidance in the solver's formats",
        "today.mps --policy day.policy --out exported",
    ),
    "run": ("run the experiments' workflow, with Snakemake's arguments", "cuts --cores 2"),
    "generate": (
        "write random instances as MPS files",
        "gisp --count 20 --set nodes=100 --out past",
    ),
}
"""What each does, and an example of its arguments."""
POLICY = "a file that `mipguide fit` wrote"


def parser() -> argparse.ArgumentParser:
    """The subcommand's name is the option `command`."""
    examples = {name: f"  mipguide {name} {example}" for name, (_, example) in COMMANDS.items()}
    layout = argparse.RawDescriptionHelpFormatter
    whole = argparse.ArgumentParser(
        prog="mipguide",
        description="Make MIP solvers faster.",
        epilog="\n".join(["examples:", *examples.values()]),
        formatter_class=layout,
    )
    whole.add_argument("--version", action="version", version=f"mipguide {__version__}")
    commands = whole.add_subparsers(dest="command", required=True, metavar="COMMAND")
    own = {
        name: commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n{examples[name]}",
            formatter_class=layout,
        ).add_argument
        for name, (summary, _) in COMMANDS.items()
    }
    seed, count = _within(int, 0, 2_000_000_000), _within(int, 1, 4096)
    seconds = _within(float, 0, math.inf)

    add = own["fit"]
    add("folder", type=Path, metavar="DIR", help="12 or more instances, each with any NAME.sol")
    add("--out", required=True, type=Path, metavar="POLICY", help="the report is POLICY.html")
    add(
        "--solver",
        default="auto",
        help="scip, highs or gurobi; default: the better of the first two",
    )
    add("--gap", default="0", metavar="G", help="the gap that you stop at, such as 0.01 or 1%%")
    add(
        "--time-limit",
        type=seconds,
        metavar="SECONDS",
        help="fit for the best solution within this time, and not for a proof",
    )
    add("--threads", default=1, type=int, metavar="N", help="for each solve; default: 1")
    add("--budget", default="30m", help="wall time, such as 90s, 30m (default) or 2h")
    add("--cores", type=count, metavar="N", help="for the whole fit; default: all")
    add("--workdir", type=Path, metavar="D", help="default: .mipguide/ beside POLICY")

    add = own["solve"]
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE_OR_DIR",
        help="a folder stands for all its instances",
    )
    add("--policy", type=Path, metavar="P", help=POLICY)
    add(
        "--solver",
        type=str.lower,
        help="scip, highs, gurobi or cbc; default: the policy's, or scip",
    )
    add("--seed", default=0, type=seed, metavar="N", help="the solver's; default: 0")
    add("--gap", metavar="G", help="such as 0.01 or 1%%; default: the policy's, or 0")
    add("--threads", type=int, metavar="N", help="for each solve; default: the policy's, or 1")
    add("--jobs", default=1, type=count, metavar="N", help="files to solve at once; default: 1")
    add(
        "--time-limit", type=seconds, metavar="SECONDS", help="for each file; default: the policy's"
    )
    add("--start", type=Path, metavar="SOL", help="a solution to start from, whole or partial")
    add("--solutions", type=Path, metavar="DIR", help="write DIR/NAME.sol for each file")
    add("--record", type=Path, metavar="DIR", help="keep each instance and solution, to fit from")
    add("--json", action="store_true", help="print one JSON object for each file")

    own["show"]("policy", type=Path, metavar="POLICY", help=POLICY)

    add = own["export"]
    add("file", type=Path, metavar="FILE", help="an MPS or LP file")
    add("--policy", required=True, type=Path, metavar="P", help=POLICY)
    add("--out", required=True, type=Path, metavar="DIR", help="for the files NAME.guided.*")

    add = own["generate"]
    add(
        "family",
        type=str.lower,
        metavar="FAMILY",
        help="gisp, sc, ca, mis, setpart, knapsack, lotsizing or general",
    )
    add("--count", default=1, type=_within(int, 1, 100_000), metavar="N", help="default: 1")
    add("--seed", default=0, type=seed, metavar="S", help="another gives other instances")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    add(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="the generator's parameters; see docs/instances.md",
    )
    return whole


def _within(kind: type[Number], least: float, most: float) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return value

    return number
