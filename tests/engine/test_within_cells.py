"""The ways of clustering within a cell, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from engine.common.errors import InputError
from engine.common.progress import silent
from engine.methods.subspace import mixture, within

CENTRES = np.array([[0.2, 0.2, 0.3], [0.8, 0.3, 0.7], [0.4, 0.8, 0.8]])
FINE = np.full(3, 0.001)


def heaps(students=300, spread=0.05, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=students)
    return CENTRES[truth] + rng.normal(0, spread, (students, 3)), truth


@pytest.mark.parametrize(("shape", "covariance"), [("VVI", "diag"), ("EEE", "tied")])
def test_em_reaches_the_likelihood_that_scikit_learn_does(shape, covariance, monkeypatch):
    monkeypatch.setattr(mixture, "TOLERANCE", 1e-7)
    points, truth = heaps(spread=0.15)
    stack = mixture.stack_cells([points], 384, FINE**2)
    start = np.zeros((1, 3, 384), np.float32)
    start[0, truth, np.arange(300)] = 1
    fits = mixture.fit(stack, mixture.SHAPES[shape], start)
    peer = GaussianMixture(3, covariance_type=covariance, means_init=CENTRES, tol=1e-8, random_state=0)
    assert fits.log_likelihood[0] == pytest.approx(peer.fit(points).score(points) * 300, abs=0.02)
    assert pytest.approx(peer.predict_proba(points), abs=0.01) == fits.membership[0, :, :300].T


def test_bic_finds_the_number_of_heaps():
    points, truth = heaps()
    assert ari(truth, within.mixture_labels(points, FINE)) == 1
    assert len(set(within.mixture_labels(points[truth == 0], FINE))) == 1


def test_the_variance_floor_keeps_clusters_from_repeating_the_possible_scores():
    points = np.random.default_rng(0).binomial(6, 0.5, (600, 3)) / 6
    assert len(set(within.mixture_labels(points, np.full(3, 1 / 6)))) == 1


def test_a_fit_that_fails_is_skipped(monkeypatch):
    def failing(stack, moments):
        return np.full((*moments.means.shape[:2], 9), np.nan, np.float32), 0.0

    def refusing(matrix):
        raise np.linalg.LinAlgError

    monkeypatch.setitem(mixture.SHAPES, "EII", mixture.CovarianceShape(failing, lambda count, skills: 1))
    monkeypatch.setattr(np.linalg, "eigh", refusing)
    points, truth = heaps()
    assert ari(truth, within.mixture_labels(points, FINE)) == 1


def test_cells_fitted_together_get_the_labels_that_they_get_alone():
    cells = [heaps(students, 0.17, seed)[0] for seed, students in enumerate([70, 80, 90, 96, 12, 200])]
    cells[1][::7, 0] = np.nan
    for cell, labels in within.mixture_labels_by_cell(cells, FINE, silent):
        assert labels.tolist() == within.mixture_labels(cells[cell], FINE).tolist()


@pytest.mark.parametrize("students", [9, 300, 1100])
def test_linkage_equals_scipys(students):
    points, _ = heaps(students, spread=0.2)
    assert ari(fcluster(linkage(points, "complete"), 8, "maxclust"), within.linkage_labels(points, 8)) == 1


def test_linkage_gives_the_number_asked_for_although_distances_tie():
    points = np.indices((3, 3, 3)).reshape(3, -1).T / 2
    assert [len(set(within.linkage_labels(points, count))) for count in (1, 5, 8, 40)] == [1, 5, 8, 27]


def test_linkage_refuses_more_than_memory_allows_and_a_cell_is_sampled_instead():
    points, truth = heaps(within.MOST_LINKED + 1)
    with pytest.raises(InputError, match="5,001"):
        within.linkage_labels(points, 3)
    assert ari(truth, within.sampled_linkage_labels(points, 3, silent)) == 1


def test_kmeans_equals_scikit_learns():
    points, _ = heaps(spread=0.12)
    assert ari(KMeans(3, n_init=5, random_state=0).fit_predict(points), within.kmeans_labels(points, 3)) == 1


@pytest.mark.parametrize(
    "labels_of",
    [
        lambda points: within.mixture_labels(points, FINE),
        lambda points: within.linkage_labels(points, 3),
        lambda points: within.kmeans_labels(points, 3),
    ],
)
def test_a_missing_score_takes_no_part(labels_of):
    points, truth = heaps(spread=0.02)
    points[::4, 2] = np.nan
    assert ari(truth, labels_of(points)) == 1
