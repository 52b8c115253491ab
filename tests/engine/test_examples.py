import numpy as np
import pytest

from engine.pipeline.analysis import analyse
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


def test_most_of_the_tutors_answers_are_blank():
    assert np.isnan(EXAMPLES[2].project().results.shares).mean() > 0.6
