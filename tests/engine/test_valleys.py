"""Histograms, the valley scan, bands and their words."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.common.errors import InputError
from engine.methods.subspace import SubspaceCache
from engine.methods.subspace.bands import bands_between, nudged, read_cutpoints, snapped, spare_cutpoint
from engine.methods.subspace.cuts import Reason, find_cuts, separating_first
from engine.methods.subspace.histograms import students_between
from engine.methods.subspace.marks import ScoreSteps, usual_marks
from engine.methods.subspace.valleys import deepest_dip, scan
from engine.methods.subspace.wording import band_words, bar_words, threshold_words, verdict
from engine.model.settings import SubspaceSettings
from tests.samples import scores_of

PAPER_COUNTS = [30, 2, 18, 29, 24, 12, 23, 4, 22, 36]


def one_skill(students_by_mark):
    """So many students with 0 right, with 1 right, and so on."""
    items = len(students_by_mark) - 1
    right = np.repeat(np.arange(items + 1), students_by_mark)
    return scores_of(np.arange(items) < right[:, None], np.ones((items, 1)))


def cuts_of(scores, **settings):
    return find_cuts(SubspaceCache(scores), SubspaceSettings(**settings))[0]


def in_tenths(counts):
    """Twenty items, with each bin's students at its middle."""
    return one_skill([*np.column_stack([np.zeros(10, int), counts]).ravel(), 0])


@pytest.mark.parametrize(
    ("depth", "width", "wanted"), [(0.1, 0.2, (0.15, 0.75)), (0.045, 0.1, (0.15, 0.55, 0.75))]
)
def test_the_papers_example(depth, width, wanted):
    assert cuts_of(in_tenths(PAPER_COUNTS), depth=depth, width=width).cutpoints == wanted


def test_where_students_answered_different_numbers_of_items_the_bars_show_their_true_scores():
    shares = [[0, 0, np.nan]] * 30 + [[1, 1, np.nan]] * 30 + [[1, 0, 0]] * 6
    cuts = cuts_of(scores_of(shares, np.ones((3, 1))))
    assert cuts.histogram.counts == (30, 0, 0, 6, 0, 0, 0, 0, 0, 30)
    assert cuts.cutpoints == (0.55,) and cuts.peaks == {0, 9}


def test_bins_that_hold_two_scores_make_no_valley_of_those_that_hold_one():
    one_heap, two_heaps = [0, 0, 1, 4, 20, 20, 20, 20, 20, 20, 4, 1, 0, 0], [20] * 5 + [2] * 4 + [20] * 5
    assert cuts_of(one_skill(one_heap)).histogram.counts[3:7] == (40, 20, 20, 40)
    assert cuts_of(one_skill(one_heap)).cutpoints == ()
    assert cuts_of(one_skill(two_heaps)).cutpoints == (0.5,)


@pytest.mark.parametrize(
    ("counts", "wanted"),
    [
        ([40, 10, 0, 0, 0, 0, 0, 0, 10, 40], (0.5,)),  # the middle of a run
        ([40, 0, 1, 0, 0, 0, 9, 0, 10, 40], (0.45,)),  # of the longest run
        ([20, 15, 10, 10, 45, 0, 0, 0, 0, 0], ()),  # a fall of exactly the depth
        ([21, 14, 10, 10, 45, 0, 0, 0, 0, 0], (0.3,)),
        ([0, 50, 0, 50, 0, 0, 0, 0, 0, 0], ()),  # exactly the width, though 0.3 - 0.1 < 0.2
        ([40, 0, 30, 5, 2, 5, 30, 0, 0, 0], (0.45,)),  # the scan restarts after a narrow valley
        ([15, 8, 40, 20, 2, 6, 4, 30, 0, 0], (0.45,)),  # bumps on both slopes are passed over
    ],
)
def test_where_the_scan_cuts(counts, wanted):
    assert cuts_of(in_tenths(counts)).cutpoints == wanted


@given(st.lists(st.integers(0, 40), min_size=1, max_size=14), st.sampled_from([0, 0.02, 0.1, 0.25]))
def test_valleys_are_deep_enough_and_none_is_missed(counts, depth):
    valleys = list(scan(counts, depth))
    assert bool(valleys) == (deepest_dip(counts) > depth + 1e-9)
    for valley in valleys:
        assert valley.left_peak < valley.first_low <= valley.last_low < valley.right_peak
        lower_peak = min(counts[valley.left_peak], counts[valley.right_peak])
        assert lower_peak - counts[valley.first_low] > depth * sum(counts)


def test_scores_on_a_bins_edge_fall_in_that_bin():
    assert cuts_of(one_skill(range(1, 12))).histogram.counts == (1, 2, 3, 4, 5, 6, 7, 8, 9, 21)


def test_a_short_test_has_one_bar_for_each_possible_score():
    histogram = cuts_of(one_skill([5, 0, 7, 8, 9])).histogram
    assert (histogram.bins, histogram.counts) == ((0, 2, 5, 7, 9), (5, 0, 7, 8, 9))


@pytest.mark.parametrize("bin_width", [0.05, 0.1])
@pytest.mark.parametrize(("blanks", "halves"), [(0, 0), (0.05, 0), (0, 0.1), (0.05, 0.3)])
def test_one_population_is_never_cut_on_a_short_test(blanks, halves, bin_width):
    rng = np.random.default_rng(1)
    q = np.repeat(np.eye(35), [2, 3, 4, 6, 8, 9, 13] * 5, axis=0)
    shares = (rng.random((600, len(q))) < 0.6).astype(float)
    shares[rng.random(shares.shape) < halves] = 0.5
    shares[rng.random(shares.shape) < blanks] = np.nan
    assert not any(
        c.cutpoints
        for c in find_cuts(SubspaceCache(scores_of(shares, q)), SubspaceSettings(bin_width=bin_width))
    )


