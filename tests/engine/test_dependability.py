from dataclasses import replace

import numpy as np
import pytest

from engine.common.progress import silent
from engine.model.levels import Level
from engine.model.settings import Settings
from engine.pipeline.analysis import analyse
from engine.study import dependability
from engine.study.dependability import check_test
from engine.study.simulation import Design, simulate
from tests.samples import project_of


def checked(project):
    return list(check_test(project, [], silent))[-1]


def sat(items_by_skill, rate, students=2000, **design):
    q = np.repeat(np.eye(len(items_by_skill), dtype=bool), items_by_skill, axis=0)
    rates = np.full(len(q), rate)
    return simulate(Design(students, q=q, slip=rates, guess=rates, **design), 1)


@pytest.mark.parametrize("rate", [0.1, 0.25])
def test_five_like_items_are_right_as_often_as_their_majority(rate):
    check = checked(sat([5, 5], rate, correlation=0).project())
    majority_right = sum(
        ways * rate**wrong * (1 - rate) ** (5 - wrong) for wrong, ways in enumerate([1, 5, 10])
    )
    assert check.fitted
    assert check.percent_right == pytest.approx([100 * majority_right] * 2, abs=2)
    assert check.percent_needs_found + check.percent_false_alarms == pytest.approx([100, 100], abs=5)


def test_the_words_tell_long_short_and_missing_skills_apart():
    check = checked(sat([20, 2, 0], 0.28).project(skills=["Long", "Short", "Untested"]))
    assert check.verdict(0).startswith("Dependable: right for about 9")
    assert check.verdict(1).startswith("Weak: right for about")
    assert check.verdict(2) == "Cannot be judged: it has no item."
    assert "1 of its 3 skills" in check.headline
    assert "part marks" not in check.basis
    assert "Short and Untested" in check.headline


def test_the_real_blanks_carry_over_whatever_the_order_of_the_rows(monkeypatch):
    monkeypatch.setattr(dependability, "STUDENTS_IN_ALL", 1200)
    made = sat([9, 9], 0.2, students=600)
    made.shares[:, 3:9] = np.nan
    made.shares[:300, 9:] = np.nan
    check, reversed_check = (
        checked(made.project()),
        checked(replace(made, shares=made.shares[::-1]).project()),
    )
    assert check.judged.tolist() == [1200, 600]
    assert check.percent_right[0] < check.percent_right[1] - 4
    assert np.array_equal(check.right, reversed_check.right)


def test_too_few_students_to_fit_falls_back_on_typical_rates():
    check = checked(project_of([[0.5]], [[1]]))
    assert not check.fitted
    assert "typical rates" in check.basis
    assert "part marks" in check.basis
    # One item is right 1 - (0.15 + 0.075) / 2 of the time.
    assert check.percent_right[0] == pytest.approx(89, abs=7)


@pytest.mark.parametrize("model", ["auto", "own-score"])
def test_a_gradual_test_is_right_as_often_as_it_was_for_students_whose_truth_is_known(model):
    made = simulate(Design(1500, 24, 4, 1, model="gradual", pass_mark=0.6, points=np.tile([1, 1, 3], 8)), 2)
    project = replace(made.project(), pass_mark=0.6).edited(settings=Settings(model=model))
    levels = analyse(project).grouping.levels
    right = np.where(made.profiles, levels == Level.MASTERED, levels <= Level.PARTLY).mean(axis=0)
    check = checked(project)
    assert check.gradual and "by degrees" in check.basis
    assert check.percent_right == pytest.approx(100 * right, abs=3.5)
