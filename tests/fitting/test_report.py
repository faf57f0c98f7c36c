"""The report of a fit, on planted times."""

import re
from dataclasses import dataclass

import pytest

from mipguide.fitting.report import render
from mipguide.guidance import Guidance
from mipguide.instances import GENERATORS
from mipguide.solvers import glossary, registry, solve
from simulation import Family, simulate

NAMES = [f"<b>day {number}" for number in range(30)]


@dataclass
class Traced(Family):
    """The first solution takes a quarter of each solve, and the last comes at a half."""

    def time(self, trial, policy, cpu_share=1):
        result = super().time(trial, policy, cpu_share)
        found = (result.seconds / 4, 110), (result.seconds / 2, 100)
        return result._replace(objective=100, bound=99, incumbents=found, bounds=((0, 50),))


def cells(page, first):
    row = re.search(rf"{first}.*?</td>(.*?)</tr>", page, re.DOTALL)[1]
    return [float(number) for number in re.findall(r"[\d.]+", row)]


def test_it_gives_the_planted_gain_its_cause_and_its_use():
    profile = {"highs": {"strong_branching": (0.6, False)}}
    effects = {("highs", "strong_branching", "light"): 0.4}
    fit, policy, _ = simulate(Traced({"scip": 9, "highs": 3}, effects, profile, noise=0.05))
    page = render(fit, policy, NAMES, "it's <b>.policy")
    assert cells(page, "Strong branching: less") == [pytest.approx(2, abs=0.6), 60]
    assert int(re.search(r"saved, or (\d+)%", page)[1]) == pytest.approx(60, abs=5)
    first, after = cells(page, "To a first solution"), cells(page, "After it")
    assert after == pytest.approx([2 * seconds for seconds in first], rel=0.02)
    assert "The answers agree" in page and "than default SCIP" in page
    assert page.count("<svg") == 3 and "<b>" not in page and "What to try next" not in page


def test_with_no_gain_it_says_what_to_try():
    fit, policy, _ = simulate(Traced({"highs": 3}, noise=0))
    page = render(fit, policy, NAMES, "p")
    assert "The best candidate" in page and "--budget 60m" in page and "--solver auto" in page


@pytest.mark.parametrize("solver", registry.names("settings"))
def test_settings_lead_back_to_their_knobs_and_so_to_words(solver):
    space = registry.entry(solver).space
    for knob, options in space.knobs.items():
        assert knob in glossary.KNOBS
        for option in options:
            assert space.choices(space.settings({knob: option})) == {knob: option}


@pytest.mark.parametrize("solver", registry.names("auto"))
def test_a_profiled_solve_notes_valid_bounds(solver):
    run = solve(GENERATORS["gisp"](nodes=50).generate(0), Guidance(), solver=solver, profile=True)
    sign = 1 if run.bounds[0][1] <= run.objective else -1
    bounds = [sign * bound for _, bound in run.bounds]
    assert (
        len(bounds) > 1 and bounds == sorted(bounds) and bounds[-1] <= sign * run.objective + 1e-6
    )