@pytest.mark.parametrize(
    ("answers", "parts"),
    [([0, 1, 1, 1, 0.5], 1), ([0, 1, 1, 0.5, 0.5], 2), ([0.333, 0.667, 1], 3), ([0.13, 0.27, 0.91], 10)],
)
def test_the_usual_part_of_a_mark(answers, parts):
    assert usual_marks(scores_of(np.tile(answers, (2, 1)).T, [[1], [1]])) == (ScoreSteps(2, parts),)


def test_the_same_valley_may_be_chance_in_a_class_but_not_in_a_district():
    shape = np.array([7, 4, 2, 5, 8])
    assert verdict(cuts_of(one_skill(shape))) == "Cut at 3 of 4, but may be chance"
    assert verdict(cuts_of(one_skill(shape * 20))) == "Cut at 3 of 4"


@pytest.mark.parametrize(
    ("scores", "reason"),
    [
        (one_skill([1, 5, 9, 5, 1]), Reason.ONE_HEAP),
        (one_skill([20, 19, 22, 19, 20]), Reason.TOO_SHALLOW),
        (in_tenths([0, 50, 0, 50, 0, 0, 0, 0, 0, 0]), Reason.TOO_NARROW),
        (one_skill([10, 10]), Reason.TWO_SCORES),
        (scores_of([[1]], [[0, 1]]), Reason.NO_EVIDENCE),
    ],
)
def test_why_a_skill_is_left(scores, reason):
    assert cuts_of(scores).reason is reason


def test_separating_skills_come_first_and_hand_edits_move_none():
    flat, split = one_skill([10, 10, 10]), one_skill([15, 0, 15])
    scores = scores_of(np.hstack([flat.shares, split.shares]), np.repeat(np.eye(2), 2, axis=0))
    for by_hand in ({}, {"Skill 1": (0.5,), "Skill 2": ()}):
        ranked = separating_first(find_cuts(SubspaceCache(scores), SubspaceSettings(by_hand=by_hand)))
        assert [cuts.skill for cuts in ranked] == ["Skill 2", "Skill 1"]


def band_lines(scores, cutpoints):
    distribution = cuts_of(scores).histogram.distribution
    return [band_words(distribution, band) for band in bands_between(distribution, cutpoints)]


def test_bands_speak_in_marks_and_flag_one_that_no_score_reaches():
    assert band_lines(one_skill([1, 2, 3, 3, 1]), (0.5, 0.55, 0.7)) == [
        "0 to 1 of 4: 3 students (30%)",
        "2 of 4: 3 students (30%)",
        "55% to under 70%: no score can reach this band",
        "3 of 4 or more: 4 students (40%)",
    ]
    halves = scores_of([[0.5, 0], [0.5, 1], [1, 1]], [[1], [1]])
    assert band_lines(halves, (0.6,))[1] == "1.5 of 2 or more: 2 students (67%)"
    assert bar_words(cuts_of(halves).histogram, 1) == "0.5 of 2: 1 student"


def test_bands_speak_in_percentages_when_item_counts_differ():
    scores = scores_of([[1, 0], [1, np.nan], [0, 0], [np.nan, np.nan]], [[1], [1]])
    assert band_lines(scores, (0.5,)) == ["Under 50%: 1 student (33%)", "50% or more: 2 students (67%)"]


@given(st.integers(0, 10**6), st.sets(st.integers(1, 100), max_size=4), st.sampled_from([0.02, 0.1, 0.25]))
def test_the_counts_shown_are_the_students_selected(seed, percents, bin_width):
    rng = np.random.default_rng(seed)
    shares = rng.choice([0, 0.1, 0.2, 0.5, 0.7, 1, 1, 1, 0, np.nan], (40, rng.integers(1, 13)))
    scores = scores_of(shares, np.ones((shares.shape[1], 1)))
    histogram, capability = cuts_of(scores, bin_width=bin_width).histogram, scores.capability[:, 0]
    cutpoints = tuple(percent / 100 for percent in sorted(percents))
    for index, band in enumerate(bands_between(histogram.distribution, cutpoints)):
        inside = (capability >= band.low - 1e-9) & (capability < (band.high or 2) - 1e-9)
        assert students_between(capability, cutpoints, index).tolist() == np.flatnonzero(inside).tolist()
        assert band.students == inside.sum()
    assert tuple(histogram.counts_among(capability)) == histogram.counts


def test_cutpoints_by_hand_move_a_mark_at_a_time():
    thirds = cuts_of(one_skill([1, 1, 1, 1])).histogram.distribution
    assert [snapped(thirds, score) for score in (-1, 0.2, 0.4, 0.9, 2)] == [0.33, 0.33, 0.66, 1, 1]
    assert [nudged(thirds, 0.55, -1), nudged(thirds, 0.55, 1), nudged(thirds, 0.1, -1)] == [0.33, 1, 0.1]
    assert spare_cutpoint(thirds, (0.33, 0.66, 1)) is None


@pytest.mark.parametrize("text", ["50, 80", "80;50", " 50% and 80% ", "50 80 50", "50/80", "50.0,80"])
def test_typed_cutpoints(text):
    assert read_cutpoints(text) == (0.5, 0.8)


@pytest.mark.parametrize("text", ["0.5", "101", "half", "-5", "nan"])
def test_a_bad_cutpoint_is_named(text):
    with pytest.raises(InputError, match=f'"{text}"'):
        read_cutpoints(f"50, {text}")


def test_thresholds_in_a_teachers_terms():
    assert (
        threshold_words(SubspaceSettings()) == "groups of at least 10% of students, scores at least 20% apart"
    )
