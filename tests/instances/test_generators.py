import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import config, config_file
from mipguide.errors import InputError
from mipguide.instances import GENERATORS
from mipguide.instances.graphs import barabasi_albert, clique_cover, erdos_renyi
from mipguide.learning.cuts.pool import generate
from mipguide.solvers import solve
from mipguide.solvers.relaxation import Relaxation


def mean_shape(generator):
    problems = [generator.generate(seed) for seed in range(8)]
    return np.mean([(problem.columns, problem.rows) for problem in problems], axis=0)


@pytest.mark.parametrize(
    ("family", "large", "table_1"),
    [
        ("gisp", False, (988, 3253)),
        ("gisp", True, (1316, 4571)),
        ("sc", False, (1000, 1200)),
        ("sc", True, (1000, 1500)),
        ("ca", False, (750, 282)),
        ("ca", True, (1000, 377)),
        ("mis", False, (1250, 2500)),  # the text's graphs, which do not give the table's rows
        ("mis", True, (1500, 3000)),
    ],
)
def test_shapes_at_the_papers_sizes(family, large, table_1):
    generator = config(config_file("paper")).generator(family, large)
    assert mean_shape(generator) == pytest.approx(table_1, rel=0.04)


@pytest.mark.parametrize(("nodes", "rows"), [(1000, 3946), (1500, 5941)])
def test_barabasi_albert_gives_the_rows_of_table_1(nodes, rows):
    assert mean_shape(GENERATORS["mis"](nodes=nodes))[1] == pytest.approx(rows, rel=0.01)


@pytest.mark.parametrize("family", GENERATORS)
def test_a_seed_fixes_the_instance(family):
    first, again, other = (GENERATORS[family]().generate(seed).digest for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("family", ["gisp", "sc", "ca", "mis"])
def test_defaults_are_the_benchmarks_small_instances(family):
    assert config(config_file("benchmark")).generator(family) == GENERATORS[family]()


@given(st.integers(4, 60), st.integers(2, 60), st.integers(0, 1000))
def test_set_cover_keeps_its_guarantees_at_the_lowest_density(rows, columns, seed):
    nonzeros = max(2 * columns, rows)
    generator = GENERATORS["sc"](rows=rows, columns=columns, density=nonzeros / (rows * columns))
    problem = generator.generate(seed)
    assert problem.matrix.sum() == problem.matrix.nnz == nonzeros
    assert problem.degree.min() >= 2
    assert problem.matrix.sum(axis=1).min() >= 1
    assert 1 <= problem.cost.min() <= problem.cost.max() <= 100


def test_set_cover_refuses_a_density_that_cannot_keep_them():
    with pytest.raises(InputError, match="density"):
        GENERATORS["sc"].parse({"rows": 10})


def test_gisp_pays_for_each_removed_edge():
    problem = GENERATORS["gisp"](nodes=12, removable=1).generate(0)
    assert solve(problem).objective == pytest.approx(12 * 100 - problem.rows)


def test_auction_bids_have_items_and_positive_prices():
    generator = GENERATORS["ca"](items=30, bids=300)
    problem = generator.generate(0)
    assert problem.cost.min() > 0
    assert problem.matrix[:30].sum(axis=0).min() >= 1
    assert set(problem.matrix[30:].sum(axis=1)) <= {3, 4, 5, 6}  # one bidder's bids


@given(st.integers(0, 1000))
def test_cliques_hold_exactly_the_graphs_edges(seed):
    rng = np.random.default_rng(seed)
    for edges in (barabasi_albert(25, 4, rng), erdos_renyi(25, 0.4, rng)):
        cliques = clique_cover(25, edges)
        pairs = [pair for clique in cliques for pair in itertools.combinations(sorted(clique), 2)]
        assert sorted(pairs) == sorted(set(map(tuple, edges.tolist())))
        assert len(pairs) == len(edges)


@pytest.mark.parametrize("family", ["setpart", "knapsack", "lotsizing"])
def test_the_cut_families_are_feasible_with_a_root_gap_and_a_rich_pool(family):
    gaps, pools = [], []
    for problem in map(config().generator(family).generate, range(5)):
        run = solve(problem, solver="cbc")
        assert run.status == "optimal"
        gaps.append(abs(run.objective / problem.objective(Relaxation(problem).root().x) - 1))
        pools.append(len(generate(problem)))
    assert np.median(gaps) > 0.01
    assert np.median(pools) >= 40
