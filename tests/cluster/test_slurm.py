"""The SLURM profile, on the one-node cluster that scripts/test-slurm starts."""

import os
import subprocess
import time

import pandas as pd
import pytest

from experiment import Experiment, wait_for
from helpers import PROJECT

pytestmark = pytest.mark.skipif(
    "MIPGUIDE_TEST_SLURM" not in os.environ, reason="run by scripts/test-slurm"
)
TINY = {
    "instances": {"train": 1, "validation": 0, "test": 3, "large": 0},
    "families": {"gisp": {"small": {"nodes": 40}}},
    "methods": {"ranker": {"epochs": 2}},
    "tables": {"backdoors": {"methods": ["degree", "ranker"]}},
}


def jobs():
    """Each job's id, comment (which names its rule), state, memory and time."""
    command = ["squeue", "--states=all", "--noheader", "--sort=i", "--format=%i %k %T %m %l"]
    return [line.split() for line in subprocess.check_output(command, text=True).splitlines()]


def test_the_workflow_outlives_a_cancelled_job_and_asks_for_more_next_time(tmp_path):
    experiment = Experiment(tmp_path, TINY)
    options = ["--profile", PROJECT / "workflow/profiles/slurm"]
    options += ["--slurm-init-seconds-before-status-checks", "2"]
    with (
        (tmp_path / "log").open("w") as log,
        experiment.start("backdoors", *options, cores=None, stdout=log) as process,
    ):
        first = wait_for(lambda: [job for job in jobs() if "count_branchings" in job[1]])[0]
        subprocess.run(["scancel", first[0]], check=True)
        most = 0
        while process.poll() is None:
            most = max(most, sum(job[2] in ("PENDING", "RUNNING") for job in jobs()))
            time.sleep(0.5)
    assert process.returncode == 0, (tmp_path / "log").read_text()[-5000:]
    assert list(pd.read_csv(experiment.results / "runs.csv")["status"]) == ["optimal"] * 9
    tries = [job[2:5] for job in jobs() if "count_branchings" in job[1]]
    assert tries == [["CANCELLED", "4000M", "6:00"], ["COMPLETED", "8000M", "12:00"]]
    assert sum("evaluate_instance" in job[1] for job in jobs()) == 3  # one for all methods
    assert most == 3  # whatever the submit host's cores
