import gzip
import time

from experiment import wait_for
from helpers import knapsacks
from mipguide.instances import copies
from mipguide.runtime import progress
from mipguide.solvers.files import read_problem, write_problem


def test_copies_hold_the_models_and_are_made_once(tmp_path):
    plain, packed = tmp_path / "a.mps", tmp_path / "b.MPS.GZ"
    write_problem(knapsacks(0), plain)
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    expected = read_problem(plain).digest
    sources = {tmp_path / "copies/1.mps.gz": plain, tmp_path / "copies/2.mps.gz": packed}
    copies.store_missing(sources, threads=2)
    plain.unlink()
    packed.write_bytes(b"overwritten")
    copies.store_missing(sources, threads=2)
    assert [read_problem(copy).digest for copy in sources] == [expected, expected]


def test_a_long_wait_is_reported_until_it_ends(monkeypatch, capfd):
    monkeypatch.setattr(progress, "HEARTBEAT_SECONDS", 0.02)
    with progress.heartbeat("reading past"):
        shown = wait_for(lambda: capfd.readouterr().err, 20)
    assert shown.startswith("reading past: ")
    capfd.readouterr()
    time.sleep(0.1)
    assert not capfd.readouterr().err
