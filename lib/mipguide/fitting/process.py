"""A fit in a new Python process, whose libraries start no threads beside the timed solves."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from mipguide.errors import DisagreementError, InputError
from mipguide.runtime.isolation import die_with

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
REFUSED = 2
"""The exit code with which the process gives, on its stdout, the message of an `InputError`."""


def run_apart(task: Path, record: Path, started: float) -> None:
    """Run the `FitTask` in a file, and write its `Fit` to `record`. Progress goes to stderr."""
    on_terminal = sys.stderr is sys.__stderr__ and os.isatty(2)
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, task, record, str(started)],
        env=os.environ | ONE_THREAD,
        stdout=subprocess.PIPE,
        stderr=None if on_terminal else subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,  # Ctrl-C is ours to act on
        preexec_fn=partial(die_with, os.getpid()),
    ) as process:
        assert process.stdout
        try:
            for line in process.stderr or ():  # a notebook shows only what passes through Python
                print(line, end="", file=sys.stderr, flush=True)
            message = process.stdout.read()
        except BaseException:
            process.kill()
            raise
    if process.returncode == REFUSED:
        raise InputError(message)
    if process.returncode:
        raise InputError(
            f"the fit ended with exit code {process.returncode}; the same command resumes it"
        )


def _main(task: str, record: str, started: str) -> None:
    from mipguide.fitting.task import FitTask
    from mipguide.runtime.checkpoints import kept_beside

    with os.fdopen(os.dup(1), "w", errors="replace") as messages:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # some solvers print whatever their log level
        try:
            with kept_beside(Path(record), "fit"):
                fit = FitTask.model_validate_json(Path(task).read_bytes()).run(float(started))
                fit.save(Path(record))
        except (InputError, DisagreementError) as error:
            messages.write(str(error))
            sys.exit(REFUSED)


if __name__ == "__main__":
    _main(*sys.argv[1:])
