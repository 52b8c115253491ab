import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from engine.common.progress import Cancelled
from engine.methods.scoring import score
from tests.samples import scores_of, skill_names

Q = [[1, 0], [1, 0], [1, 1], [0, 1]]


def test_capability_is_the_mean_over_the_items_that_need_the_skill():
    scores = scores_of([[1, 0, 1, 1], [0, 0, 1, 0]], Q)
    assert_allclose(scores.capability, [[2 / 3, 1], [1 / 3, 1 / 2]])
    assert_array_equal(scores.answered, [[3, 2], [3, 2]])


def test_a_blank_is_left_out_and_not_counted_wrong():
    scores = scores_of([[1, nan, nan, 0]], Q)
    assert_allclose(scores.capability, [[1, 0]])
    assert_array_equal(scores.answered, [[1, 1]])


def test_partial_credit_counts_as_its_share():
    assert_allclose(scores_of([[0.5, 1, 0.75, 0.25]], Q).capability, [[0.75, 0.5]])


def test_a_skill_with_no_answer_has_no_evidence():
    scores = scores_of([[1, 0, nan, nan], [nan] * 4], Q)
    assert_array_equal(scores.capability, [[0.5, nan], [nan, nan]])
    assert_array_equal(scores.tested, [True, False])


def test_an_item_with_no_skill_and_a_skill_with_no_item_take_no_part():
    scores = scores_of([[0, 1], [nan, 1]], [[1, 0], [0, 0]])
    assert_array_equal(scores.capability, [[0, nan], [nan, nan]])
    assert_array_equal(scores.tested, [True, False])


def test_every_block_of_a_large_cohort_is_scored():
    right = np.arange(3000) % 1001
    scores = scores_of(np.arange(1000) < right[:, None], np.ones((1000, 1)))
    assert_allclose(scores.capability[:, 0], right / 1000)


def test_scoring_can_be_cancelled():
    def cancel(share, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        score(np.ones((1, 4)), np.array(Q, bool), skill_names(2), cancel)
