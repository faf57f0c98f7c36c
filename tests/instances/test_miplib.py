import gzip
import runpy
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from experiment import Experiment
from helpers import PROJECT, SHARED, config, config_file, knapsacks, needs_shared, shared_table
from mipguide.errors import InputError
from mipguide.instances.miplib import Source, fetch
from mipguide.solvers.files import read_problem, write_problem


@pytest.fixture
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "a.mps"
    write_problem(knapsacks(0), path)
    return gzip.compress(path.read_bytes())


@pytest.fixture
def url(archive, monkeypatch):
    bodies = {"/Air.1.mps.gz": archive, "/cut.mps.gz": archive[:-9], "/page.mps.gz": b"<html>"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in bodies else 404)
            self.end_headers()
            self.wfile.write(bodies.get(self.path, b""))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/{{name}}.mps.gz"
        server.shutdown()


def test_the_workflow_downloads_by_name_once(tmp_path, url):
    settings = {"miplib": {"url": url}, "families": {"m": {"miplib": {"test": ["Air.1"]}}}}
    experiment = Experiment(tmp_path, settings)
    experiment.run("instances")
    assert read_problem(tmp_path / "results/miplib/Air.1.mps.gz").columns == 9
    assert "Nothing to be done" in experiment.run("instances", change={"miplib": {"folder": "x"}})


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "404"), ("cut", "ended before"), ("page", "Not a gzipped")]
)
def test_a_bad_download_leaves_no_file_and_says_what_to_do(tmp_path, url, name, cause):
    with pytest.raises(InputError, match=f"{cause}.*by hand"):
        fetch(name, Source(url=url), tmp_path / f"{name}.mps.gz")
    assert not list(tmp_path.iterdir())


def test_a_local_folder_comes_first(tmp_path, url, archive):
    (tmp_path / "absent.mps.gz").write_bytes(archive)
    fetch("absent", Source(url=url, folder=tmp_path), tmp_path / "out" / "absent.mps.gz")
    assert (tmp_path / "out" / "absent.mps.gz").read_bytes() == archive


@needs_shared
def test_the_paper_config_follows_the_rule_and_keeps_relatives_on_one_side():
    families = config(config_file("paper")).families
    named = {**families["setpart"].miplib, "general": families["general"].miplib["test"]}
    choose = runpy.run_path(PROJECT / "scripts/choose_miplib.py")["choose"]
    assert choose(SHARED / "instances/miplib2017.csv") == {k: list(v) for k, v in named.items()}
    assert [len(names) for names in named.values()] == [64, 16, 50, 50, 50]
    group = {r["InstanceInst."]: r["GroupGrou."] for r in shared_table("instances/miplib2017.csv")}
    sides = [{group[name] for name in names} - {"–"} for names in named.values()]
    assert sum(map(len, sides)) == len(set().union(*sides))
