"""A project of several assessments: adding, naming, dating and removing them."""

from dataclasses import replace
from datetime import date

import pytest

from engine.common.errors import InputError
from engine.history.matching import mismatches
from engine.history.people import identify
from engine.model.project import Project
from engine.model.settings import Settings, SubspaceSettings
from engine.model.skill import Skill
from engine.pipeline.assessments import (
    described,
    with_assessment_of,
    with_empty_assessment,
    with_same_items,
    without_chosen,
)
from engine.pipeline.build import build
from engine.pipeline.inputs import as_later_test
from engine.pipeline.linking import with_hand_matches, with_q_of
from engine.pipeline.open_results import more_results, new_results, open_files
from engine.qmatrix.edits import add_skills, merge_skills
from tests.reading_samples import read_file, shares_of, write
from tests.samples import project_of
from tests.years import project_of_tests

FIRST = "Student ID,Q1,Q2|101,1,0|102,0,1"
MAP = "Item,Skill,Points|Q1,Add,1|Q2,Take away,1"


@pytest.fixture
def autumn(tmp_path):
    return open_files([write(tmp_path, FIRST)], Project(), write(tmp_path, MAP, "map.csv"))


def with_later(project, folder, text, name="later.csv"):
    inputs = new_results([write(folder, text, name)], with_empty_assessment(project))
    return build(replace(inputs, is_later_test=True), project)


def titles(project):
    return [assessment.title for assessment in project.assessments]


def test_a_later_test_has_the_settings_but_not_the_q_matrix(autumn, tmp_path):
    settings = Settings("subspace", subspace=SubspaceSettings(by_hand={"Add": (0.6,)}))
    autumn = autumn.edited(settings=settings)
    project = with_later(autumn, tmp_path, "Student ID,Q1,Q2|102,1,1|101,0,0", "results.csv")
    assert project.assessments[0] is autumn.assessment
    assert shares_of(project) == {"102": [1, 1], "101": [0, 0]}
    assert project.q is None and project.assessment.skill_map is None
    assert titles(project) == ["results.csv", "Test 2"]
    assert project.settings == settings


def test_a_file_added_as_a_class_can_become_a_later_test(autumn, tmp_path):
    stacked = more_results([write(tmp_path, "Student ID,Q1,Q2|101,2,0|102,1,1", "post.csv")], autumn)
    project = build(as_later_test(stacked.sources[1:]), autumn)
    assert shares_of(project) == {"101": [1, 0], "102": [0.5, 1]}
    assert project.assessments[0] is autumn.assessment


def test_dates_put_assessments_in_order(autumn, tmp_path):
    project = with_later(described(autumn, "Autumn", date(2026, 10, 5)), tmp_path, FIRST)
    assert titles(described(project, "Summer", date(2026, 6, 1))) == ["Summer", "Autumn"]
    assert titles(described(project, "Undated", None)) == ["Autumn", "Undated"]
    assert titles(without_chosen(project)) == ["Autumn"]
    with pytest.raises(InputError, match="already an assessment"):
        described(project, "autumn", None)


def people_of(project):
    return [people.tolist() for people in identify(project.assessments).of_rows]


@pytest.mark.parametrize(
    ("first", "later", "people"),
    [
        ("id,Q1,Q2|007,1,0|008,0,1", "id,Q1,Q2|8,1,1|9,0,1|7,1,0", [1, 2, 0]),
        ("id,Q1,Q2|007,1,0|07,0,1", "id,Q1,Q2|7,1,1|07,0,1", [2, 1]),
        ("id,Name,Q1,Q2|11,Ann Lee,1,0|12,Bo Ek,0,1", "id,Name,Q1,Q2|11,Lee Ann,1,1|12,Cy Fox,0,1", [0, 2]),
        ("Q1,Q2|1,0|0,1", "Q1,Q2|1,1|0,1", [2, 3]),
        ("Q1,Q2|1,0|0,1", "id,Q1,Q2|1,1,1|2,0,1", [2, 3]),
    ],
    ids=[
        "lost zeros",
        "two ids that it could be",
        "another child on an id",
        "no ids",
        "ids like row numbers",
    ],
)
def test_who_is_matched_unasked(tmp_path, first, later, people):
    assert people_of(with_later(read_file(write(tmp_path, first)), tmp_path, later)) == [[0, 1], people]


