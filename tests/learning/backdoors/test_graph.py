import numpy as np
import pytest

from helpers import make_problem
from mipguide.learning.graph import PAPER_FEATURES, Graph


def test_features_of_a_worked_example():
    # max 5a + 2b - c, 3a + 4b <= 5, c - b >= -9: the LP has a = 1, b = 1/2, c = 0, dual 1/2.
    problem = make_problem(
        [5, 2, -1],
        [[3, 4, 0], [0, -1, 1]],
        row_lower=[-np.inf, -9],
        row_upper=[5, np.inf],
        upper=[1, 4, np.inf],
        integer=[True, True, False],
        maximise=True,
    )
    graph, scale, squash = Graph.of(problem), np.sqrt(10), np.arcsinh
    expected = [
        [1, 0, 0, squash(-5 / scale), 1, 1, squash(1), 0, 0, 1, 0, 0, 1, 0, squash(-3.5 / scale)],
        [0, 1, 0, squash(-2 / scale), 1, 1, squash(0.5), 0.5, 0, 0, 0, 1, 0, 0, 0],
        [0, 0, 1, squash(1 / scale), 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, squash(1 / scale)],
    ]
    assert graph.variables[:, :PAPER_FEATURES] == pytest.approx(np.array(expected), abs=1e-6)
    rows = [[squash(1), 1, squash(-0.5 * 5 / scale), 1], [squash(-9 / np.sqrt(2)), -1, 0, 0]]
    assert graph.constraints == pytest.approx(np.array(rows), abs=1e-6)
    assert graph.edges[:2].tolist() == [[0, 0, 1, 1], [0, 1, 1, 2]]
    assert graph.coefficients[graph.edges[2], 0] == pytest.approx([0.6, 0.8, -(0.5**0.5), 0.5**0.5])


@pytest.mark.parametrize(
    "problem",
    [
        make_problem([1, 1], [1, 1], row_lower=3),
        make_problem([-1, 0], [1, -1], 0, 0, upper=np.inf),
        make_problem([0, 0], [[0, 0], [1e12, 1]], upper=1e15, integer=False),
        make_problem([1, 1], []),
    ],
    ids=["infeasible", "unbounded", "empty and free rows", "no rows"],
)
def test_odd_problems_have_finite_features(problem):
    graph = Graph.of(problem)
    assert np.isfinite(graph.variables).all()
    assert np.isfinite(graph.constraints).all()
