import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans

from engine.common.errors import InputError
from engine.common.progress import silent
from engine.methods import baselines, empty_kmeans
from engine.methods.nearest import nearest_profiles
from engine.study.measures import adjusted_rand
from engine.study.q_designs import paper_q2
from engine.study.simulation import Design, simulate
from tests.samples import scores_of

ON_ALL_SKILLS = [
    baselines.complete_linkage,
    baselines.random_kmeans,
    baselines.rescaled_kmeans,
    baselines.mixture,
]
CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], float)


@pytest.fixture
def untied():
    """Two strand scores, with no two distances alike."""
    return np.random.default_rng(1).random((120, 2))


def test_complete_linkage_is_scipys_at_one_group_for_each_pattern(untied):
    found = baselines.complete_linkage(scores_of(untied, np.eye(2)), silent)
    assert adjusted_rand(found.labels, fcluster(linkage(untied, "complete"), 4, "maxclust")) == 1


def test_kmeans_from_rescaled_starts_is_scikit_learns_while_no_cluster_is_empty(untied):
    found = baselines.rescaled_kmeans(scores_of(untied, np.eye(2)), silent)
    assert adjusted_rand(found.labels, KMeans(4, init=CORNERS, n_init=1, tol=0).fit_predict(untied)) == 1


def test_kmeans_from_rescaled_starts_breaks_ties_as_empty_kmeans_does():
    made = simulate(Design(400, q=paper_q2(), blanks=0.3), 1)
    scores = scores_of(made.shares, made.q)
    ordinary, empty = baselines.rescaled_kmeans(scores, silent), empty_kmeans.cluster(scores, silent)
    assert adjusted_rand(ordinary.labels, empty.labels) == 1


def test_kmeans_from_random_starts_ends_with_everyone_nearest_their_own_mean(untied):
    labels = baselines.random_kmeans(scores_of(untied, np.eye(2)), silent).labels
    means = np.array([untied[labels == label].mean(axis=0) for label in range(4)])
    assert np.array_equal(((untied[:, None] - means) ** 2).sum(axis=2).argmin(axis=1), labels)


def test_mixtures_find_three_separate_heaps():
    heap = np.repeat([0, 1, 3], 60)
    shares = 0.15 + 0.7 * CORNERS[heap] + np.random.default_rng(2).normal(0, 0.04, (180, 2))
    assert adjusted_rand(baselines.mixture(scores_of(shares, np.eye(2)), silent).labels, heap) == 1


def test_ordinary_kmeans_fails_on_an_empty_cluster():
    with pytest.raises(InputError, match="No student is nearest to 1 of its 4 centres"):
        baselines.rescaled_kmeans(scores_of(CORNERS[[0, 1, 3] * 5], np.eye(2)), silent)


@pytest.mark.parametrize("method", ON_ALL_SKILLS[:3])
def test_more_patterns_than_students_is_refused(method):
    with pytest.raises(InputError, match="each of the 32 patterns of skills, and has only 5 students"):
        method(scores_of(np.eye(5), np.eye(5)), silent)


def test_complete_linkage_refuses_more_students_than_it_can_hold():
    with pytest.raises(InputError, match="30,000"):
        baselines.complete_linkage(scores_of(np.random.default_rng(3).random((30_000, 2)), np.eye(2)), silent)


@pytest.mark.parametrize("method", ON_ALL_SKILLS)
def test_groups_ignore_row_order_and_calls_are_the_nearest_profile(method):
    made = simulate(Design(300, q=paper_q2(), blanks=0.3), 4)
    order = np.random.default_rng(5).permutation(300)
    scores = scores_of(made.shares, made.q)
    found, shuffled = method(scores, silent), method(scores_of(made.shares[order], made.q), silent)
    assert np.array_equal(found.labels[order], shuffled.labels)
    assert np.array_equal(found.profiles, nearest_profiles(scores, silent))


@pytest.mark.parametrize("method", ON_ALL_SKILLS)
def test_absent_students_and_a_skill_without_items_change_nothing(method, untied):
    padded = np.vstack([untied, np.full((3, 2), np.nan)])
    found = method(scores_of(padded, np.eye(2, 3)), silent)
    assert np.array_equal(found.labels[:-3], method(scores_of(untied, np.eye(2)), silent).labels)