def test_namesakes_who_are_told_apart_by_their_order_are_not_matched():
    tests = [project_of([[1], [0], [1]], [[1]], ids=["Sam", "Sam (2)", "Jo"])] * 2
    assert people_of(project_of_tests(*tests)) == [[0, 1, 2], [3, 4, 2]]


def test_a_match_by_hand_brings_the_class_and_holds_for_later_tests(tmp_path):
    first = read_file(write(tmp_path, "id,Name,Class,Q1,Q2|11,Ann Lee,7A,1,0|12,Bo Ek,7B,0,1"))
    project = with_later(first, tmp_path, "id,Name,Q1,Q2|99,Bo Ek,1,1|11,Ann Lee,0,1")
    found = mismatches(project)
    assert found.student_lines() == (["Bo Ek · 99"], ["Bo Ek · 12 · 7B"])
    project = with_hand_matches(project, found, found.pairs_by_name())
    assert project.results.roster.columns["Class"] == ("7B", "7A")
    assert people_of(with_later(project, tmp_path, "id,Q1,Q2|99,1,0|13,0,1", "third.csv"))[1:] == [
        [1, 0],
        [1, 2],
    ]

    found = mismatches(project, undoing_hand_matches=True)
    assert found.by_hand == [(0, 0)]
    assert people_of(with_hand_matches(project, found, [])) == [[0, 1], [2, 0]]


def test_a_later_file_can_move_a_student_to_another_class_of_the_roster(tmp_path):
    roster = write(tmp_path, "Student ID,Class|101,7A|102,7A|103,7B", "roster.csv")
    first = open_files([write(tmp_path, FIRST)], Project(), roster=roster)
    project = with_later(first, tmp_path, "Student ID,Class,Q1,Q2|101,7B,1,0|102,Maths 7,0,1|103,7B,1,1")
    assert project.results.roster.columns["Class"] == ("7B", "7A", "7B")
    assert project.rosters == first.rosters


def test_skills_are_the_same_in_every_assessment(autumn, tmp_path):
    project = add_skills(with_later(autumn, tmp_path, FIRST), ["ADD", "Halve"])
    assert project.q.skills == ("Add", "Halve")
    renamed = merge_skills(project, [0], "Sums")
    assert [each.q.skills for each in renamed.assessments] == [("Sums", "Take away"), ("Sums", "Halve")]
    with pytest.raises(InputError, match="has both"):
        merge_skills(project, [0], "Take away")
    matched = with_hand_matches(project, mismatches(project), [], [(0, 0)])
    assert matched.q.skills == ("Add", "Take away") and matched.assessments[0].q is autumn.q


def test_the_same_test_takes_the_q_matrix_when_asked(autumn, tmp_path):
    project = with_later(autumn, tmp_path, FIRST)
    assert with_q_of(project, with_same_items(project)).q.ticks.tolist() == autumn.q.ticks.tolist()
    assert with_same_items(with_later(autumn, tmp_path, "Student ID,Q1|101,1|102,0")) is None


def test_another_projects_assessment_comes_in_by_its_date(autumn):
    other = described(autumn, "Summer", date(2026, 6, 1)).with_skill(Skill("Add", "Sums", 0.9))
    project = with_assessment_of(described(autumn, "Autumn", date(2026, 10, 5)), other)
    assert titles(project) == ["Summer", "Autumn"] and len(set(project.ids)) == 2
    assert project.skill("Add") == Skill("Add", "Sums")


def test_a_mistyped_id_can_be_matched_though_the_roster_lists_the_student_as_absent(tmp_path):
    roster = write(tmp_path, "Student ID,Class|101,7A|102,7A", "roster.csv")
    first = open_files([write(tmp_path, FIRST)], Project(), roster=roster)
    project = with_later(first, tmp_path, "Student ID,Q1,Q2|101,1,0|120,0,1")
    found = mismatches(project)
    assert project.results.roster.ids == ("101", "120", "102")
    assert found.student_lines() == (["120"], ["102 · 7A"])
    project = with_hand_matches(project, found, [(0, 0)])
    assert project.results.roster.ids == ("101", "120") and people_of(project) == [[0, 1], [0, 1]]
    assert project.results.roster.columns["Class"] == ("7A", "7A")
