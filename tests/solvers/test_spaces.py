import re

import gurobipy
import pyscipopt
import pytest

from helpers import brute_force, knapsacks
from mipguide.errors import SolverError
from mipguide.guidance import Guidance
from mipguide.policy.parts import PARTS
from mipguide.solvers import registry, solve

SPACES = {name: registry.entry(name).space for name in registry.names("settings")}
SCIP, GUROBI = SPACES["scip"], SPACES["gurobi"]


def test_every_option_changes_a_real_parameter():
    with gurobipy.Env(params={"OutputFlag": 0}) as env, gurobipy.Model(env=env) as model:
        gurobi = {name: model.getParamInfo(name)[-1] for name in GUROBI.parameters}
    for space, defaults in ((SCIP, pyscipopt.Model().getParams()), (GUROBI, gurobi)):
        assert not space.knobs.keys() & PARTS  # a fit's choices hold both
        assert space.parameters - defaults.keys() == set()
        for option in (option for knob in space.knobs.values() for option in knob.values()):
            assert any(value != defaults[name] for name, value in option.items()), option
        for preset in space.presets.values():
            assert all(option in space.knobs[knob] for knob, option in preset.items())


@pytest.mark.parametrize("solver", SPACES)
def test_every_option_and_preset_keeps_the_optimum(solver):
    space, problem = SPACES[solver], knapsacks(2, columns=12)
    single = [{knob: option} for knob, options in space.knobs.items() for option in options]
    guidances = [Guidance(settings=space.settings(c)) for c in [*single, *space.presets.values()]]
    runs = [solve(problem, guidance, solver=solver) for guidance in guidances]
    assert [run.objective for run in runs] == pytest.approx([brute_force(problem)] * len(runs))
    assert len({run.nodes for run in runs}) > 1


def test_tolerances_gaps_and_limits_are_out_of_reach():
    names = SCIP.parameters | GUROBI.parameters
    assert not [name for name in names if re.search("numerics|limits/|Tol|Gap|Limit", name)]
    with pytest.raises(SolverError, match="'limits/gap' is not a search setting"):
        solve(knapsacks(0), Guidance(settings={"limits/gap": 0.5}))
