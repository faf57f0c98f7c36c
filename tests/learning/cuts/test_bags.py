import numpy as np
import pytest

from mipguide.learning.cuts.bags import bag_features, epsilon_greedy, sample_bags
from mipguide.learning.cuts.labels import by_median, by_normalised_time, remark
from mipguide.learning.timings import Timings


def timings(bags, seconds, finished=True, **fields):
    done = np.full(len(seconds), finished)
    return Timings(None, np.array(seconds), done, 1.0, bags=np.array(bags, dtype=bool), **fields)


@pytest.mark.parametrize(("pool", "expected"), [(0, 0), (1, 1), (3, 6), (95, 135)])
def test_bags_are_distinct_and_hold_a_tenth_of_the_pool(pool, expected):
    bags = sample_bags(pool, 135, np.random.default_rng(0))
    assert len({tuple(bag) for bag in bags}) == len(bags) == expected
    assert all(len(set(bag)) >= 0.1 * pool for bag in bags)


def test_epsilon_greedy_keeps_the_size_and_some_of_the_best():
    best, rng = np.arange(100), np.random.default_rng(0)
    assert epsilon_greedy(best, 1000, 0, rng).tolist() == best.tolist()
    bag = epsilon_greedy(best, 1000, 0.5, rng)
    assert len(set(bag)) == 100
    assert 35 < (bag < 100).sum() < 70


def test_a_bag_has_the_mean_features_of_its_cuts():
    labels = timings([[1, 1, 0], [0, 0, 1]], [1, 2], cut_features=np.array([[1.0], [2], [7]]))
    assert bag_features(labels).tolist() == [[1.5], [7]]


def test_labels_follow_equation_3():
    labels = by_normalised_time(np.array([1, 3.9, 4.1, 6.4, 6.6, 11]), 0.7, 0.45)
    assert labels == pytest.approx([1, 1, np.nan, np.nan, 0, 0], nan_ok=True)


def test_the_faster_half_never_includes_a_capped_bag():
    assert by_median(np.array([4, 1, 3, 2.0])).tolist() == [0, 1, 0, 1]
    assert by_median(np.array([9, 1, 9, 9.0])).tolist() == [0, 1, 0, 0]


def test_equal_times_give_no_labels():
    seconds = np.array([2.0, 2.01, 2.05])
    assert np.isnan([*by_normalised_time(seconds, 0.7, 0.45), *by_median(seconds)]).all()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (timings(np.eye(3), [1, 2, 3]), ""),
        (timings(np.eye(0), []), "no cuts"),
        (timings(np.eye(2), [1, 2]), "a tiny pool, with fewer bags than were asked for"),
        (timings(np.eye(3), [1, 1, 1]), "no labels: its bags all take the same time"),
        (timings(np.eye(3), [1, 2, 3], [True, True, False]), "some bags were stopped at their cap"),
    ],
)
def test_each_unusual_outcome_is_reported(labels, expected):
    assert remark(labels, wanted=3) == expected
