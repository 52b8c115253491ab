import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score

from engine.study.measures import adjusted_rand, percent_correct

labelled_twice = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 9)), min_size=1, max_size=50)


def test_ari_of_a_table_worked_by_hand():
    # Of 15 pairs, 2 are together in both, 6 in the first and 3 in the second: (2 - 1.2) / (4.5 - 1.2).
    first, second = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 2, 2])
    assert adjusted_rand(first, second) == pytest.approx(8 / 33)


@pytest.mark.parametrize("labels", [[0], [0, 0, 0], [0, 1, 2], [2, 2, 0, 5]])
def test_the_same_groups_under_other_labels_agree_wholly(labels):
    labels = np.array(labels)
    assert adjusted_rand(labels, 9 - labels) == 1
    assert percent_correct(labels, 9 - labels) == 100


def test_percent_correct_takes_the_best_match_rather_than_the_largest_cell():
    # The table is [[5, 4], [4, 0]]: taking the 5 leaves nothing, and the two 4s make 8.
    clusters, profiles = np.repeat([0, 0, 1], [5, 4, 4]), np.repeat([0, 1, 0], [5, 4, 4])
    assert percent_correct(clusters, profiles) == pytest.approx(100 * 8 / 13)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(labelled_twice)
def test_both_measures_equal_the_textbook_routines(students):
    first, second = np.array(students).T
    table = np.zeros((8, 10))
    np.add.at(table, (first, second), 1)
    best = table[linear_sum_assignment(table, maximize=True)].sum()
    assert percent_correct(first, second) == pytest.approx(100 * best / len(first))
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_measures_cope_with_tens_of_thousands_of_clusters():
    students = np.arange(100_000)
    assert percent_correct(students, students // 2) == 50
    assert adjusted_rand(students, students // 2) == 0
