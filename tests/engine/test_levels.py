import numpy as np
import pytest
from numpy import nan

from engine.methods.levels import calls_from_profiles, needs_checking, settle_levels
from engine.model.levels import LEVEL_WORDS, Level, is_needed
from tests.samples import scores_of

TESTED_ALONE = [[1, 0]] * 5
TESTED_WITH_ANOTHER = [[1, 0]] * 4 + [[1, 1]]


def level_word(call, answers, q, set_by_hand=None):
    calls = np.full((1, 2), LEVEL_WORDS.index(call))
    return LEVEL_WORDS[settle_levels(calls, scores_of([answers], q), set_by_hand)[0, 0]]


@pytest.mark.parametrize(
    ("call", "right", "alone", "with_another"),
    [
        ("mastered", 0, "unclear", "unclear"),
        ("mastered", 1, "unclear", "mastered"),
        ("mastered", 2, "mastered", "mastered"),
        ("not yet", 3, "not yet", "not yet"),
        ("not yet", 4, "unclear", "not yet"),
        ("not yet", 5, "unclear", "unclear"),
        ("partly", 0, "partly", "partly"),
        ("partly", 5, "partly", "partly"),
    ],
)
def test_a_call_that_the_answers_refute_is_unclear(call, right, alone, with_another):
    answers = np.arange(5) < right
    assert level_word(call, answers, TESTED_ALONE) == alone
    assert level_word(call, answers, TESTED_WITH_ANOTHER) == with_another


def test_rounding_error_does_not_move_a_score_off_a_limit():
    assert level_word("mastered", [0.2, 0.2, 0.2, nan, nan], TESTED_ALONE) == "unclear"
    assert level_word("not yet", [0.7, 0.7, 1, nan, nan], TESTED_ALONE) == "unclear"


@pytest.mark.parametrize("call", ["not yet", "partly", "mastered"])
def test_without_an_answer_there_is_no_evidence_whatever_the_call(call):
    assert level_word(call, [nan] * 5, TESTED_ALONE) == "no evidence"
    assert level_word(call, [nan] * 5, TESTED_ALONE, np.array([True, True])) == "no evidence"


def test_only_the_skills_cut_by_hand_keep_a_refuted_call():
    assert level_word("mastered", [0] * 5, TESTED_ALONE, np.array([True, False])) == "mastered"
    assert level_word("mastered", [0] * 5, TESTED_ALONE, np.array([False, True])) == "unclear"


def test_settling_leaves_the_calls_as_they_were():
    calls = calls_from_profiles(np.array([[True, False]]))
    settle_levels(calls, scores_of([[0] * 5], TESTED_ALONE))
    assert calls.tolist() == [[Level.MASTERED, Level.NOT_YET]]


def test_which_levels_are_needs_and_which_are_to_be_checked():
    levels, words = np.array(list(Level)), np.array(LEVEL_WORDS)
    assert words[is_needed(levels)].tolist() == ["not yet", "partly"]
    assert words[needs_checking(levels, None)].tolist() == ["unclear", "no evidence"]


def test_a_probability_near_the_line_is_to_be_checked():
    probabilities = np.array([0.29, 0.3, 0.5, 0.7, 0.71])
    checked = needs_checking(np.full(5, Level.MASTERED), probabilities)
    assert checked.tolist() == [False, True, True, True, False]
