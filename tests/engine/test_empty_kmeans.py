from contextlib import contextmanager
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from engine.common.arrays import label_rows
from engine.common.progress import Cancelled, silent
from engine.methods import empty_kmeans
from engine.methods.centres import (
    count_distinct_profiles,
    distinct_profiles,
    independent_skill_sets,
    starting_centres,
)
from engine.methods.empty_kmeans import cluster
from engine.methods.nearest import bounds, branching, listed, nearest_profiles, start
from engine.methods.nearest.bounds import Bounds
from engine.methods.profile_groups import build_grouping
from tests.samples import scores_of

# The paper's Q2: four items for each skill, three for each pair and three for all.
PAPER_Q2 = np.repeat(
    [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]],
    [4, 4, 4, 3, 3, 3, 3],
    axis=0,
).astype(bool)
every_way = pytest.mark.parametrize("way", ["list", "tree", "search"])


@contextmanager
def working_by(way):
    """Makes a small test take the path of a large one."""
    with pytest.MonkeyPatch.context() as patch:
        if way == "search":
            patch.setattr(start, "MOST_LISTED", 0)
            patch.setattr(start, "FEW_SKILLS", 0)
            patch.setattr(branching, "WIDTHS", (2, 16, 1024))
        if way == "tree":
            patch.setattr(listed, "CENTRES_IN_A_LEAF", 8)
            patch.setattr(listed, "CACHE_CELLS", 256)
        yield


def every_profile(skills):
    in_binary_order = [bits[::-1] for bits in product([False, True], repeat=skills)]
    return np.array(sorted(in_binary_order, key=sum))


def plain_centres(profiles, q, points=1):
    can_answer = (profiles[:, None] >= q).all(axis=2)
    on_offer = (q.T * points).T.astype(float)
    return can_answer @ on_offer / np.maximum(on_offer.sum(axis=0), 1e-9)


def plain_distinct(q):
    profiles = every_profile(q.shape[1])
    _, first = np.unique(plain_centres(profiles, q), axis=0, return_index=True)
    return profiles[np.sort(first)]


def brute_force(scores, corners=False, sum_scores=False):
    """The tested students' profiles after the first assignment and after the last, by the definition."""
    q = np.diag(scores.q.any(axis=0)) if corners else scores.q
    scale = scores.points @ scores.q if sum_scores else 1
    profiles = plain_distinct(q)
    centres, points = (
        plain_centres(profiles, q, 1 if corners else scores.points) * scale,
        scores.capability[scores.tested] * scale,
    )
    return lloyd_from(profiles, centres, points)


def lloyd_from(profiles, centres, points):
    history = []
    while len(history) < 2 or (history[-1] != history[-2]).any():
        distances = np.nansum((points[:, None] - centres) ** 2, axis=2)
        labels = (distances <= distances.min(axis=1, keepdims=True) + 1e-9).argmax(axis=1)
        history.append(labels)
        for label, skill in product(set(labels), range(points.shape[1])):
            values = points[labels == label, skill]
            if not np.isnan(values).all():
                centres[label, skill] = np.nanmean(values)
    return profiles[history[0]], profiles[history[-1]]


def profiles_of(scores, **variant):
    return cluster(scores, silent, **variant).profiles


def cohort(seed, students, own, shared, skills, blank=0.0):
    """Students on a test with `own` one-skill items and `shared` items of two or three skills."""
    rng = np.random.default_rng(seed)
    needs = [[j % skills] for j in range(own)]
    needs += [rng.choice(skills, rng.integers(2, 4), replace=False) for _ in range(shared)]
    q = np.array([np.isin(range(skills), need) for need in needs])
    can_answer = ((rng.random((students, 1, skills)) < 0.6) >= q).all(axis=2)
    right = rng.random(can_answer.shape) < np.where(can_answer, 0.85, 0.1)
    return np.where(rng.random(right.shape) < blank, nan, right), q


q_matrices = arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 6)), fill=st.nothing())


@st.composite
def small_tests(draw):
    """Coarse marks and blanks, so that ties are everywhere."""
    q = draw(q_matrices)
    marks = st.sampled_from([0, 1, 0, 1, 0.5, 1 / 3, nan, nan])
    return draw(arrays(float, (draw(st.integers(1, 12)), len(q)), elements=marks, fill=st.nothing())), q


@every_way
@pytest.mark.parametrize("worth", [[1, 2, 4], [0.5, 1, 1.5, 10], [3, 4, 7]])
def test_with_mixed_points_the_groups_are_still_those_of_the_definition(way, worth):
    shares, q = cohort(2, 150, 7, 14, 7, blank=0.2)
    scores = scores_of(shares, q, np.resize(worth, len(q)).astype(float))
    with working_by(way):
        assert_array_equal(profiles_of(scores), brute_force(scores)[1])
    assert (profiles_of(scores) != profiles_of(scores_of(shares, q))).any()


def test_the_papers_starting_centres():
    centres = starting_centres(np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1]], bool), PAPER_Q2)
    assert_allclose(centres * 13, [[4, 0, 0], [7, 7, 0], [13, 13, 13]])


