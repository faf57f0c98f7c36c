import numpy as np
import pytest

from mipguide.experiments.methods import build
from mipguide.guidance import Guidance
from mipguide.instances import GENERATORS
from mipguide.learning.case import Case
from mipguide.learning.cuts.bags import sample_bags
from mipguide.learning.cuts.features import FEATURES
from mipguide.learning.cuts.labels import by_median
from mipguide.learning.cuts.networks import Bags
from mipguide.learning.model import Sample
from mipguide.learning.timings import Timings

GOOD = FEATURES.index("parallelism")
TABNET = {"kind": "tabnet", "pretraining_epochs": 3, "epochs": 25, "learning_rate": 0.02}


def cut_features(seed):
    values = np.random.default_rng(seed).normal(size=(40, 14))
    values[:, :4] = 0  # constant, as the coefficients of clique cuts are
    return values


def planted(seed, count=100):
    """A bag is as fast as its cuts are parallel to the objective."""
    values = cut_features(seed)
    drawn = sample_bags(40, count, np.random.default_rng(seed))
    bags = np.array([np.isin(range(40), bag) for bag in drawn])
    seconds = 5 - bags @ values[:, GOOD] / bags.sum(axis=1)
    return Sample("", None, Timings(None, seconds, True, 5.0, bags=bags, cut_features=values))


@pytest.mark.parametrize(
    "settings",
    [TABNET, TABNET | {"pretraining_epochs": 0}, {"kind": "cut_ranking_start", "epochs": 20}],
    ids=["tabnet", "no pre-training", "cut ranking"],
)
def test_a_rule_planted_in_bags_ranks_unseen_cuts(settings):
    method = build(settings | {"batch_size": 128})
    model = method.train([planted(seed) for seed in range(10)], [planted(10)], seed=0)
    unseen = np.concatenate([cut_features(seed) for seed in range(20, 25)]).astype(np.float32)
    chosen = np.argsort(-model.logits(features=unseen))[:60]
    assert unseen[chosen, GOOD].mean() > 0.7  # 0 by chance, 1.16 at best
    if settings["kind"] == "tabnet":
        assert model.details["importances"].argmax() == GOOD


def test_unlabelled_bags_are_means_of_a_pools_cuts_and_get_no_label():
    timings = planted(0, 6).labels
    few = Bags.of([timings], by_median)
    more = few.with_unlabelled([timings], 50, 1)
    assert len(np.unique(more.features, axis=0)) == 56
    assert (more.labelled().features == few.features).all()
    assert more.features[6:].mean(axis=0) == pytest.approx(cut_features(0).mean(axis=0), abs=0.2)


@pytest.mark.parametrize("bags", [5, 33], ids=["under a batch", "one over a batch"])
def test_small_data_trains(bags):
    model = build(TABNET | {"pretraining_epochs": 10}).train([planted(0, bags)], [], seed=0)
    assert 0 < model.history["train"].min() < 0.8 * model.history["train"][0]
    assert np.isfinite(model.details["pretraining_loss"]).all()
    assert np.isfinite(model.logits(features=np.ones((1, 14), np.float32))).all()


@pytest.fixture(scope="module")
def case():
    return Case(GENERATORS["lotsizing"](items=3, periods=8).generate(0))


def test_a_rule_adds_the_top_30_percent(case):
    cuts = build({"kind": "cut_rule", "feature": "distance"}).ready()(case).cuts
    matrix = case.pool.cuts.matrix.toarray()
    distance = (case.pool.activity - case.pool.cuts.upper) / np.linalg.norm(matrix, axis=1)
    assert len(cuts) == -(-3 * len(case.pool) // 10)
    assert distance[cuts.numbers].min() >= np.delete(distance, cuts.numbers).max() - 1e-12


@pytest.mark.parametrize(
    ("fastest", "share", "separation"),
    [(0, 0.1, (True, True)), (1, 0, (False, True)), (4, 0.1, (False, False))],
)
def test_adaptive_cuts_takes_what_paid_on_validation(case, fastest, share, separation):
    method = build({"kind": "adaptive_cuts", "shares": [0.1]})
    trial = Sample("", None, Timings(None, 3.0 - 2 * (np.arange(5) == fastest), True, 2.0))
    guide = method.ready(method.train([], [trial] * 3, 0), lambda _: Guidance(cuts=case.pool.cuts))
    guidance = guide(case)
    assert len(guidance.cuts) == np.ceil(share * len(case.pool))
    rounds = "separating/maxroundsroot", "separating/maxrounds"
    assert guidance.settings == {
        name: 0 for name, on in zip(rounds, separation, strict=True) if not on
    }
