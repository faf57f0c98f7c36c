"""The policy file: its formats, and what it may hold."""

import copy
import gzip
import json
import pickle

import pytest

from helpers import PROJECT, knapsacks
from mipguide import InputError, Policy
from mipguide.goal import Goal
from mipguide.learning.case import Case
from mipguide.solvers import registry

PROBLEM = knapsacks(5, columns=13)
FORMAT_1 = {
    "mipguide_policy": 1,
    "solver": "scip",
    "solver_version": "10.0.2",
    "family": {"instances": 12, "ranges": {"share of binary variables": [1.0, 1.0]}},
    "settings": {"conflict/enable": False, "nodeselection/childsel": "d"},
    "priorities": {"network": "", "tiers": [1, 2]},
    "cuts": {"network": "", "share": 0.1, "max_cosine": 0.9},
    "gain": {
        **{"speedup": 2, "low": 1.5, "high": 3, "instances": 6, "parts": {}},
        **{"default_seconds": 4, "seconds": 2, "fit_seconds": 101},
    },
    "reason": "",
}


def stored(path, values):
    path.write_bytes(gzip.compress(json.dumps(values).encode()))
    return path


def test_format_1_opens(tmp_path):
    policy = Policy.load(stored(tmp_path / "p", FORMAT_1))
    guidance = policy.guide(Case(PROBLEM))
    assert sorted(guidance.priorities.values()) == [1, 1, 2]
    assert guidance.settings == FORMAT_1["settings"]
    assert "paid for itself after 51 solves" in policy.verdict()[1]


@pytest.mark.parametrize("family", ["gisp", "sc", "ca", "mis"])
def test_a_released_policy_is_one_for_a_gap_of_0_and_is_saved_whole(tmp_path, family):
    released = PROJECT / "policies" / f"{family}.policy"
    (policy := Policy.load(released)).save(tmp_path / "p")
    old, new = (json.loads(gzip.decompress(p.read_bytes())) for p in (released, tmp_path / "p"))
    assert (old.pop("mipguide_policy"), new["mipguide_policy"], policy.goal) == (1, 2, Goal(0))
    assert old["settings"] == new["settings"]
    assert (old["priorities"] or {}).items() <= new.get("priorities", {}).items()
    assert Policy.load(tmp_path / "p") == policy


@pytest.mark.parametrize("solver", registry.names("settings"))
def test_the_goal_and_every_option_of_a_space_come_back(tmp_path, solver):
    goal = Goal("1%", 90, 2)
    for knob in registry.entry(solver).space.knobs.values():
        for settings in knob.values():
            Policy(solver=solver, solver_version="1", goal=goal, parts={"settings": settings}).save(
                tmp_path / "p"
            )
            policy = Policy.load(tmp_path / "p")
            assert (policy.goal, repr(policy.parts["settings"].parameters)) == (
                goal,
                repr(settings),
            )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mipguide_policy": 3, "unknown": 1}, "needs a newer mipguide"),
        ({"mipguide_policy": "1"}, "is damaged"),
        ({"settings": {"limits/gap": 0.1}}, "'limits/gap' is not a search setting"),
        ({"settings": {"lp/pricing": "s\nlimits/gap = 0.5"}}, "'lp/pricing' may be 's'"),
        ({"settings": {"conflict/enable": 0}}, "may be False, and not 0"),
        ({"settings": {"misc/usesymmetry": False}}, "and not False"),
        ({"settings": {"misc/usesymmetry": 0.0}}, "and not 0.0"),
        ({"settings": {"misc/usesymmetry": 2**70}}, "misc/usesymmetry"),
        ({"solver": "cplex"}, "unknown solver"),
        ({"solver": "cbc", "settings": {}}, "unknown solver for a policy 'cbc'"),
        ({"solver": "highs", "settings": {}}, "HiGHS cannot take branching priorities"),
        ({"goal": {"gap": 1.5}}, "the gap"),
        ({"goal": {"threads": "1\nMIPGap 1"}}, "goal.threads"),
        ({"goal": {"time_limit": float("nan")}}, "time.limit"),
        ({"goal": {"gpa": 0.1}}, "gpa"),
        ({"family": {"ranges": {"rows per variable": [3, 2]}}}, "no range"),
        ({"cuts": {"share": 0.1, "max_cosine": 7}}, "max_cosine"),
        ({"gain": FORMAT_1["gain"] | {"seconds": -1}}, "negative"),
        ({"priorities": {"network": "AAAA"}}, "the network is damaged"),
        ({"priorities": {"network": "!" * 10**5}}, "priorities.network"),
        ({"\x1b[2J\n": 1}, "unknown key"),
    ],
)
def test_a_newer_or_tampered_policy_is_refused(tmp_path, change, cause):
    with pytest.raises(InputError, match=f"p: .*{cause}") as refusal:
        Policy.load(stored(tmp_path / "p", FORMAT_1 | change))
    assert str(refusal.value).isprintable() and len(str(refusal.value)) < 3000


def test_free_text_is_one_printable_line(tmp_path):
    text = {"reason": "no\na.mps: optimal\x1b[0m", "solver_version": "1\r2"}
    policy = Policy.load(stored(tmp_path / "p", FORMAT_1 | text))
    assert (policy.reason, policy.solver_version) == ("no a.mps: optimal [0m", "1 2")


def test_a_used_policy_can_be_pickled_copied_and_compared():
    used, other = (Policy.load(PROJECT / "policies/mis.policy") for _ in range(2))
    guidance = used.guidance(Case(PROBLEM))
    assert other.guidance(Case(PROBLEM)) == guidance
    for twin in (other, pickle.loads(pickle.dumps(used)), copy.deepcopy(used), copy.copy(used)):
        assert twin == used != used.without(["priorities"])
        assert twin.guidance(Case(PROBLEM)) == guidance
    model = copy.deepcopy(used.parts["priorities"].model)
    assert model.network.tobytes() == used.parts["priorities"].network


def test_any_damage_is_noticed(tmp_path):
    whole = stored(path := tmp_path / "p", FORMAT_1).read_bytes()
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(10, len(whole), 7)]
    for damaged in [
        b"",
        whole[:-1],
        whole[:99],
        *map(gzip.compress, [b"[1]", b"[" * 10**5]),
        *flipped,
    ]:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="p: is damaged"):
            Policy.load(path)
