"""Empty k-means under prerequisites, against brute force over the allowed profiles."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from engine.common.progress import silent
from engine.methods.empty_kmeans import cluster, predict
from engine.methods.nearest import nearest_profiles
from engine.model.prerequisites import NO_PREREQUISITES
from tests.engine.test_empty_kmeans import (
    cohort,
    every_profile,
    every_way,
    lloyd_from,
    plain_centres,
    small_tests,
    working_by,
)
from tests.samples import scores_of, with_pairs


def allowed_profiles(q, pairs):
    """Of those with one centre, the first in tie order. A skill with no item is left out of the order."""
    profiles = every_profile(q.shape[1])
    for skill, first in pairs:
        profiles = profiles[profiles[:, skill] <= profiles[:, first]]
    profiles = profiles & q.any(axis=0)
    profiles = profiles[np.lexsort((*profiles.T, profiles.sum(axis=1)))]
    _, first = np.unique(plain_centres(profiles, q), axis=0, return_index=True)
    return profiles[np.sort(first)]


def assert_equals_brute_force(scores, pairs, way):
    profiles = allowed_profiles(scores.q, pairs)
    first, last = lloyd_from(profiles, plain_centres(profiles, scores.q), scores.capability[scores.tested])
    scores = with_pairs(scores, pairs)
    with working_by(way):
        assert_array_equal(nearest_profiles(scores, silent)[scores.tested], first)
        estimate = cluster(scores, silent)
        assert_array_equal(estimate.profiles[scores.tested], last)
        # The model carries the rules, whatever the later scores say.
        again = predict(estimate.model, replace(scores, prerequisites=NO_PREREQUISITES), silent)
        assert_array_equal(again.profiles, estimate.profiles)
    return first, last


@every_way
@settings(max_examples=120, deadline=None, derandomize=True)
@given(small_tests(), st.data())
def test_small_tests_full_of_ties(way, test, data):
    scores = scores_of(*test)
    skills = len(scores.skills)
    links = np.tril(data.draw(arrays(bool, (skills, skills), fill=st.nothing())), -1)
    order = np.array(data.draw(st.permutations(range(skills))))
    if scores.tested.any():
        assert_equals_brute_force(scores, order[np.argwhere(links)].tolist(), way)


@every_way
@pytest.mark.parametrize("seed", range(6))
def test_cohorts_that_do_not_keep_to_the_rules(way, seed):
    rng = np.random.default_rng(seed)
    scores = scores_of(*cohort(seed, 150, [20, 10, 4][seed % 3], 16, 10, blank=0.2 * (seed % 2)))
    pairs = rng.permutation(10)[np.argwhere(np.tril(rng.random((10, 10)) < 0.18, -1))].tolist()
    first, last = assert_equals_brute_force(scores, pairs, way)
    assert (first != last).any() and (first != nearest_profiles(scores, silent)[scores.tested]).any()


def test_forty_skills_in_chains_are_searched_exactly():
    """With one skill an item, each chain can be solved by itself."""
    shares, q = cohort(0, 300, 120, 0, 40)
    scores = with_pairs(scores_of(shares, q), [(k, k - 1) for k in range(40) if k % 5])
    steps = np.tri(6, 5, -1, bool)
    chains = scores.capability.reshape(-1, 8, 1, 5)
    best = ((chains - steps) ** 2).sum(axis=3).round(9).argmin(axis=2)
    assert_array_equal(nearest_profiles(scores, silent), steps[best].reshape(-1, 40))
    assert not cluster(scores, silent).notes
