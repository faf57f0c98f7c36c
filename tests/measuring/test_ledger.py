import dataclasses
import json

import pytest

from helpers import knapsacks
from mipguide.errors import DisagreementError
from mipguide.guidance import Guidance
from mipguide.learning.case import Case
from mipguide.measuring import ledger, trials
from mipguide.measuring.ledger import Ledger
from mipguide.solvers.scip.solver import Scip


def test_a_solve_is_reused_only_if_nothing_about_it_changed(tmp_path, monkeypatch):
    def seconds(problem=0, guidance=None, seed=0, solver="scip"):
        solves = Ledger(tmp_path, knapsacks(problem), solver)
        return solves.solve(Guidance(guidance or {}), 10, seed).seconds

    first = seconds()
    assert seconds() == first
    others = [
        seconds(problem=1),
        seconds(guidance={"v0": 1}),
        seconds(seed=1),
        seconds(solver="cbc"),
    ]
    monkeypatch.setattr(ledger, "cpu_model", lambda: "another")
    assert len({first, *others, seconds()}) == 6


def test_a_failed_solve_stands_for_its_job_and_is_tried_again_by_the_next(tmp_path, monkeypatch):
    def no_memory(_):
        raise MemoryError

    job = Ledger(tmp_path, knapsacks(0), "scip")
    with monkeypatch.context() as patch:
        patch.setattr(Scip, "optimise", no_memory)
        assert job.solve(Guidance(), 10, 0).fault == "the solver ran out of memory"
    assert job.solve(Guidance(), 10, 0).status == "error"
    assert Ledger(tmp_path, knapsacks(0), "scip").solve(Guidance(), 10, 0).status == "optimal"


def test_two_optima_that_disagree_fail(tmp_path):
    solves = Ledger(tmp_path, knapsacks(0), "scip")
    solves.solve(Guidance(), 10, 0)
    (path,) = tmp_path.rglob("*.json")
    entry = json.loads(path.read_text())
    path.write_text(
        json.dumps(entry | dict.fromkeys(["objective", "bound"], entry["objective"] + 0.01))
    )
    solves.solve(Guidance(), 10, 1)
    with pytest.raises(DisagreementError, match="disagree"):
        solves.solve(Guidance(), 10, 0)


def test_a_clear_loser_stops_at_the_cap(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "SHORTEST_CAP", 0)
    solves = Ledger(tmp_path, knapsacks(1, columns=22), "scip")
    timings = trials.time_options(
        solves, Case(solves.problem), [Guidance({"v0": 1})], 60, [0], 0.01
    )
    assert not timings.finished[0]
    assert timings.seconds[0] == pytest.approx(0.01 * timings.default_seconds)
    assert timings.candidates == [(0,)]


def test_a_new_field_of_guidance_cannot_reuse_other_timings():
    @dataclasses.dataclass(frozen=True)
    class Later(Guidance):
        hint: int = 0

    identities = [Later(dive=True, hint=hint).identity for hint in (0, 1, 2)]
    assert identities[0] == Guidance(dive=True).identity
    assert len(set(map(json.dumps, identities))) == 3


def test_the_keys_of_a_released_ledger_still_hold():
    guidance = Guidance({"b": 1, "a": 2}, settings={"lp/scaling": 0, "conflict/enable": False})
    key = '[[["a", 2], ["b", 1]], "", true, ["conflict/enable", false], ["lp/scaling", 0]]'
    assert json.dumps(guidance.identity) == key
    assert json.dumps(Guidance().identity) == '[[], "", true]'
