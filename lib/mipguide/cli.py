"""The `mipguide` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import json
import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mipguide.errors import InputError
from mipguide.runtime import start_up
from mipguide.version import __version__

if TYPE_CHECKING:
    from mipguide.api.solving import Result

Number = TypeVar("Number", int, float)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        if arguments[:1] in (["solve"], ["export"]):
            start_up.shorten()
    if arguments and arguments[0] == "run":  # the rest is Snakemake's to parse
        return _run(arguments[1:])
    options = _parser().parse_args(arguments)
    try:
        code = options.command(options)
        sys.stdout.flush()
        return code
    except InputError as error:
        return _refuse(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mipguide", description="Make MIP solvers faster.")
    parser.add_argument("--version", action="version", version=f"mipguide {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    seed = _within(int, 0, 2_000_000_000)

    fit = commands.add_parser("fit", help="learn a policy from a folder of past instances")
    fit.set_defaults(command=_fit)
    fit.add_argument("folder", type=Path, metavar="DIR")
    fit.add_argument("--out", required=True, type=Path, metavar="POLICY")
    fit.add_argument("--solver", default="auto", help="default: the better of SCIP and HiGHS")
    fit.add_argument(
        "--gap", default="0", metavar="G", help="stop at this gap, such as 0.01 or 1%%"
    )
    fit.add_argument(
        "--time-limit",
        type=_within(float, 0, math.inf),
        metavar="SECONDS",
        help="fit for the best solution within this time, and not for a proof",
    )
    fit.add_argument("--threads", default=1, type=int, metavar="N", help="for each solve")
    fit.add_argument("--budget", default="30m", help="wall time, such as 90s, 30m (default) or 2h")
    fit.add_argument("--cores", type=_within(int, 1, 4096), metavar="N", help="default: all")
    fit.add_argument("--workdir", type=Path, metavar="D", help="default: .mipguide/ beside POLICY")

    solve = commands.add_parser("solve", help="solve MPS or LP files, plain or compressed")
    solve.set_defaults(command=_solve)
    solve.add_argument("files", nargs="+", type=Path, metavar="FILE")
    solve.add_argument("--policy", type=Path, metavar="P")
    solve.add_argument("--solver", type=str.lower)
    solve.add_argument("--seed", default=0, type=seed, metavar="N")
    solve.add_argument(
        "--gap", metavar="G", help="such as 0.01 or 1%%; default: the policy's, or 0"
    )
    solve.add_argument("--threads", type=int, metavar="N", help="default: the policy's, or 1")
    solve.add_argument("--time-limit", type=_within(float, 0, math.inf), metavar="SECONDS")
    solve.add_argument("--start", type=Path, metavar="SOL", help="a solution, whole or partial")
    solve.add_argument("--solutions", type=Path, metavar="DIR", help="write DIR/NAME.sol for each")
    solve.add_argument("--json", action="store_true", help="print one JSON object for each file")

    export = commands.add_parser("export", help="write a file's guidance in the solver's formats")
    export.set_defaults(command=_export)
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--policy", required=True, type=Path, metavar="P")
    export.add_argument("--out", required=True, type=Path, metavar="DIR")

    commands.add_parser("run", help="run the experiments' workflow, with Snakemake's arguments")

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


def _run(arguments: Sequence[str]) -> int:
    from mipguide.experiments import launch
    from mipguide.runtime import extra

    if not extra.installed(extra.WORKFLOW):
        return _refuse(f"the experiments need the extra `full`: {extra.INSTALL}")
    command = launch.snakemake(arguments)
    return os.execv(command[0], command)


def _fit(options: argparse.Namespace) -> int:
    from mipguide.api.fitting import fit, report_path

    out = options.out
    names = "solver", "budget", "cores", "workdir", "gap", "threads", "time_limit"
    policy = fit(options.folder, out, **{name: getattr(options, name) for name in names})
    print(*policy.verdict(), f"Policy: {out}", f"Report: {report_path(out)}", sep="\n")
    return 0


def _solve(options: argparse.Namespace) -> int:
    """Goes on past a bad file. Exits 2 if there was one, else 1 if a solver failed."""
    from mipguide.api.solving import solve, with_defaults
    from mipguide.solvers.solutions import solution_paths

    stopping = options.time_limit, options.gap, options.threads
    policy, solver, _ = with_defaults(options.policy, options.solver, *stopping)
    outputs = solution_paths(options.files, options.solutions) if options.solutions else {}
    code, times = 0, []
    for path in options.files:
        result = None
        try:
            result = solve(path, policy, solver, options.seed, *stopping, options.start)
        except InputError as error:
            code = _refuse(error)
        if outputs:  # before the line, which tells a reader that the file is there
            code = max(code, _keep_solution(result, outputs[path]))
        if result:
            print(_describe(result, options.json), flush=True)
            times.append(result.seconds + result.overhead_seconds)
            code = max(code, result.status == "error")
    if len(times) > 1 and not options.json:
        print(f"{len(times)} files in {sum(times):.2f} s", file=sys.stderr)
    return int(code)


def _keep_solution(result: "Result | None", path: Path) -> int:
    """Write today's solution, or else take an earlier one out of its place."""
    from mipguide.solvers.solutions import set_aside, write_solution

    try:
        if result and result.values is not None and result.objective is not None:
            renamed = write_solution(result.objective, result.values, path)
        else:
            renamed = set_aside(path)
    except InputError as error:
        return _refuse(error)
    if renamed:
        print(f"mipguide: the earlier {path} is now {renamed.name}", file=sys.stderr)
    return 0


def _describe(result: "Result", as_json: bool) -> str:
    if as_json:
        left_out = {"values"} if result.reason else {"values", "reason"}
        return json.dumps({k: v for k, v in vars(result).items() if k not in left_out})
    parts = [result.status.replace("_", " ")]
    if result.objective is not None:
        parts.append(f"objective {result.objective:.10g}")
    if result.status == "time_limit" and result.bound is not None:
        parts.append(f"bound {result.bound:.10g}")
    if result.gap:
        parts.append(f"gap {100 * result.gap:.3g}%")
    parts += [f"{result.nodes} nodes", f"{result.seconds + result.overhead_seconds:.2f} s"]
    if result.status == "error":
        parts.append(result.reason)
    elif result.guided:
        parts += ["guided", result.reason] if result.reason else ["guided"]
    elif result.reason:
        parts.append(f"not guided ({result.reason})")
    return f"{result.instance}: {', '.join(parts)}"


def _export(options: argparse.Namespace) -> int:
    from mipguide.api.exporting import export
    from mipguide.policy import Policy

    print(*export(options.file, Policy.load(options.policy), options.out), sep="\n")
    return 0


def _generate(options: argparse.Namespace) -> int:
    from mipguide.errors import unknown
    from mipguide.instances import GENERATORS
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
