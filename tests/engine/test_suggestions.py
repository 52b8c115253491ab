import numpy as np
import pytest

from engine.common.progress import Cancelled, silent
from engine.methods.refinement.suggestions import suggest
from engine.study.simulation import Design, simulate
from tests.samples import grouping_of, scores_of


def with_mistakes(q):
    """The Q-matrix with a tag too many and a tag missing, and those two items' right skills."""
    single, shared = np.flatnonzero(q.sum(axis=1) == 1)[0], np.flatnonzero(q.sum(axis=1) == 2)[0]
    wrong = q.copy()
    wrong[[single, shared], [q[single].argmin(), q[shared].argmax()]] ^= True
    return wrong, {(item, *np.flatnonzero(q[item])) for item in (single, shared)}


def changes(suggestions):
    return {(each.item, *each.skills) for each in suggestions}


@pytest.mark.parametrize(("items", "skills"), [(30, 5), (120, 20)])
def test_exactly_the_wrong_tags_are_found_and_ranked(items, skills):
    made = simulate(Design(students=600, items=items, skills=skills, blanks=0.1), 1)
    q, mends = with_mistakes(made.q)
    found = suggest(scores_of(made.shares, q), silent)
    assert changes(found) == mends
    assert found[0].gain > found[1].gain


@pytest.mark.parametrize("seed", range(5))
def test_an_item_filed_under_the_wrong_standard_is_mended_in_one_step(seed):
    made = simulate(Design(students=180, items=48, skills=12, single_share=1), seed)
    q = made.q.copy()
    q[17] = np.roll(q[17], 5)
    assert changes(suggest(scores_of(made.shares, q), silent)) == {(17, made.q[17].argmax())}


def test_a_year_group_is_enough_for_most_wrong_tags():
    mended = false_alarms = 0
    for seed in range(15):
        made = simulate(Design(students=150, items=30, skills=5), seed)
        q, mends = with_mistakes(made.q)
        found = changes(suggest(scores_of(made.shares, q), silent))
        mended, false_alarms = mended + len(found & mends), false_alarms + len(found - mends)
    assert mended >= 26
    assert false_alarms == 0


@pytest.mark.parametrize("design", [Design(students=25), Design(students=2000, skills=5, model="nida")])
def test_a_right_q_matrix_is_left_alone(design):
    for seed in range(5):
        made = simulate(design, seed)
        assert suggest(scores_of(made.shares, made.q), silent) == ()


def test_a_wrong_key_is_not_blamed_on_the_tags():
    made = simulate(Design(students=2000, items=30, skills=5), 1)
    shares = made.shares.copy()
    shares[:, [0, -1]] = 1 - shares[:, [0, -1]]
    assert suggest(scores_of(shares, made.q), silent) == ()


def test_numbers_count_the_items_and_skills_that_take_no_part():
    made = simulate(Design(students=600, items=30, skills=5), 1)
    q, mends = with_mistakes(made.q)
    found = suggest(scores_of(np.pad(made.shares, ((0, 0), (2, 0))), np.pad(q, ((2, 0), (1, 0)))), silent)
    assert changes(found) == {(item + 2, *np.add(skills, 1)) for item, *skills in mends}


def test_an_estimate_spares_the_fit_only_if_it_is_of_the_same_test():
    made = simulate(Design(students=600, items=30, skills=5), 1)
    q, mends = with_mistakes(made.q)
    scores = scores_of(made.shares, q)
    estimate = grouping_of(scores)
    steps = set()
    found = suggest(scores_of(made.shares, q), lambda share, step: steps.add(step), estimate)
    assert changes(found) == mends
    assert steps == {"Checking each item's skills"}
    assert suggest(scores_of(made.shares, made.q), silent, estimate) == ()


def test_it_can_be_cancelled_near_the_end():
    def cancel(share, step):
        if share > 0.9:
            raise Cancelled

    made = simulate(Design(students=50), 1)
    with pytest.raises(Cancelled):
        suggest(scores_of(made.shares, made.q), cancel)