@given(q_matrices)
def test_profiles_that_answer_the_same_items_are_one(q):
    assert_array_equal(distinct_profiles(q), plain_distinct(q))
    assert count_distinct_profiles(q) == len(plain_distinct(q))


def test_a_ladder_of_many_skills_has_a_profile_for_each_rung():
    ladder = np.tri(70, dtype=bool)
    assert_array_equal(distinct_profiles(ladder), [np.zeros(70, bool), *ladder])


def test_many_skills_are_counted_set_by_set():
    only_in_pairs = np.repeat(np.eye(100, dtype=bool), 2, axis=1)
    assert count_distinct_profiles(only_in_pairs) == 2**100
    assert count_distinct_profiles(cohort(0, 1, 40, 80, 40)[1]) == 2**40
    assert count_distinct_profiles(cohort(0, 1, 0, 80, 40)[1]) is None


def test_skills_are_linked_through_chains_of_shared_items():
    q = np.array([[1, 0, 0, 0, 1], [0, 1, 0, 0, 0], [0, 0, 1, 0, 1]], bool)
    assert [skills.tolist() for skills in independent_skill_sets(q)] == [[0, 2, 4], [1], [3]]


@every_way
def test_a_tie_goes_to_fewer_skills_then_to_the_earlier_skill(way):
    with working_by(way):
        assert profiles_of(scores_of([[1, 0, 1]], [[1, 0], [1, 0], [0, 1]])).tolist() == [[False, True]]
        # Either partner would let the last skill answer two of its three items.
        either = scores_of([[nan, nan, 2 / 3]], [[1, 0, 1], [0, 1, 1], [0, 0, 1]])
        assert profiles_of(either).tolist() == [[True, False, True]]


@every_way
def test_an_empty_centre_stays_and_can_gain_a_student_later(way):
    # All start at (0, 0), which moves to (1/8, 3/8). The last is 9/32 from there, and 8/32 from (1, 0).
    scores = scores_of([[0, 0.5]] * 3 + [[0.5, 0]], np.eye(2))
    with working_by(way):
        assert not nearest_profiles(scores, silent).any()
        assert profiles_of(scores).tolist() == [[False, False]] * 3 + [[True, False]]


@every_way
@settings(max_examples=80)
@given(small_tests(), st.booleans(), st.booleans())
def test_small_tests_match_brute_force(way, test, corners, sum_scores):
    scores = scores_of(*test)
    with working_by(way):
        profiles = profiles_of(scores, corners=corners, sum_scores=sum_scores)
        nearest = nearest_profiles(scores, silent)
    assert_array_equal(profiles[scores.tested], brute_force(scores, corners, sum_scores)[1])
    assert_array_equal(nearest[scores.tested], brute_force(scores)[0])


@pytest.mark.parametrize("blank", [0, 0.6, 0.9])
@pytest.mark.parametrize(("own", "shared"), [(16, 0), (16, 16), (4, 10), (0, 20)])
def test_cohorts_match_brute_force(own, shared, blank):
    test = cohort(own + shared, 250, own, shared, 8, blank)
    _, expected = brute_force(scores_of(*test))
    for way in ("list", "tree", "search"):
        scores = scores_of(*test)
        with working_by(way):
            assert_array_equal(profiles_of(scores)[scores.tested], expected, way)
        assert not cluster(scores, silent).notes


@given(small_tests())
def test_the_bounds_on_changing_one_skill_hold(test):
    scores = scores_of(*test)
    q, point = scores.q[:, scores.q.any(axis=0)], scores.capability[0, scores.q.any(axis=0)]
    profiles = every_profile(q.shape[1]).astype(bool)
    flips = Bounds(q, np.ones(len(point)), np.ones(len(q))).flips(
        np.tile(point, (len(profiles), 1)), profiles
    )
    assert_allclose(flips.distances, np.nansum((plain_centres(profiles, q) - point) ** 2, axis=1), atol=1e-12)
    for skill, change in enumerate(np.eye(len(point), dtype=bool)):
        true = np.nansum((plain_centres(profiles ^ change, q) - point) ** 2, axis=1)
        assert (flips.flipped[:, skill] <= true + 1e-12).all()


@every_way
@given(small_tests(), st.randoms())
def test_row_order_and_untested_students_change_nothing(way, test, random):
    shares, q = test
    order = random.sample(range(len(shares)), len(shares))
    with working_by(way):
        plain = profiles_of(scores_of(shares, q))
        shuffled = profiles_of(scores_of(np.vstack([np.full(len(q), nan), shares[order]]), q))
    assert_array_equal(shuffled[1:], plain[order])


@every_way
def test_labels_follow_the_tie_order_and_start_centres_the_profiles(way):
    shares, q = cohort(1, 200, 12, 12, 6)
    with working_by(way):
        partition = cluster(scores_of(shares, q), silent)
    profiles = partition.profiles
    assert_array_equal(np.unique(partition.labels, return_inverse=True)[1], label_rows(profiles))
    grouping = build_grouping(partition, scores_of(shares, q), (0.7,) * 6)
    assert_allclose(grouping.start_centres[grouping.groups.labels], plain_centres(profiles, q))


