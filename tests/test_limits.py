"""Time limits, Ctrl-C, lack of memory and closed pipes, as a user of `solve` meets them."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import mipguide
from experiment import wait_for
from helpers import brute_force, knapsacks
from mipguide import Policy
from mipguide.cli import main
from mipguide.policy.parts.priorities import Priorities
from mipguide.policy.parts.settings import Settings
from mipguide.solvers import registry
from mipguide.solvers.files import write_problem
from mipguide.solvers.relaxation import Relaxation

MIPGUIDE = Path(sys.executable).with_name("mipguide")
POLICY = Policy(solver="scip", solver_version="1").with_parts(
    Settings(parameters={"conflict/enable": False}), Priorities()
)
STUCK = """
import ctypes, sys
from mipguide.cli import main
from mipguide.solvers.relaxation import Relaxation
Relaxation.root = lambda _: (open("stuck", "w"), ctypes.PyDLL(None).system(b"exec sleep 30"))
sys.exit(main())
"""


def test_guidance_that_outlasts_its_share_of_the_limit_is_skipped(tmp_path, monkeypatch):
    def spin(_):
        while True:
            pass

    monkeypatch.setattr(Relaxation, "root", spin)
    write_problem(problem := knapsacks(0), tmp_path / "a.mps")
    result = mipguide.solve(tmp_path / "a.mps", POLICY, time_limit=4)
    assert result.objective == pytest.approx(brute_force(problem))
    assert (
        result.reason == "priorities skipped: they need more than the 0.8 s that guidance may take"
    )
    assert result.guided  # by the settings
    assert result.overhead_seconds > 0.1  # the time that was lost counts


def interrupted(command, folder, ready):
    """The exit code and the messages after a Ctrl-C."""
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: ready(psutil.Process(process.pid)))
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGINT)
            code = process.wait(20)
            assert not children[0].is_running()
            for child in children[1:]:
                child.kill()
            return code, process.stderr.read()
        finally:
            process.kill()


def test_ctrl_c_stops_guidance_that_is_in_native_code(tmp_path):
    write_problem(knapsacks(0), tmp_path / "a.mps")
    POLICY.save(tmp_path / "p")
    command = [sys.executable, "-c", STUCK, "solve", "a.mps", "--policy", "p"]
    assert interrupted(command, tmp_path, lambda _: (tmp_path / "stuck").exists()) == (130, "")


@pytest.mark.parametrize("solver", registry.names())
def test_ctrl_c_stops_a_solver(tmp_path, solver):
    def solving(process):
        time.sleep(0.1)
        return any(child.cpu_times().user > 0.2 for child in process.children())

    write_problem(knapsacks(0, columns=200, rows=30), tmp_path / "a.mps")
    assert interrupted([MIPGUIDE, "solve", "a.mps", "--solver", solver], tmp_path, solving) == (
        130,
        "",
    )


def test_gurobi_out_of_memory_costs_one_file(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("gurobi.env").write_text("SoftMemLimit 0.002\n")
    write_problem(knapsacks(0, columns=200, rows=30), Path("large.mps"))
    Path("small.lp").write_text("min\n x\nst\n x >= 2\nend\n")
    assert main(["solve", "large.mps", "small.lp", "--solver", "gurobi", "--json"]) == 1
    large, small = map(json.loads, capfd.readouterr().out.splitlines())
    assert (large["reason"], small["objective"]) == ("the solver ran out of memory", 2)


def test_a_closed_pipe_gives_no_traceback(tmp_path):
    write_problem(knapsacks(0), tmp_path / "a.mps")
    command = f"'{MIPGUIDE}' solve a.mps a.mps a.mps a.mps | head -1"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.startswith("a.mps: optimal")
    assert "Error" not in done.stderr
