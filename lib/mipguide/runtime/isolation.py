"""Native code in a process of its own, so that its crash or hang costs one call and no more."""

import ctypes
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
PR_SET_PDEATHSIG = 1
_is_isolated = False


class CrashError(Exception):
    """The process died, hung or ran out of memory."""


class OutOfTimeError(Exception):
    """An `alarm` went off."""


def isolated(work: Callable[[], T], patience: float | None = None) -> T:
    """The result of `work` in a forked process, which is killed after `patience` seconds."""
    global _is_isolated
    reader, writer = Pipe(duplex=False)
    parent = os.getpid()
    if (child := os.fork()) == 0:
        try:
            _is_isolated = True
            # Ctrl-C is the parent's to act on. Solvers would catch it, and stop late or not at all.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            die_with(parent)
            with suppress(OSError):  # if memory runs out, the kernel takes this process first
                Path("/proc/self/oom_score_adj").write_text("1000")
            try:
                writer.send((work(), None))
            except BaseException as error:
                writer.send((None, error))
        finally:
            os._exit(0)
    writer.close()
    try:
        if not reader.poll(patience):
            raise CrashError("hung past its time limit")
        result, fault = reader.recv()
    except EOFError:
        result, fault = None, CrashError("crashed or ran out of memory")
        time.sleep(1)  # if the whole job is being killed, our turn comes before this is recorded
    finally:
        reader.close()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if isinstance(fault, MemoryError):
        raise CrashError("ran out of memory")
    if fault is not None:
        raise fault
    return result


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Stop Python code after so long, but only within `isolated`, where the signal is ours."""
    if not _is_isolated or seconds > 1e6:
        yield
        return

    def ring(*_: object) -> None:
        raise OutOfTimeError

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 1e-3))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def die_with(parent: int) -> None:
    """In a child process: leave no orphan that takes a core from the next run's timed solves."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def physical_cores() -> int:
    """Those that this process may use. Times mean something only with one to each solve."""
    import psutil

    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or 1, allowed)
