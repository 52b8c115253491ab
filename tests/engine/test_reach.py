from dataclasses import replace

import numpy as np
import pytest

from engine.model.results import ItemAnswers
from engine.model.text_column import column_of
from engine.pipeline.analysis import analyse
from engine.qmatrix.reach import check_reach
from engine.study.simulation import Design, simulate


def labels(project):
    return {finding.label: finding for finding in check_reach(analyse(project).grouping, project.results)}


def gradual(ease=0.8, correlation=0.4):
    return simulate(Design(400, 32, 4, 1, model="gradual", ease=ease, correlation=correlation), 1)


@pytest.mark.parametrize(
    ("design", "wanted"),
    [({}, set()), ({"ease": 4}, {"Too easy"}), ({"correlation": 0.95}, {"One thing"})],
)
def test_only_a_test_with_a_limit_is_said_to_have_it(design, wanted):
    assert labels(gradual(**design).project()).keys() == wanted


def test_a_hard_test_is_no_longer_too_hard_at_a_lower_pass_mark():
    project = gradual(ease=-1.2).project()
    assert "Too hard" in labels(project)
    assert "Too hard" not in labels(replace(project, pass_mark=0.4))


@pytest.mark.parametrize(("choices", "wanted"), [("TF", (1,)), ("ABCD", None)])
def test_half_right_is_guessing_only_between_two_choices(choices, wanted):
    made, rng = gradual(ease=1.5), np.random.default_rng(1)
    made.shares[:, made.q[:, 1]] = rng.random((400, 8)) < 0.5
    project = made.project()
    given = column_of(rng.choice(list(choices), 400).tolist())
    answers = dict.fromkeys(project.results.items, ItemAnswers(given, given))
    found = labels(project.edited(results=replace(project.results, answers=answers))).get("Near guessing")
    assert (found and found.skills) == wanted


def test_a_low_mean_is_not_guessing_where_some_plainly_have_the_skill():
    project = simulate(Design(400, 24, 3, 1, mastery=(0.25, 0.6, 0.6)), 1).project()
    assert analyse(project).grouping.scores.capability[:, 0].mean() < 0.32
    assert "Near guessing" not in labels(project)
