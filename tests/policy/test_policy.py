"""Solving with a policy, by command and by function."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest

import mipguide
from helpers import brute_force
from mipguide import Policy
from mipguide.cli import main
from mipguide.experiments.methods.ranker import BranchingRanker
from mipguide.instances import GENERATORS
from mipguide.learning.backdoors.labels import Branchings
from mipguide.learning.case import Case
from mipguide.learning.model import Sample
from mipguide.policy.family import Summary, traits
from mipguide.solvers import solve
from mipguide.solvers.scip.solver import Scip
from small_policy import PROBLEM, policy_for


@pytest.fixture(scope="module")
def network():
    sample = Sample("", Case(PROBLEM).graph, Branchings.of(solve(PROBLEM, statistics=True)))
    return (
        BranchingRanker(kind="ranker", epochs=1, width=8).train([sample], [], 0).network.tobytes()
    )


def test_a_policy_comes_back_whole_and_solves_without_torch(tmp_path, file, network):
    (policy := policy_for("scip", network)).save(tmp_path / "p")
    assert Policy.load(tmp_path / "p") == policy
    script = "import sys, mipguide; r = mipguide.solve(*sys.argv[1:]); "
    script += "print(r.guided, 'torch' in sys.modules, r.objective)"
    output = subprocess.check_output([sys.executable, "-c", script, file, tmp_path / "p"]).split()
    assert output[:2] == [b"True", b"False"]
    assert float(output[2]) == pytest.approx(brute_force(PROBLEM))


def test_other_sizes_are_alike_and_other_families_are_not():
    sizes = {"gisp": "nodes", "sc": "rows", "ca": "bids", "mis": "nodes", "lotsizing": "periods"}
    for family, size in sizes.items():
        small = GENERATORS[family]()
        summary = Summary.of([traits(small.generate(seed)) for seed in range(2)])
        large = small.model_copy(update={size: getattr(small, size) * 3 // 2}).generate(9)
        assert summary.unlike(large) == ""
        for other in sizes.keys() - {family}:
            assert summary.unlike(GENERATORS[other]().generate(0)), (family, other)


def test_names_order_and_the_way_a_row_is_written_change_nothing(network):
    order = np.arange(PROBLEM.columns)[::-1]
    turned = dataclasses.replace(
        PROBLEM,
        cost=PROBLEM.cost[order],
        matrix=PROBLEM.matrix[:, order],
        names=tuple(f"other {PROBLEM.names[j]}" for j in order),
    )
    ours, theirs = (policy_for("scip", network).guide(Case(p)) for p in (PROBLEM, turned))
    assert {f"other {name}": p for name, p in ours.priorities.items()} == theirs.priorities
    packing = GENERATORS["mis"](nodes=20).generate(0)
    sides = {"row_lower": -packing.row_upper, "row_upper": -packing.row_lower}
    assert traits(dataclasses.replace(packing, matrix=-packing.matrix, **sides)) == traits(packing)


def test_the_command_says_why_a_file_is_not_guided(tmp_path, file, capfd):
    policy_for("scip").save(tmp_path / "p")
    (tmp_path / "lp.lp").write_text("min\n x\nst\n x >= 2\nend\n")
    command = ["solve", str(file), str(tmp_path / "lp.lp"), "--policy", str(tmp_path / "p")]
    assert main([*command, "--json"]) == 0
    alike, unlike = map(json.loads, capfd.readouterr().out.splitlines())
    assert alike["guided"] and alike["overhead_seconds"] > 0
    assert (unlike["guided"], unlike["objective"]) == (False, 2)
    assert "share of binary variables is 0" in unlike["reason"]
    assert main([*command, "--solver", "cbc"]) == 2
    assert "fitted for scip" in capfd.readouterr().err


def test_a_guided_solve_that_fails_is_solved_again_by_default(file, monkeypatch):
    monkeypatch.setattr(Scip, "prioritise", lambda *_: 1 / 0)
    result = mipguide.solve(file, policy_for("scip"))
    assert (result.status, result.guided) == ("optimal", False)
    assert result.objective == pytest.approx(brute_force(PROBLEM))
