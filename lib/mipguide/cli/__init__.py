"""The `mipguide` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import os
import sys
from collections.abc import Sequence

from mipguide.cli.arguments import parser
from mipguide.errors import InputError, refuse
from mipguide.runtime import start_up


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        if arguments[:1] in (["solve"], ["export"]):
            start_up.shorten()
    if arguments and arguments[0] == "run":  # the rest is Snakemake's to parse
        return _run(arguments[1:])
    options = parser().parse_args(arguments)
    commands = {
        "fit": _fit,
        "solve": _solve,
        "show": _show,
        "export": _export,
        "generate": _generate,
    }
    try:
        code = commands[options.command](options)
        sys.stdout.flush()
        return code
    except InputError as error:
        return refuse(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 141


def _run(arguments: Sequence[str]) -> int:
    from mipguide.experiments import launch
    from mipguide.runtime import extra

    if not extra.installed(extra.WORKFLOW):
        return refuse(f"the experiments need the extra `full`: {extra.INSTALL}")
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
    from mipguide.cli.batch import solve_all

    return solve_all(options)


def _show(options: argparse.Namespace) -> int:
    from mipguide.policy import Policy
    from mipguide.policy.account import account

    print(*account(Policy.load(options.policy), str(options.policy)), sep="\n")
    return 0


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
