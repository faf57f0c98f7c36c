"""What each way in loads, and what is left without the extra."""

import subprocess
import sys

import pytest

from helpers import brute_force
from mipguide.runtime import extra
from mipguide.solvers.files import write_problem
from small_policy import PROBLEM, policy_for


def test_only_training_imports_torch():
    script = """
import importlib, pkgutil, sys
from mipguide import cli
from mipguide.experiments import methods, stages
for package in (methods, stages):
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def without_the_extra(*arguments):
    script = f"import sys; sys.modules.update(dict.fromkeys({(*extra.WORKFLOW, 'h5py', 'yaml')}))\n"
    script += "from mipguide.cli import main; sys.exit(main())"
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )


def test_without_the_extra_cuts_are_skipped_and_run_names_the_install(tmp_path):
    write_problem(PROBLEM, tmp_path / "a.mps")
    policy_for("scip").save(tmp_path / "p")
    line = without_the_extra("solve", tmp_path / "a.mps", "--policy", tmp_path / "p").stdout
    assert float(line.split()[3].strip(",")) == pytest.approx(brute_force(PROBLEM))
    assert f"guided, cuts skipped: they need {extra.INSTALL}" in line
    refused = without_the_extra("run")
    assert (refused.returncode, extra.INSTALL in refused.stderr) == (2, True)
