"""`mipguide solve`: many files, in their order, whatever goes wrong with one."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from mipguide.api.solving import Result, solve, with_defaults
from mipguide.errors import InputError, refuse
from mipguide.runtime.progress import bar
from mipguide.solvers.solutions import set_aside, solution_paths, write_solution

Outcome = Result | InputError


def solve_all(options: Namespace) -> int:
    """Exits 2 if there was a bad file, else 1 if a solver failed."""
    names = "solver", "time_limit", "gap", "threads"
    arguments = {name: getattr(options, name) for name in (*names, "seed", "start", "record")}
    arguments["policy"], *_ = with_defaults(options.policy, *map(arguments.get, names))
    files = [file for path in options.files for file in _instances(path, options.record)]
    outputs = solution_paths(files, options.solutions) if options.solutions else {}
    code, times = 0, []
    with ExitStack() as stack:
        each: Callable[..., Iterator[Outcome]] = map
        if (jobs := min(options.jobs, len(files))) > 1:
            from mipguide.runtime.pool import process_pool

            each = stack.enter_context(process_pool(jobs)).map
        outcomes = each(partial(_outcome, arguments), files)
        layout = "{n}/{total} |{bar}| {remaining} left"
        shown = stack.enter_context(bar(len(files), layout)) if len(files) > 1 else None
        for path, outcome in zip(files, outcomes, strict=True):
            result = outcome if isinstance(outcome, Result) else None
            with nullcontext() if shown is None else shown.external_write_mode():
                code = code if result else refuse(outcome)
                if outputs:  # before the line, which tells a reader that the file is there
                    code = max(code, _keep_solution(result, outputs[path]))
                if result:
                    print(_as_json(result) if options.json else result, flush=True)
                    times.append(result.seconds + result.overhead_seconds)
                    code = max(code, result.status == "error")
            if shown is not None:
                shown.update()
    if len(times) > 1 and not options.json:
        print(f"{len(times)} files in {sum(times):.2f} s", file=sys.stderr)
    return int(code)


def _instances(path: Path, record: Path | None) -> Sequence[Path]:
    if not path.is_dir():
        return [path]
    from mipguide.instances.folder import instance_paths

    return instance_paths(path, skip=record)


def _outcome(arguments: dict[str, Any], path: Path) -> Outcome:
    try:
        return solve(path, **arguments)
    except InputError as error:
        return error


def _keep_solution(result: Result | None, path: Path) -> int:
    """Write today's solution, or else take an earlier one out of its place."""
    try:
        if result and result.values is not None and result.objective is not None:
            renamed = write_solution(result.objective, result.values, path)
        else:
            renamed = set_aside(path)
    except InputError as error:
        return refuse(error)
    if renamed:
        print(f"mipguide: the earlier {path} is now {renamed.name}", file=sys.stderr)
    return 0


def _as_json(result: Result) -> str:
    left_out = {"values"} if result.reason else {"values", "reason"}
    return json.dumps({k: v for k, v in vars(result).items() if k not in left_out})
