"""Change between assessments and the current standing, against simulated students whose truth is known."""

from dataclasses import replace
from itertools import product
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, multivariate_normal

from engine.history.change import Outcome, wilson_range
from engine.history.growth import both_above
from engine.model.levels import Level
from engine.model.roster import Roster
from engine.model.settings import TeachingPlan
from engine.pipeline.analysis import analyse, analyse_each
from engine.pipeline.same_paper import first_sitting
from engine.pipeline.year import analyse_standing
from engine.project_file import SaveCache, load_project, save_project
from engine.qmatrix.edits import merge_skills
from tests.samples import project_of
from tests.years import changes_of, gradual_chances, one_skill_items, project_of_tests, re_test


def whole(change):
    return change.summary(np.arange(len(change.students)))


def sat(rng, strengths, q, ease):
    chances = gradual_chances(strengths, q, ease)
    return project_of(rng.random(chances.shape) < chances, q), chances @ q / q.sum(axis=0) >= 0.7


def test_change_is_told_from_chance():
    project, before, after = re_test(np.random.default_rng(1), 900, [0.5, 0.0])
    learnt, unchanged = changes_of(project)
    low, high = whole(learnt).gained_range
    assert low < after[~before[:, 0], 0].mean() < high < low + 0.2
    assert whole(unchanged).gained < 0.04
    alone = [each.estimate.probabilities[:, 1] >= 0.5 for each in analyse_each(project, [])]
    assert alone[1][~alone[0]].mean() > 0.1, "a plain count should be fooled"
    marked = learnt.outcomes == Outcome.GAINED
    assert marked.sum() > 80 and (after & ~before)[marked, 0].mean() > 0.85
    assert not (unchanged.outcomes == Outcome.GAINED).any()


def test_a_group_picked_for_low_scores_does_not_seem_to_gain():
    [change] = changes_of(re_test(np.random.default_rng(2), 900, [0.0])[0])
    weakest = change.summary(np.flatnonzero(change.scores[0] < 0.2))
    assert weakest.score_after > weakest.score_before + 0.08, "their scores do return to the mean"
    assert weakest.gained < 0.05


def test_the_retaught_stand_out_where_skills_come_by_degrees():
    rng, q = np.random.default_rng(3), one_skill_items(3, 8)
    strengths, ease = rng.normal(size=(800, 1)) + 0.6 * rng.normal(size=(800, 3)), rng.normal(0.3, 0.8, 24)
    taught = np.arange(800) % 2 == 0
    (first, before), (second, after) = (
        sat(rng, s, q, ease) for s in (strengths, strengths + np.outer(taught, [1, 0, 0]))
    )
    change = changes_of(project_of_tests(first, second, model="gradual"))[0]
    for part in (taught, ~taught):
        truly = after[part & ~before[:, 0], 0].mean()
        assert change.summary(np.flatnonzero(part)).gained == pytest.approx(truly, abs=0.12)


@pytest.mark.parametrize("model", ["gradual", "all-or-nothing"])
@pytest.mark.parametrize("seed", range(4))
def test_growth_on_the_same_items_never_lowers_the_share_mastered(model, seed):
    rng, q = np.random.default_rng(seed), one_skill_items(5, 6)
    strengths = rng.normal(size=(300, 1)) + 0.6 * rng.normal(size=(300, 5))
    ease = rng.normal([-0.8, 0, 0.6, 1.4][seed], 0.9, len(q))
    tests = (sat(rng, strengths + growth * strengths.std(), q, ease)[0] for growth in (0, 0.5))
    project = project_of_tests(*tests, model=model)
    analyses = [*analyse_each(project, []), analyse_standing(project)]
    before, after, standing = ((each.estimate.levels == Level.MASTERED).mean(axis=0) for each in analyses)
    assert (after >= before).all() and (standing >= before).all()


def test_the_standing_beats_the_re_test_and_carries_the_other_skills():
    project, _, truth = re_test(np.random.default_rng(4), 600, [0.4, 0.1])
    (first, second), standing = analyse_each(project, []), analyse_standing(project).grouping
    errors = [((each.probabilities[:, :2] >= 0.5) != truth).mean() for each in (second.grouping, standing)]
    assert errors[1] < 0.7 * errors[0]
    assert np.array_equal(standing.levels[:, 2:], first.grouping.levels[:, 2:])
    assert np.array_equal(standing.scores.capability[:, :2], second.grouping.scores.capability)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(["own-score", "gradual", "all-or-nothing"]))