def test_forty_skills_in_separate_tests_match_brute_force_on_each():
    tests = [cohort(seed, 60, 8, 16, 8, blank=0.7) for seed in range(5)]
    q = np.zeros((5 * 24, 40), bool)
    expected = np.zeros((60, 40), bool)
    for number, test in enumerate(tests):
        q[24 * number : 24 * (number + 1), number::5] = test[1]
        scores = scores_of(*test)
        expected[scores.tested, number::5] = brute_force(scores)[0]
    together = scores_of(np.hstack([shares for shares, _ in tests]), q)
    assert_array_equal(nearest_profiles(together, silent), expected)


@pytest.mark.parametrize("dense_cells", [0, bounds.MOST_DENSE_CELLS])
@pytest.mark.parametrize("most_points", [3, 400, 100_000])
def test_the_search_counts_any_number_of_points(most_points, dense_cells, monkeypatch):
    monkeypatch.setattr(bounds, "MOST_DENSE_CELLS", dense_cells)
    shares, q = cohort(3, 80, 8, 24, 8, blank=0.3)
    scores = scores_of(shares, q, np.random.default_rng(0).integers(1, most_points, len(q)).astype(float))
    with working_by("search"):
        assert_array_equal(nearest_profiles(scores, silent), brute_force(scores)[0])


def test_the_search_takes_an_item_that_needs_every_one_of_many_skills():
    q = np.vstack([np.eye(40), np.eye(40), np.ones(40)]).astype(bool)
    # Lacking 25 skills, at 41 each, counts to 1 in a byte.
    has = np.arange(40) >= np.array([[0], [1], [25], [40]])
    scores = scores_of((has[:, None] >= q).all(axis=2), q)
    assert_array_equal(nearest_profiles(scores, silent), has)


def test_rough_profiles_give_the_share_with_each_skill_without_a_search(monkeypatch):
    scores = scores_of(*cohort(5, 64, 48, 48, 24, blank=0.2))
    exact = nearest_profiles(scores, silent)
    monkeypatch.delattr(Bounds, "judge")
    rough = nearest_profiles(scores, silent, roughly=True)
    assert_allclose(rough.mean(axis=0), exact.mean(axis=0), atol=0.1)


def test_two_hundred_skills_with_mostly_blanks():
    shares = np.full((5, 200), nan)
    shares[:4, :2] = [[0, 0.5], [0, 0.5], [0, 0.5], [0, 0]]
    shares[4, 199] = 1
    scores = scores_of(shares, np.eye(200))
    # The fourth student's centre moves away, and the first skill without evidence offers an unused one.
    assert [np.flatnonzero(row).tolist() for row in profiles_of(scores)] == [[], [], [], [2], [199]]
    assert not cluster(scores, silent).notes


@pytest.mark.parametrize("work", [0, 30_000, 300_000])
def test_past_the_work_bound_the_note_counts_the_students_in_any_row_order(monkeypatch, work):
    shares, q = cohort(2, 40, 0, 60, 24, blank=0.5)
    monkeypatch.setattr(branching, "WORK", work)
    monkeypatch.setattr(branching, "WORK_PER_STUDENT", 0)
    forward, backward = (cluster(scores_of(rows, q), silent) for rows in (shares, shares[::-1]))
    assert 0 < int(forward.notes[0].split()[1]) <= 40
    assert forward.notes == backward.notes
    assert_array_equal(forward.profiles, backward.profiles[::-1])


def test_with_few_skills_the_list_finishes_what_the_search_cannot(monkeypatch):
    scores = scores_of(*cohort(2, 40, 0, 20, 8, blank=0.5))
    monkeypatch.setattr(start, "MOST_LISTED", 0)
    monkeypatch.setattr(branching, "WORK", 0)
    monkeypatch.setattr(branching, "WORK_PER_STUDENT", 0)
    assert_array_equal(profiles_of(scores), brute_force(scores)[1])
    assert not cluster(scores, silent).notes


def test_stopping_before_the_groups_settle_is_noted(monkeypatch):
    monkeypatch.setattr(empty_kmeans, "MOST_ROUNDS", 1)
    assert "still changing" in cluster(scores_of(*cohort(3, 300, 6, 12, 3)), silent).notes[0]


@every_way
def test_progress_only_rises_and_cancelling_at_any_step_does_no_harm(way):
    test, shares = cohort(4, 80, 5, 8, 5, blank=0.7), []
    with working_by(way):
        expected = cluster(scores_of(*test), lambda share, step: shares.append(share))
        assert (np.diff([0, *shares, 1]) >= -1e-12).all()
        for stop in np.linspace(0, 0.95, 6):

            def cancel(share, step, stop=stop):
                if share >= stop:
                    raise Cancelled

            scores = scores_of(*test)
            with pytest.raises(Cancelled):
                cluster(scores, cancel)
            assert_array_equal(cluster(scores, silent).profiles, expected.profiles)
