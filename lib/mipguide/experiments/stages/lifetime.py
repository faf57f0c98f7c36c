"""Whatever way a run ends, the next one starts with no clean-up by hand."""

import atexit
import fcntl
import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from mipguide.runtime.writing import SCRATCH

OWNER = "MIPGUIDE_WORKFLOW_PID"


def join(results: Path) -> IO[str]:
    """Hold the file that this gives for as long as the workflow runs in the working folder.

    The system drops that lock when a process dies. So if no one else holds it, Snakemake's locks
    and our scratch files are a killed run's. If someone does, Snakemake's locks still apply.
    """
    Path(".snakemake").mkdir(exist_ok=True)
    file = Path(".snakemake/mipguide.lock").open("a+")  # noqa: SIM115
    with suppress(OSError):  # held, or a file system without locks
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if any(Path(".snakemake/locks").glob("*")):
            for scratch in results.rglob(f"{SCRATCH}*"):
                scratch.unlink(missing_ok=True)
            shutil.rmtree(".snakemake/locks")
    with suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_SH)
    return file


def end_with_the_workflow() -> None:
    """In a job. An orphan would take a core from the next run, and repeat its work."""
    if OWNER not in os.environ:
        return

    def check(*_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(os.environ[OWNER])).status() != psutil.STATUS_ZOMBIE:
                return
        os._exit(1)

    signal.signal(signal.SIGALRM, check)
    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
