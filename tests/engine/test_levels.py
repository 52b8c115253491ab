import numpy as np
import pytest
from numpy import nan

from engine.methods.levels import calls_from_profiles, needs_checking, settle_levels, worth_checking
from engine.model.estimate import Estimate
from engine.model.levels import LEVEL_WORDS, Level, is_needed
from tests.samples import scores_of

TESTED_ALONE = [[1, 0]] * 5
TESTED_WITH_ANOTHER = [[1, 0]] * 2 + [[1, 1]] * 3


def level_word(call, answers, q, exempt=None, other="mastered", mark=0.7, points=None):
    calls = np.array([[LEVEL_WORDS.index(call), LEVEL_WORDS.index(other)]])
    return LEVEL_WORDS[settle_levels(calls, scores_of([answers], q, points), (mark, mark), exempt)[0, 0]]


@pytest.mark.parametrize(
    ("call", "by_items_right"),
    [
        ("mastered", ["unclear"] * 3 + ["mastered"] * 3),
        ("not yet", ["not yet"] * 4 + ["partly", "unclear"]),
        ("partly", ["partly"] * 5 + ["unclear"]),
    ],
)
def test_a_call_that_the_answers_refute_is_hedged(call, by_items_right):
    assert [level_word(call, np.arange(5) < right, TESTED_ALONE) for right in range(6)] == by_items_right


@pytest.mark.parametrize(
    ("call", "here", "elsewhere", "by_degrees", "all_or_nothing"),
    [
        ("mastered", 5, 10, "unclear", "unclear"),
        ("mastered", 6, 7, "mastered", "mastered"),
        ("mastered", 6, 6, "unclear", "mastered"),
        ("mastered", 7, 2, "mastered", "mastered"),
        ("not yet", 9, 6, "partly", "partly"),
        ("not yet", 9, 7, "unclear", "partly"),
        ("not yet", 6, 9, "not yet", "not yet"),
    ],
)
def test_a_models_call_needs_something_on_the_paper_to_bear_it_out(
    call, here, elsewhere, by_degrees, all_or_nothing
):
    scores = scores_of(
        [np.append(np.arange(10) < here, np.arange(10) < elsewhere)], np.repeat(np.eye(2), 10, axis=0)
    )
    calls, some = np.array([[LEVEL_WORDS.index(call), Level.MASTERED]]), np.ones((1, 2))
    bases = Estimate(None, expected=some, spreads=some), Estimate(None, expected=some, chances=some)
    levels = [LEVEL_WORDS[settle_levels(calls, scores, (0.7, 0.7), None, basis)[0, 0]] for basis in bases]
    assert levels == [by_degrees, all_or_nothing]


def test_items_that_need_a_missing_skill_are_not_held_against_a_student():
    answers = [1, 1, 0, 0, 0]
    assert level_word("mastered", answers, TESTED_WITH_ANOTHER, other="not yet") == "mastered"
    assert level_word("mastered", answers, TESTED_WITH_ANOTHER, other="mastered") == "unclear"
    assert level_word("mastered", [0, 0, 1, 1, 1], TESTED_WITH_ANOTHER, other="not yet") == "unclear"
    assert level_word("mastered", [nan, nan, 1, 1, 0], TESTED_WITH_ANOTHER, other="not yet") == "mastered"


def test_one_right_answer_does_not_outweigh_a_low_score():
    assert level_word("mastered", [1, nan, 0, 0, 0], TESTED_WITH_ANOTHER, other="not yet") == "unclear"
    assert level_word("mastered", [1, nan, 0, nan, nan], TESTED_WITH_ANOTHER, other="not yet") == "mastered"


def test_the_rule_goes_by_points_and_by_the_pass_mark():
    answers, points = [1, 0, 0, 0, 0], np.array([4.0, 1, 1, 1, 1])
    assert level_word("mastered", answers, TESTED_WITH_ANOTHER, points=points) == "mastered"
    assert level_word("not yet", answers, TESTED_ALONE, points=points, mark=0.5) == "partly"
    assert level_word("mastered", answers, TESTED_ALONE, mark=0.2) == "mastered"


@pytest.mark.parametrize("q", [TESTED_ALONE, TESTED_WITH_ANOTHER])
def test_rounding_error_does_not_move_a_score_off_a_limit(q):
    assert level_word("mastered", [0.1, 0.7, 0.7, nan, nan], q) == "mastered"
    assert level_word("mastered", [1 / 3] * 5, q, mark=1 / 3) == "mastered"
    assert level_word("not yet", [0.7, 0.7, 0.7, nan, nan], q) == "partly"


@pytest.mark.parametrize("call", ["not yet", "partly", "mastered"])
def test_without_an_answer_there_is_no_evidence_whatever_the_call(call):
    assert level_word(call, [nan] * 5, TESTED_ALONE) == "no evidence"
    assert level_word(call, [nan] * 5, TESTED_ALONE, np.array([True, True])) == "no evidence"


def test_only_the_skills_cut_by_hand_keep_a_refuted_call():
    assert level_word("mastered", [0] * 5, TESTED_ALONE, np.array([True, False])) == "mastered"
    assert level_word("mastered", [0] * 5, TESTED_ALONE, np.array([False, True])) == "unclear"


def test_settling_leaves_the_calls_as_they_were():
    calls = calls_from_profiles(np.array([[True, False]]))
    settle_levels(calls, scores_of([[0] * 5], TESTED_ALONE), (0.7, 0.7))
    assert calls.tolist() == [[Level.MASTERED, Level.NOT_YET]]


def test_which_levels_are_needs_and_which_are_to_be_checked():
    levels, words = np.array(list(Level)), np.array(LEVEL_WORDS)
    assert words[is_needed(levels)].tolist() == ["not yet", "partly"]
    assert words[needs_checking(levels, None)].tolist() == ["unclear", "no evidence"]


def test_a_probability_near_the_line_is_to_be_checked():
    probabilities = np.array([0.29, 0.3, 0.5, 0.7, 0.71])
    checked = needs_checking(np.full(5, Level.MASTERED), probabilities)
    assert checked.tolist() == [False, True, True, True, False]


@pytest.mark.parametrize(
    ("chances", "wanted"),
    [
        ([0.9, 0.6, 0.4, 0.5], [2, 3]),
        ([0.1, 0.6, 0.4, 0.5], [2]),
        ([0.1, 0.2, 0.4, 0.5], []),
        ([0.9, 0.9, 0.9, 0.6], [3]),
    ],
)
def test_only_doubts_that_could_change_the_next_two_lessons_are_listed(chances, wanted):
    chances = np.array([chances])
    assert np.flatnonzero(worth_checking(calls_from_profiles(chances >= 0.5), chances)).tolist() == wanted


def test_an_unclear_level_is_checked_before_a_skill_with_no_evidence():
    levels = np.array([[Level.NO_EVIDENCE, Level.UNCLEAR, Level.NOT_YET], [Level.NO_EVIDENCE] * 3])
    assert worth_checking(levels, None).tolist() == [[False, True, False], [True] * 3]
