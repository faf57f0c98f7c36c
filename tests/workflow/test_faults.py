"""Interrupted, doubled and damaged runs of the workflow."""

import os
import shutil
import signal
import subprocess

import pandas as pd
import psutil
import pytest

from experiment import Experiment, wait_for
from mipguide.learning.model import Model
from mipguide.runtime.writing import SCRATCH

TINY = {
    "instances": {"train": 1, "validation": 0, "test": 1, "large": 0},
    "families": {"gisp": {"small": {"nodes": 52}}},
    "backdoors": {"size": 4, "candidates": 5, "mcts": {"evaluations": 20}},
    "methods": {"cl": {"epochs": 2}},
    "tables": {"backdoors": {"methods": ["reseeded", "degree", "random", "cl"]}},
}


def solves(experiment):
    return {p: p.stat().st_mtime_ns for p in experiment.results.glob("solves/*/[!.]*.json")}


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """Stopped in four of its stages, each time in another way, and then run to its end."""
    experiment = Experiment(tmp_path_factory.mktemp("faults"), TINY)
    experiment.kept = {}
    for rule, send, number in [
        ("search_backdoors", os.killpg, signal.SIGINT),
        ("time_candidates", os.kill, signal.SIGKILL),
        ("train_method", os.kill, signal.SIGTERM),
        ("evaluate_instance", os.killpg, signal.SIGKILL),
    ]:
        with experiment.start(
            "backdoors",
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            wait_for(lambda rule=rule: any(experiment.results.glob(f"logs/{rule}/**/*.log")))
            if rule in ("time_candidates", "evaluate_instance"):
                count = len(solves(experiment))
                wait_for(lambda count=count: len(solves(experiment)) > count)
            jobs = psutil.Process(process.pid).children(recursive=True)
            send(process.pid, number)
        assert process.returncode != 0
        wait_for(lambda jobs=jobs: all(map(gone, jobs)))
        experiment.kept |= solves(experiment)
    (experiment.results / "solves" / f"{SCRATCH}1.half.json").write_text("{")
    experiment.run("backdoors")
    return experiment


def test_it_finishes_and_repeats_no_finished_solve(experiment):
    assert list(pd.read_csv(experiment.results / "runs.csv")["status"]) == ["optimal"] * 5
    assert len(experiment.kept) >= 7
    assert experiment.kept.items() <= solves(experiment).items()
    assert list(experiment.results.rglob(".*")) == []


@pytest.fixture
def copy(experiment, tmp_path):
    shutil.copytree(experiment.folder, tmp_path, dirs_exist_ok=True)
    return Experiment(tmp_path, TINY)


def test_a_second_run_is_kept_out_and_the_same_seed_gives_the_same_files(copy):
    names = "instances/gisp/train-0000.mps", "searches/gisp/mcts-4/train-0000.h5"
    before = [(copy.results / name).read_bytes() for name in names]
    model = Model.load(copy.results / "models/gisp/cl.h5")
    (copy.results / names[0]).unlink()
    with copy.start("backdoors", "--forceall") as first:
        wait_for((copy.results / names[0]).exists)
        first.send_signal(signal.SIGSTOP)
        second = copy.call("backdoors", "--forceall")
        first.send_signal(signal.SIGCONT)
        first.communicate()
    assert (first.returncode, second.returncode) == (0, 1)
    assert "cannot be locked" in second.stdout
    assert [(copy.results / name).read_bytes() for name in names] == before
    assert (
        Model.load(copy.results / "models/gisp/cl.h5").network.tobytes() == model.network.tobytes()
    )


def test_a_damaged_file_is_named_and_nothing_else_is_lost(copy):
    labels = copy.results / "labels/gisp/mcts-4/train-0000.h5"
    labels.write_bytes(labels.read_bytes()[:500])
    before = solves(copy)
    result = copy.call("backdoors")
    assert (
        "mipguide: results/tiny/labels/gisp/mcts-4/train-0000.h5: not a readable" in result.stdout
    )
    assert "Traceback" not in result.stdout
    assert solves(copy) == before
