from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.common.errors import InputError
from engine.model.grouping import group_name
from engine.model.roster import Roster
from engine.model.settings import Settings, SubspaceSettings, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.tables.browsing import find_students, students_needing, text_order
from engine.tables.group_rows import GroupRows
from engine.tables.overview import headline, scattered_note
from engine.tables.scatter import inside_outline
from engine.tables.skill_counts import skill_counts
from tests.samples import project_of

N = np.nan
ANSWERS = [[0, 1], [1, 0], [1, 1], [1, 1], [N, N], [0, 0]]


def published(answers=ANSWERS):
    skills = ["Add", "Divide", "Round"][: len(answers[0])]
    return project_of(answers, np.eye(len(skills)), skills).edited(settings=Settings(refine=False))


def test_groups_are_ranked_by_size_then_by_profile_and_described_by_need():
    grouping = analyse(published()).grouping
    assert [group_name(g) for g in grouping.groups.labels] == [
        "G04",
        "G03",
        "G01",
        "G01",
        "not tested",
        "G02",
    ]
    described = [grouping.describe(group) for group in range(4)]
    assert described == ["Has every skill", "Needs: Add; Divide", "Needs: Divide", "Needs: Add"]
    assert headline(grouping) == "5 students in 4 profile groups, of 4 possible"


def test_a_group_needs_only_what_half_of_its_members_are_known_to_need():
    answers = [[0, 0], [0, np.nan], [0, np.nan], [1, 0], [1, np.nan], [1, np.nan], [1, np.nan]]
    project = project_of(answers, np.eye(2), ["Add", "Divide"]).edited(settings=Settings(refine=False))
    grouping = analyse(project).grouping
    assert grouping.groups.sizes.tolist() == [4, 3]
    assert [grouping.describe(0), grouping.describe(1)] == [
        "Some need: Divide",
        "Needs: Add. Some also need: Divide",
    ]


def test_focus_regroups_without_estimating_again():
    project = published()
    first = analyse(project)
    focused = analyse(project.edited(focus=("Add",)), earlier=[first])
    assert focused.estimate is first.estimate
    assert focused.grouping.groups.labels.tolist() == [1, 0, 0, 0, -1, 1]
    assert focused.grouping.describe(1) == "Needs: Add"


def test_a_result_holds_until_something_that_it_used_changes():
    project = published()
    analysis = analyse(project)
    unused = replace(project.settings, subspace=SubspaceSettings(depth=0.3))
    assert analysis.holds_for(project.edited(settings=unused))
    assert not analysis.holds_for(project.edited(settings=Settings(refine=True)))
    assert not analysis.holds_for(project.edited(q=replace(project.q, left_out=frozenset({"Q1"}))))
    assert not analysis.holds_for(project.edited(teaching=TeachingPlan()))


def test_settings_follow_a_renamed_skill_and_drop_a_deleted_one():
    cuts = SubspaceSettings(by_hand={"Add": (0.5,), "Divide": (0.3,)})
    project = published().edited(focus=("Add", "Divide"), settings=Settings(subspace=cuts))
    q = replace(project.q, skills=("Sum",), ticks=project.q.ticks[:, :1])
    changed = project.with_q(q, {"Add": "Sum"})
    assert (changed.assessment.focus, changed.settings.subspace.by_hand) == (("Sum",), {"Sum": (0.5,)})


def test_results_with_no_answers_are_refused():
    with pytest.raises(InputError, match="no student has an answer"):
        analyse(published([[N, N]]))


def test_small_groups_fold_into_one_row_when_most_students_are_in_them():
    every_profile = list(product([1, 0], repeat=3))
    groups = analyse(published([[1, 1, 1]] * 2 + every_profile + [[N] * 3])).grouping.groups
    rows = GroupRows(groups)
    assert [rows[row].size for row in range(len(rows))] == [3, 7, 1]
    assert rows.students(np.array([1])).tolist() == list(range(3, 10))
    filtered = GroupRows(groups, np.array([1, 4, 5]))
    assert [(line.size, line.groups) for line in map(filtered.__getitem__, range(len(filtered)))] == [
        (1, 1),
        (2, 2),
    ]
    assert scattered_note(groups).startswith("7 of 10 students")


def test_skills_are_ranked_by_need_among_the_chosen_students():
    grouping = analyse(published()).grouping
    needs = skill_counts(grouping, np.array([1, 2, 4, 5]))
    assert (needs.needing.tolist(), needs.most_needed_first.tolist(), needs.by_level[0].sum()) == (
        [1, 2],
        [1, 0],
        3,
    )
    assert students_needing(grouping, 0, np.arange(6)).tolist() == [0, 5]


def test_search_filter_and_natural_order():
    roster = Roster(
        ("1", "2", "3"), {"Name": ("Red Fox", "Blue Fox", "Red Owl"), "Class": ("7a", "7B", "7A")}
    )
    assert find_students(roster, "fox RED", np.arange(3)).tolist() == [0]
    assert find_students(roster, "red", np.array([1, 2])).tolist() == [2]
    assert text_order(["Room 10", "room 9", "Room 10"]).tolist() == [1, 0, 1]


def test_a_drawn_region_may_be_concave():
    corner_cut_out = np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]])
    points = np.array([[0.5, 0.5], [1.5, 1.5], [0.5, 1.5], [3, 0.5], [1.5, 0.5]])
    assert inside_outline(points, corner_cut_out).tolist() == [True, False, True, False, True]


def test_a_name_is_given_once_and_first_name_first():
    parts = {"Surname": ("Fox",), "First name": ("Red",)}
    wholes = {"Name": ("Fox, Red",), "Full name": ("Red Fox",)}
    names = [Roster(("007",), columns).name(0) for columns in (parts | wholes, wholes, {})]
    assert names == ["Red Fox", "Fox, Red", "007"]
