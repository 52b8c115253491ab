"""A project of several assessments: adding, naming, dating and removing them."""

from dataclasses import replace
from datetime import date

import pytest

from engine.common.errors import InputError
from engine.model.project import Project
from engine.model.settings import Settings, SubspaceSettings
from engine.pipeline.assessments import described, with_empty_assessment, without_chosen
from engine.pipeline.build import build
from engine.pipeline.inputs import as_later_test
from engine.pipeline.open_results import more_results, new_results, open_files
from tests.reading_samples import shares_of, write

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
