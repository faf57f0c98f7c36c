import numpy as np

from mipguide.learning.backdoors.labels import Branchings, contrast
from mipguide.learning.timings import Timings


def timings(candidates, seconds, finished=True):
    priorities = np.array([np.isin(range(9), candidate) for candidate in candidates], dtype=int)
    return Timings(priorities, np.array(seconds, float), np.full(len(seconds), finished), 1.0)


CANDIDATES = [(6, 7, 8), (0, 1, 2), (0, 1, 5), (3, 4, 5), (3, 4, 8), (0, 6, 7)]


def test_negatives_overlap_their_positive_most():
    positives, negatives = contrast(timings(CANDIDATES, [9, 1, 3, 2, 4, 5]), 2, 2, "overlap")
    assert positives.tolist() == [1, 3]
    assert negatives.tolist() == [[2, 5], [4, 2]]


def test_negatives_can_be_the_slowest():
    _, negatives = contrast(timings(CANDIDATES, [9, 1, 3, 2, 4, 5]), 2, 2, "slowest")
    assert negatives.tolist() == [[0, 5], [0, 5]]


def test_capped_runs_are_no_positives_and_few_candidates_shrink_the_sets():
    positives, negatives = contrast(
        timings(CANDIDATES[:4], [2] * 4, np.arange(4) == 2), 5, 5, "overlap"
    )
    assert (positives.tolist(), negatives.shape) == ([2], (1, 3))
    assert contrast(timings(CANDIDATES[:1], [1]), 5, 5, "overlap")[0].size == 0


def test_deeper_branchings_count_less():
    branchings = Branchings(columns=np.array([2, 0, 0, 2]), depths=np.array([0, 1, 1, 2]))
    assert branchings.shares(4, decay=0.5).tolist() == [1, 0, 1.25, 0]
