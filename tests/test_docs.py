"""The docs' examples, run in order on each page. Instances and budgets are shrunk, and runs dry."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pyscipopt
import pytest
import yaml

from commitment_pulp import commitment
from helpers import PROJECT, config
from mipguide import Policy, solve
from mipguide.instances import GENERATORS
from mipguide.solvers.files import write_problem

PAGES = [PROJECT / "README.md", PROJECT / "config/README.md", *sorted(PROJECT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(sh|python|yaml)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SMALLER = {
    r"\s+# .*": "",
    r"^scripts/(setup|test).*|.*config/paper.yaml.*": "",  # these have tests of their own
    r"^(?:scripts/|mipguide )run(.*)": r"mipguide run\1 --dry-run --quiet all",
    r"^(mipguide generate gisp.*)": r"\1 --set nodes=20",
    r"range\(20\)": "range(12)",
    r'(budget[ ="]+)\w+': r"\g<1>10s",
    r"(mipguide fit .*--time-limit )\w+": r"\g<1>0.15",
}


def shrunk(code):
    for pattern, replacement in SMALLER.items():
        code = re.sub(pattern, replacement, code, flags=re.MULTILINE)
    return code


def shell(code):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    done = subprocess.run(
        ["bash", "-ec", code], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, code + done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def model(tmp_path, monkeypatch):
    """In a folder with the files that the examples take for granted."""
    monkeypatch.chdir(tmp_path)
    paths = ["today.mps", "today/a.mps", *(f"past/{index}.mps" for index in range(20))]
    for seed, path in enumerate(paths):
        write_problem(GENERATORS["gisp"](nodes=20).generate(seed), Path(path))
    Path("policies").symlink_to(PROJECT / "policies")
    Policy.load("policies/gisp.policy").save("crew.policy")
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem("today.mps")
    return model


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_examples_run_and_links_lead_somewhere(page, model):
    text, names = page.read_text(), {"model": model, "commitment": commitment}
    for file, language, code in BLOCK.findall(text):
        if language == "yaml":
            config(yaml.safe_load(code))
            Path(file or "unnamed.yaml").write_text(code)
        elif language == "python":
            exec(shrunk(code), names)
        else:
            shell(shrunk(code))
    if "model.optimize()" in text:
        assert model.getObjVal() == pytest.approx(solve("today.mps").objective)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_picture_of_the_dag_is_the_workflows(model):
    graph = shell("mipguide run --rulegraph mermaid-js")
    rules = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(rules[a], rules[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    drawn = re.findall(r"(\w+) --> (.*)", (PROJECT / "docs/architecture.md").read_text())
    drawn = {(rule, later) for rule, rest in drawn for later in rest.split(" & ")}
    assert drawn <= edges
    assert {rule for edge in drawn for rule in edge} == set(rules.values()) - {"all"}


@pytest.mark.parametrize("family", ["gisp", "sc", "ca", "mis"])
def test_a_published_policy_guides_a_fresh_instance(family, tmp_path):
    write_problem(GENERATORS[family]().generate(0), tmp_path / "fresh.mps")
    policy = PROJECT / "policies" / f"{family}.policy"
    assert policy.stat().st_size < 2e6
    assert solve(tmp_path / "fresh.mps", policy, time_limit=0.2).guided