def test_the_standing_has_each_students_latest_score_on_each_skill(seed, model):
    rng, tests, latest = np.random.default_rng(seed), [], {}
    for _ in range(3):
        ids, skills = (
            rng.permutation(list("ABCDEFGHIJKL"))[:9].tolist(),
            rng.permutation(list("wxyz"))[:3].tolist(),
        )
        q = np.vstack([np.eye(3, dtype=bool), rng.random((4, 3)) < 0.5])
        shares = np.where(rng.random((9, 7)) < 0.3, np.nan, rng.integers(0, 2, (9, 7)))
        tests.append(project_of(shares, q, skills, ids))
        for (row, who), (column, skill) in product(enumerate(ids), enumerate(skills)):
            if known := [share for share in shares[row, q[:, column]] if not np.isnan(share)]:
                latest[who, skill] = np.mean(known)
    standing = analyse_standing(project_of_tests(*tests, model=model))
    grouping, ids = standing.grouping, standing.results.roster.ids
    for (row, who), (column, skill) in product(enumerate(ids), enumerate(grouping.skills)):
        score, level = grouping.scores.capability[row, column], grouping.levels[row, column]
        assert score == pytest.approx(latest.get((who, skill), np.nan), nan_ok=True)
        assert (level == Level.NO_EVIDENCE) == ((who, skill) not in latest)
        assert model != "own-score" or (level == Level.MASTERED) == (score >= 0.7)
    assert len(set(standing.results.items)) == len(standing.results.items)
    assert all(
        np.isfinite(whole(change).gained_range).all() or not whole(change).lacked
        for change in changes_of(standing.project)
    )


def test_without_probabilities_change_is_a_plain_count():
    project = re_test(np.random.default_rng(5), 200, [0.5], "own-score")[0]
    before, after = (each.estimate.scores.capability[:, 0] >= 0.7 for each in analyse_each(project, []))
    [change] = changes_of(project)
    assert whole(change).gained == pytest.approx(after[~before].mean())
    assert 0 < whole(change).outcomes[Outcome.GAINED] < (after & ~before).sum()


def test_groups_made_from_the_standing_are_saved_and_outlast_a_new_test(tmp_path):
    project = re_test(np.random.default_rng(6), 60, [0.8, 0.8])[0]
    early = replace(project, assessments=(project.assessments[0],), chosen=0)
    standing = analyse_standing(early)
    taught = analyse(standing.project.edited(teaching=TeachingPlan("count", 4)), earlier=[standing])
    save_project(tmp_path / "year.skillprofile", taught.project, [taught, *standing.others])
    opened, analyses = load_project(tmp_path / "year.skillprofile")
    later = analyse_standing(replace(opened, assessments=(*opened.assessments, project.assessment)), analyses)
    assert not np.array_equal(later.grouping.levels, taught.grouping.levels)
    assert [g.members.tolist() for g in later.teaching.groups] == [
        g.members.tolist() for g in taught.teaching.groups
    ]


def test_the_distributions_agree_with_scipy():
    for one, other, link in [(0.3, -0.2, 0.5), (-1.0, 2.0, 0.95), (0.1, 0.15, 0.99)]:
        ours = both_above(*np.array([[one], [other], [link]]))[0]
        assert ours == pytest.approx(
            multivariate_normal(cov=[[1, link], [link, 1]]).cdf([one, other]), abs=1e-3
        )
    assert wilson_range(7, 20) == pytest.approx(binomtest(7, 20).proportion_ci(0.9, "wilson"), abs=1e-3)


def test_a_second_save_packs_only_what_changed_and_gives_the_same_file(tmp_path):
    project, cache = re_test(np.random.default_rng(7), 50, [0.5])[0], SaveCache()
    paths = [tmp_path / f"{name}.skillprofile" for name in ("first", "cached", "afresh")]
    save_project(paths[0], project, analyse_each(project, []), cache=cache)
    first, second = (each.results.shares for each in project.assessments)
    packed = cache.entries[id(first)]
    project = project.edited(results=replace(project.results, shares=1 - second))
    save_project(paths[1], project, cache=cache)
    save_project(paths[2], project)
    assert cache.entries[id(first)] is packed and id(second) not in cache.entries
    assert paths[1].read_bytes() == paths[2].read_bytes() and ZipFile(paths[1]).testzip() is None
    assert np.array_equal(load_project(paths[1])[0].results.shares, 1 - second)


def test_a_paper_is_known_again_by_its_items_and_another_form_is_not():
    rng, q = np.random.default_rng(8), one_skill_items(3, 10)
    strengths, (ease, other) = rng.normal(size=(200, 3)), rng.normal(0, 0.9, (2, 30))
    first, again, form = (sat(rng, strengths, q.copy(), each)[0] for each in (ease, ease + 0.5, other))
    assert first_sitting(project_of_tests(first, again)).id == 0
    assert first_sitting(project_of_tests(first, form)) is None


def test_a_rename_in_one_test_changes_no_level_in_another_that_has_late_students():
    project = re_test(np.random.default_rng(9), 60, [0.5], "gradual")[0].choosing(0)
    whole_class = project.results
    early = replace(whole_class, roster=Roster(whole_class.roster.ids[:40]), shares=whole_class.shares[:40])
    handed_out = replace(analyse(project.edited(results=early)), is_handed_out=True)
    late = analyse(project, earlier=[handed_out])
    renamed = merge_skills(project.choosing(1), [0], "Sums").choosing(0)
    after = analyse(renamed, earlier=[late])
    assert late.judged_late == 20 and after.grouping.skills[0] == "Sums"
    assert np.array_equal(after.grouping.probabilities, late.grouping.probabilities)
