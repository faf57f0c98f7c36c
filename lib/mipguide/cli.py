"""The `mipguide` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import json
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mipguide.errors import InputError, SolverError

if TYPE_CHECKING:
    from mipguide.solvers import Run

Number = TypeVar("Number", int, float)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.command(options)
    except InputError as error:
        return _refuse(error)
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mipguide", description="Make MIP solvers faster.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    seed = _within(int, 0, 2_000_000_000)

    solve = commands.add_parser("solve", help="solve MPS or LP files, plain or gzipped")
    solve.set_defaults(command=_solve)
    solve.add_argument("files", nargs="+", type=Path, metavar="FILE")
    solve.add_argument(
        "--solver", default="scip", type=str.lower, choices=["scip", "gurobi", "cbc"]
    )
    solve.add_argument("--seed", default=0, type=seed, metavar="N")
    solve.add_argument("--time-limit", type=_within(float, 0, math.inf), metavar="SECONDS")
    solve.add_argument("--solutions", type=Path, metavar="DIR", help="write DIR/NAME.sol for each")
    solve.add_argument("--json", action="store_true", help="print one JSON object for each file")

    generate = commands.add_parser("generate", help="write random instances as MPS files")
    generate.set_defaults(command=_generate)
    generate.add_argument("family", type=str.lower, metavar="FAMILY", help="see docs/instances.md")
    generate.add_argument("--count", default=1, type=_within(int, 1, 100_000), metavar="N")
    generate.add_argument("--seed", default=0, type=seed, metavar="S")
    generate.add_argument("--out", required=True, type=Path, metavar="DIR")
    generate.add_argument(
        "--set", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help="e.g. nodes=150"
    )
    return parser


def _within(kind: type[Number], least: float, most: float) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return value

    return number


def _refuse(error: object) -> int:
    print(f"mipguide: {error}", file=sys.stderr)
    return 2


def _solve(options: argparse.Namespace) -> int:
    """Goes on past a bad file. Exits 2 if there was one, else 1 if a solver failed."""
    from mipguide.solvers import Limits, solve
    from mipguide.solvers.files import read_problem, solution_paths, write_solution

    outputs = solution_paths(options.files, options.solutions) if options.solutions else {}
    code = 0
    for path in options.files:
        try:
            problem = read_problem(path)
            limits = Limits(options.time_limit)
            run = solve(problem, limits=limits, seed=options.seed, solver=options.solver)
        except InputError as error:
            code = _refuse(f"{path}: {error}" if isinstance(error, SolverError) else error)
            continue
        print(_describe(path, run, options.json), flush=True)
        if outputs and run.solution is not None:
            write_solution(problem, run.solution, outputs[path])
        code = max(code, run.status == "error")
    return int(code)


def _describe(path: Path, run: "Run", as_json: bool) -> str:
    if as_json:
        fields = ["status", "objective", "bound", "nodes", "seconds", "overhead_seconds"]
        values = {field: getattr(run, field) for field in fields}
        return json.dumps({"instance": str(path), **values, "guided": False})
    parts = [run.status.replace("_", " ")]
    if run.objective is not None:
        parts.append(f"objective {run.objective:.10g}")
    if run.status == "time_limit" and run.bound is not None:
        parts.append(f"bound {run.bound:.10g}")
    return f"{path}: {', '.join(parts)}, {run.nodes} nodes, {run.seconds:.2f} s"


def _generate(options: argparse.Namespace) -> int:
    from mipguide.instances import GENERATORS
    from mipguide.settings import unknown
    from mipguide.solvers.files import write_problem

    if options.family not in GENERATORS:
        raise InputError(unknown("family", options.family, list(GENERATORS)))
    if loose := [pair for pair in options.set if "=" not in pair]:
        raise InputError(f"--set {loose[0]}: expected KEY=VALUE")
    generator = GENERATORS[options.family].parse(
        dict(p.split("=", 1) for p in options.set), "--set"
    )
    for index in range(options.count):
        # The 0 keeps these apart from every split of the workflow's instances.
        problem = generator.generate([options.seed, 0, index])
        # The digest keeps instances with other parameters from overwriting these.
        name = f"{options.family}-{options.seed}-{index:04d}-{problem.digest[:6]}.mps"
        write_problem(problem, options.out / name)
    print(f"Wrote {options.count} {options.family} instances to {options.out}")
    return 0
