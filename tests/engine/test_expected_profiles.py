"""Empty k-means from named profiles alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.common.errors import InputError
from engine.common.progress import silent
from engine.methods.late import with_late_students
from engine.model.expected import ExpectedProfile
from engine.model.settings import Settings
from engine.pipeline.analysis import analyse, score_project
from engine.pipeline.assessments import with_empty_assessment
from engine.project_file import load_project, save_project
from engine.qmatrix.edits import merge_skills
from engine.qmatrix.expected import with_expected
from engine.qmatrix.prerequisites import add_links
from engine.reading.skill_lists import read_profiles
from engine.tables.theory import findings_of
from tests.engine.test_empty_kmeans import lloyd_from, plain_centres
from tests.samples import project_of, students_keeping_to

SKILLS = ("Count", "Place", "Carry")
STAGES = [
    ExpectedProfile(name, SKILLS[:n]) for n, name in enumerate(["Beginning", "Counts on", "Places", "Secure"])
]
both_ways = pytest.mark.parametrize("refine", [False, True])


def project_with(profiles, refine=False):
    shares, q, _ = students_keeping_to([(1, 0), (2, 1)], 150, 3)
    return with_expected(project_of(shares, q, SKILLS), profiles).edited(settings=Settings(refine=refine))


def names(grouping):
    return [grouping.groups.name(label) for label in grouping.groups.labels]


@both_ways
def test_it_is_the_plain_loop_from_those_centres_and_groups_take_their_names(refine):
    project = project_with(STAGES[::-1], refine)
    grouping, steps = analyse(project).grouping, np.tri(4, 3, -1, bool)
    centres = plain_centres(steps, project.q.ticks)
    starts = centres.copy()
    _, last = lloyd_from(steps, centres, grouping.scores.capability)
    assert names(grouping) == [STAGES[count].name for count in last.sum(axis=1)]
    moved = [outcome.moved for outcome in findings_of(grouping).outcomes]
    assert_allclose(moved[::-1], np.linalg.norm(centres - starts, axis=1))
    own = analyse(with_expected(project, [])).grouping.levels
    assert np.array_equal(grouping.levels, own) if refine else (grouping.basis.profiles == last).all()


def test_it_says_which_stayed_empty_and_who_is_far_from_all():
    has = np.array([[1, 0, 0]] * 5 + [[1, 1, 1]] * 5 + [[0, 0, 1]])
    project = project_of(np.repeat(has, 3, axis=1), np.repeat(np.eye(3), 3, axis=0), SKILLS)
    twin = ExpectedProfile("Fluent", SKILLS)
    analysis = analyse(with_expected(add_links(project, [("Place", "Carry")]), [*STAGES, twin]))
    findings, notes = findings_of(analysis.grouping), " ".join(analysis.notes)
    assert [outcome.students for outcome in findings.outcomes] == [1, 5, 0, 5, 0]
    assert findings.far.tolist() == [10] and "100% on “Carry” where it expects 0%" in findings.why_far(10)
    assert "stayed empty: “Places”." in notes and "cannot tell “Fluent”" in notes
    assert "against a prerequisite: “Places”" in notes


@both_ways
def test_a_saved_model_places_late_students_by_them(refine, tmp_path):
    project = project_with(STAGES, refine)
    save_project(tmp_path / "saved", project, [analyse(project)])
    opened, (analysis,) = load_project(tmp_path / "saved")
    rows = np.where(np.arange(150) < 100, np.arange(150), -1)
    again = with_late_students(analysis.estimate, rows, score_project(opened), silent)
    assert opened.expected == tuple(STAGES) and names(again) == names(analysis.grouping)
    assert_array_equal(again.levels, analysis.grouping.levels)


def test_saving_just_after_a_change_does_not_make_the_old_result_current(tmp_path):
    project = project_with(STAGES)
    save_project(tmp_path / "saved", with_expected(project, STAGES[1:]), [analyse(project)])
    opened, analyses = load_project(tmp_path / "saved")
    assert not any(analysis.holds_for(opened) for analysis in analyses)


def test_they_make_a_result_stale_follow_merges_and_stay_with_their_test():
    project = project_with(STAGES)
    assert not analyse(project).holds_for(with_expected(project, STAGES[1:]))
    merged = merge_skills(project, [0, 1], "Number")
    assert [each.skills for each in merged.expected] == [(), (), ("Number",), ("Number", "Carry")]
    assert not with_empty_assessment(project).assessment.expected
    with pytest.raises(InputError, match="taken"):
        with_expected(project, [*STAGES, ExpectedProfile(" secure")])


@pytest.mark.parametrize(
    "text",
    [
        "Profile,Skills\nBeginning,none\nCounts on,count\nPlaces,Place; Count\n",
        "Stage,Skill\nBeginning,\nCounts on,Count\nPlaces,Count\n,Place\n",
        "Name,Place,Count,Carry,Notes\nBeginning,0,0,0,first weeks\nCounts on,,x,,\nPlaces,1.0,1,0,\n",
    ],
)
def test_lists_and_grids(text, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    assert read_profiles(tmp_path / "p.csv", SKILLS) == STAGES[:3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Profile,Skills\nA,Cuont\n", "row 2, column B: “Cuont”"),
        ("Profile,Count,Plcae\nA,1,1\n", "column C: “Plcae”"),
        ("Profile,Count\nA,half\n", "“half” is not a tick"),
        ("Profile,Count\nA,1\nA,0\n", "has a row already"),
        ("A,Count\nB,Place\n", "needs a column headed"),
    ],
)
def test_lists_that_are_refused(text, message, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_profiles(tmp_path / "p.csv", SKILLS)
