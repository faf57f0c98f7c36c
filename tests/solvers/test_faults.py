"""A solver that crashes, hangs or runs out of memory."""

import ctypes
import os
import resource
import signal
import time

import pandas as pd
import psutil
import pytest

from helpers import brute_force, config, knapsacks
from mipguide.experiments.reporting import tables
from mipguide.experiments.stages.evaluate import evaluate
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.solvers import Limits, solve_apart, solving
from mipguide.solvers.cbc import cgl
from mipguide.solvers.files import write_problem
from mipguide.solvers.scip.solver import Scip


def crash(*_):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)  # past pytest's own handler
    ctypes.string_at(0)


def exhaust(_):
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms,) * 2)
    return bytearray(2**31)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (crash, "crashed"),
        (lambda _: os.kill(os.getpid(), signal.SIGKILL), "ran out of memory"),
        (exhaust, "ran out of memory"),
        (lambda _: time.sleep(600), "hung past its time limit"),
    ],
    ids=["segfault", "killed by the kernel", "allocation fails", "hang"],
)
def test_a_fault_gives_an_error_run_and_leaves_no_process(monkeypatch, fault, cause):
    monkeypatch.setattr(Scip, "optimise", fault)
    monkeypatch.setattr(solving, "GRACE", 2)
    before = psutil.Process().children()
    run = solve_apart(knapsacks(0), Guidance(), Limits(0.1), 0, "scip")
    assert (run.status, run.objective) == ("error", None)
    assert cause in run.fault
    assert psutil.Process().children() == before


def test_a_crash_costs_one_run_and_shows_in_the_table(tmp_path, monkeypatch):
    monkeypatch.setattr(Scip, "prioritise", crash)
    write_problem(problem := knapsacks(0), tmp_path / "a.mps")
    names = ["default", "degree", "reseeded"]
    evaluate(
        *(
            tmp_path / "a.mps",
            [],
            tmp_path,
            {"family": "f", "instance": "a"},
            config().solving("sc", "backdoors"),
        ),
        *([1], names, {name: {"kind": name} for name in names}, 8, tmp_path / "runs.csv"),
    )
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert list(runs["status"]) == ["optimal", "error", "optimal"]
    assert runs["objective"][2] == pytest.approx(brute_force(problem))
    assert "degree: the solver crashed" in runs["remark"][1]
    table = tables.comparison(runs, names, 1)
    assert list(table["errors"]) == [0, 1, 0]
    assert table["mean"][1] >= config().time_limit


def test_separators_that_crash_leave_an_empty_pool(monkeypatch):
    assert len(Case(knapsacks(0)).pool) > 0
    monkeypatch.setattr(cgl.Separator, "separate", crash)
    assert len(Case(knapsacks(0)).pool) == 0
