import re
from dataclasses import replace

import numpy as np
import pytest

from engine.model.levels import Level
from engine.model.settings import Settings, SubspaceSettings
from engine.pipeline.analysis import analyse
from engine.study.examples import EXAMPLES
from engine.study.simulation import Design, simulate
from engine.study.variants import VARIANTS
from engine.tables.level_basis import against_own_scores
from engine.tables.level_reasons import beside, reason
from tests.samples import project_of


def by_points(settings):
    project = project_of([[1, 1, 1, 0], [0, 0, 1, 1], [np.nan] * 4], [[1]] * 4).edited(settings=settings)
    return analyse(project.edited(results=replace(project.results, maxima=np.array([1.0, 1, 1, 4])))).grouping


def test_the_schools_rule_is_told_in_points():
    grouping = by_points(Settings(model="own-score"))
    assert [reason(grouping, student, 0) for student in range(3)] == [
        "3 of 7 points is 43%, which is under the pass mark of 70%.",
        "5 of 7 points is 71%, which reaches the pass mark of 70%.",
        "No question on this skill was answered.",
    ]
    assert against_own_scores(grouping) == ""


def test_a_line_set_by_hand_is_named():
    grouping = by_points(Settings("subspace", subspace=SubspaceSettings(by_hand={"Skill 1": (0.4, 0.8)})))
    assert reason(grouping, 0, 0) == "3 of 7 points is in the band that was set for 40% to under 80%."


@pytest.mark.parametrize(("share", "words"), [(0.6999, "69%"), (0.7, "70%"), (0.704, "70%"), (0.5, "50%")])
def test_rounding_never_crosses_the_mark(share, words):
    assert beside(share, 0.7) == words


def test_questions_that_need_a_missing_skill_are_set_apart():
    q = [[1, 0]] * 4 + [[0, 1]] * 4 + [[1, 1]] * 3
    project = project_of([[1] * 4 + [0] * 7], q, ["Area", "Ratio"]).edited(settings=Settings(refine=False))
    grouping = analyse(project).grouping
    assert reason(grouping, 0, 0) == (
        "4 of 4 points where the other skills were in place; 3 questions also need Ratio."
    )
    assert reason(grouping, 0, 1) == "0 of 7 points."


def test_a_gradual_level_quotes_the_gradebook_and_an_estimate_on_its_side_of_the_mark():
    project = EXAMPLES[1].project()
    grouping, results = analyse(project).grouping, project.results
    earned, items = results.shares * results.maxima, project.q.ticks[:, 2]
    for student in np.flatnonzero(grouping.scores.tested):
        words, level = reason(grouping, student, 2), grouping.levels[student, 2]
        assert f"{earned[student, items].sum():.0f} of {results.maxima[items].sum():.0f} points here" in words
        if rest := re.search(r"(and|but) (\d+)% on the rest", words):
            share = earned[student, ~items].sum() / results.maxima[~items].sum()
            assert int(rest[2]) == pytest.approx(100 * share, abs=1)
            # The rest of the test is never blamed for a level that it speaks against.
            assert rest[1] == "and" or level == Level.UNCLEAR or (share >= 0.7) == (level == Level.MASTERED)
        if level in (Level.MASTERED, Level.NOT_YET):
            assert (int(re.match(r"Expected (\d+)%", words)[1]) >= 70) == (level == Level.MASTERED)


@pytest.mark.parametrize(
    "key", ["gradual", "all-or-nothing", "own-score", "published", "subspace-profiles", "mixture"]
)
def test_every_level_has_a_sentence_under_every_method(key):
    project = simulate(Design(60, 14, 3, single_share=0.8, blanks=0.4), 5).project()
    grouping = analyse(project.edited(settings=VARIANTS[key].applied_to(project.settings))).grouping
    for student, skill in np.ndindex(grouping.levels.shape):
        words = reason(grouping, student, skill)
        assert words.endswith(".") and "nan" not in words
        assert (" point" in words) == (grouping.levels[student, skill] != Level.NO_EVIDENCE)
