import numpy as np
import pytest

from engine.pipeline.analysis import analyse
from engine.pipeline.build import build, inputs_of
from engine.study.examples import EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_an_example_is_marked_as_simulated_matches_its_blurb_and_gives_groups(example):
    project = example.project()
    results = project.results
    assert "simulated" in results.source
    assert "simulated" in results.notes[0].text
    assert f"{len(results.roster)} students" in example.blurb
    assert f"{len(project.q.skills)} skills" in example.blurb
    assert np.array_equal(results.shares, example.project().results.shares, equal_nan=True)
    assert len(analyse(project).grouping.groups) > 3


def test_the_year_group_has_classes_and_absent_students():
    results = EXAMPLES[1].project().results
    classes = results.roster.columns[results.roster.class_column]
    assert (len(classes), len(set(classes))) == (180, 6)
    assert np.isnan(results.shares).all(axis=1).sum() == 2


def test_the_year_group_has_letters_a_key_and_mixed_points():
    results = EXAMPLES[1].project().results
    assert set(results.maxima) == {1, 2, 3, 4}
    marked = results.answers["Q1"]
    right = [marked.given[student] == marked.key[student] for student in range(30)]
    assert {marked.given[student] for student in range(180)} == {"", *"ABCD"}
    assert right == (results.shares[:30, 0] == 1).tolist()
    assert len(set(results.roster.columns["Name"])) == 180


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_an_example_is_built_again_from_its_sources_unchanged(example):
    project = example.project()
    again = build(inputs_of(project), project)
    assert again.results.shares is project.results.shares
    assert again.results.notes[0] == project.results.notes[0]


def test_most_of_the_tutors_answers_are_blank():
    assert np.isnan(EXAMPLES[2].project().results.shares).mean() > 0.6
