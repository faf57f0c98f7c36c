"""Every part keeps to one protocol, and a learned method becomes parts that guide as it does."""

import pytest

from helpers import config
from mipguide import Policy
from mipguide.experiments.methods import build
from mipguide.instances import GENERATORS
from mipguide.learning.backdoors.gat import Gat
from mipguide.learning.backdoors.gat_training import export
from mipguide.learning.case import Case
from mipguide.learning.model import Model
from mipguide.policy.parts import PARTS
from mipguide.solvers import solve

PROBLEM = GENERATORS["lotsizing"](items=3, periods=8).generate(0)
PLAIN = Policy(solver="scip", solver_version="1")


@pytest.mark.parametrize("name", sorted(PARTS.keys() - {"settings"}))
def test_each_rule_is_stored_described_and_keeps_the_optimum(name, tmp_path):
    optimum = solve(PROBLEM, solver="highs").objective
    for part in PARTS[name].by_rule().values():
        PLAIN.with_parts(part).save(tmp_path / "p")
        policy = Policy.load(tmp_path / "p")
        assert policy.parts == {name: part} and part.describe()
        assert (guidance := policy.guide(Case(PROBLEM)))
        assert solve(PROBLEM, guidance).objective == pytest.approx(optimum)


def untrained(pooled):
    graph = Case(PROBLEM).graph
    return Model(export(Gat([graph], pooled=pooled, width=8, heads=2), graph))


@pytest.mark.parametrize(
    "chain",
    [
        [("cl", False)],
        [("scorer", True)],
        [("cl", False), ("cl_cls", True)],
        [("ranker", False), ("ranked", {"choice": 0})],
        [("distance", None), ("adaptive_cuts", {"choice": 9})],
    ],
    ids=lambda chain: chain[-1][0],
)
def test_a_method_and_its_policy_give_the_same_guidance(chain, tmp_path):
    guide, parts = None, []
    for name, learned in chain:
        method = build(config().method_values(name))
        model = untrained(learned) if isinstance(learned, bool) else Model(details=learned or {})
        guide, parts = method.ready(model, guide), method.parts(model, parts, "scip")
    PLAIN.with_parts(*parts).save(tmp_path / "p")
    expected = guide(Case(PROBLEM))
    assert expected or name == "cl_cls"  # which may decline
    assert Policy.load(tmp_path / "p").guide(Case(PROBLEM)) == expected
