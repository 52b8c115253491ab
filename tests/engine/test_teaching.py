from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.model.settings import GroupKey, HandEdits, Settings, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.study.examples import EXAMPLES
from engine.tables.teaching_pages import class_pages
from engine.teaching.balanced import split_evenly
from engine.teaching.groups import move_students, rename_group
from tests.samples import project_of

N = np.nan
# Two students need only Add, three only Divide, one nothing, and one was away.
ANSWERS = [[0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 1, 1], [N, N, N, N]]
Q = [[1, 0], [1, 0], [0, 1], [0, 1]]


def small(plan, edits=None, **columns):
    project = project_of(ANSWERS, Q, ["Add", "Divide"], **columns)
    return analyse(
        project.edited(settings=Settings(refine=False), teaching=plan, hand_edits=edits or HandEdits())
    )


def members(analysis):
    return {group.key: group.members.tolist() for group in analysis.teaching.groups}


def spread(points, labels):
    return sum(((points[labels == g] - points[labels == g].mean(axis=0)) ** 2).sum() for g in set(labels))


def split(points, groups):
    return split_evenly(points, [np.arange(len(points))], [groups])


@pytest.mark.parametrize("seed", range(5))
def test_two_groups_match_the_best_of_all_splits(seed):
    points = np.random.default_rng(seed).random((11, 3))
    best = min(spread(points, np.isin(range(11), half)) for half in combinations(range(11), 5))
    assert spread(points, split(points, 2)) == pytest.approx(best)


def test_a_large_set_of_clear_clusters_is_recovered():
    truth = np.repeat(np.arange(6), 100)
    points = np.eye(6)[truth] + np.random.default_rng(0).normal(0, 0.05, (600, 6))
    assert len(set(zip(truth, split(points, 6), strict=True))) == 6


@given(st.integers(1, 130), st.integers(1, 130), st.integers(0, 9))
def test_sizes_differ_by_one_at_most(students, groups, seed):
    groups = min(groups, students)
    sizes = np.bincount(split(np.random.default_rng(seed).integers(0, 2, (students, 3)) * 1.0, groups))
    assert len(sizes) == groups and sizes.max() - sizes.min() <= 1


def test_titles_count_the_need_and_mark_who_lacks_it():
    teaching = small(TeachingPlan("count", 2)).teaching
    divide, add = teaching.groups
    assert (divide.title, divide.members.tolist()) == ("Divide, 3 of 3", [1, 2, 4])
    assert (add.title, add.members[add.spare].tolist()) == ("Add, 2 of 3", [5])
    assert teaching.untested.tolist() == [6]


def test_one_group_for_each_skill_holds_everyone_who_needs_it():
    assert members(small(TeachingPlan("skill"))) == {
        GroupKey("", "Add"): [0, 3],
        GroupKey("", "Divide"): [1, 2, 4],
    }
    assert members(small(TeachingPlan("skill", skills=("Add",)))) == {GroupKey("", "Add"): [0, 3]}


def test_a_largest_size_is_kept_and_extra_groups_are_not_made():
    assert [len(m) for m in members(small(TeachingPlan("size", 4))).values()] == [3, 3]
    assert [len(m) for m in members(small(TeachingPlan("count", 50))).values()] == [1] * 6


def test_classes_are_kept_apart_however_they_were_typed():
    analysis = small(
        TeachingPlan("count", 1, "class"), **{"class": ["7A", "7a ", "10", "10", "", "7A", "10"]}
    )
    assert members(analysis) == {
        GroupKey("(no class)", "Group 1"): [4],
        GroupKey("7A", "Group 1"): [0, 1, 5],
        GroupKey("10", "Group 1"): [2, 3],
    }
    assert [group.name for group in class_pages(analysis, False)[2].groups] == ["Group 1", "Not tested"]


def test_moves_and_names_apply_and_wait_while_their_group_is_missing():
    first = small(TeachingPlan("count", 2))
    edits = move_students(
        HandEdits(),
        first.teaching,
        first.results.roster,
        [1, 6],
        GroupKey("", "Group 1"),
        GroupKey("", "Group 2"),
    )
    edits = rename_group(edits, GroupKey("", "Group 2"), " Owls ")
    teaching = small(TeachingPlan("count", 2), edits).teaching
    owls = teaching.groups[1]
    assert (owls.name, owls.members[owls.moved].tolist(), len(teaching.untested)) == ("Owls", [1, 6], 0)
    assert teaching.groups[0].members.tolist() == [2, 4]
    assert members(small(TeachingPlan("count", 1), edits)) == {GroupKey("", "Group 1"): [0, 1, 2, 3, 4, 5]}


def test_the_order_of_rows_does_not_matter():
    project = EXAMPLES[1].project().edited(teaching=TeachingPlan("count", 5, "Class"))
    roster, order = project.results.roster, np.random.default_rng(1).permutation(len(project.results.roster))
    shuffled = project_of(
        project.results.shares[order],
        project.q.ticks,
        ids=[roster.ids[row] for row in order],
        Class=[roster.columns["Class"][row] for row in order],
    )
    shuffled = shuffled.edited(results=replace(shuffled.results, maxima=project.results.maxima))
    again = members(analyse(shuffled.edited(teaching=project.assessment.teaching)))
    assert {key: sorted(order[rows]) for key, rows in again.items()} == members(analyse(project))


def test_a_skills_group_keeps_its_name_and_moves_when_the_skill_is_renamed():
    project = small(TeachingPlan("skill")).project
    away = project.results.roster.ids[6]
    project = project.edited(
        hand_edits=HandEdits({away: (GroupKey("", "Add"),)}, {GroupKey("", "Add"): "Owls"})
    )
    renamed = project.with_q(replace(project.q, skills=("Sums", "Divide")), {"Add": "Sums"})
    group = analyse(renamed).teaching.groups[0]
    assert (group.name, group.members.tolist()) == ("Owls", [0, 3, 6])
    assert not group.spare.any(), "nothing shows that an absent student has the skill"
