"""Building an assessment: typed cells, rosters, a map that comes late, and all of it after reopening."""

from dataclasses import replace

import pytest

from engine.cli.commands import run_command
from engine.common.errors import InputError
from engine.common.progress import silent
from engine.model.layout import Role
from engine.model.project import Project
from engine.model.roster import Roster
from engine.model.settings import GroupKey, HandEdits
from engine.pipeline.build import build, inputs_of
from engine.pipeline.open_results import another_roster, more_results, open_files
from engine.project_file import load_project, save_project
from engine.qmatrix.edits import each_item_a_skill
from engine.reading.results.redetect import with_encoding
from engine.reading.results.typed_cells import with_typed_cell
from engine.reading.skill_maps.open_map import read_skill_maps
from engine.tables.corrections import list_corrections, relaid
from tests.handouts import VERSION_1
from tests.reading_samples import read, read_file, shares_of, write

LETTERS = "Student ID,Name,Q1,Q2|Key,,A,B|1,Ann,A,B|2,Bob,A,C"


def typed(project, student, item, text):
    inputs = inputs_of(project)
    corrections = with_typed_cell(inputs.corrections, project.results, student, item, text)
    return build(replace(inputs, corrections=corrections), project)


def with_layout(project, change):
    return build(relaid(None, change, inputs_of(project)), project)


def with_roster(project, folder, text, name="roster.csv"):
    return build(another_roster(write(folder, text, name), project), project)


def reopened(project, folder):
    save_project(folder / "work.skillprofile", project)
    for path in folder.glob("*.csv"):
        path.unlink()
    return load_project(folder / "work.skillprofile")[0]


def listed(project):
    return list_corrections(project.assessment, project.results.roster)


def test_a_key_changed_after_reopening_marks_every_file_again(tmp_path):
    project = reopened(read_file(write(tmp_path, LETTERS)), tmp_path)
    late = write(tmp_path, "Student ID,Name,Q1,Q2|Key,,A,B|3,Cy,B,C", "late.csv")
    project = with_layout(
        build(more_results([late], project), project), lambda own: own.with_keys({"Q2": "C"})
    )
    assert shares_of(project) == {"1": [1, 0], "2": [1, 1], "3": [0, 1]}
    assert project.results.answers["Q2"].given.cells() == ["B", "C", "C"]
    assert [(one.what, one.as_read, one.now) for one in listed(project)] == [("Right answer to Q2", "B", "C")]


@pytest.mark.parametrize(
    "text", [LETTERS, "Student ID,Question,Answer,Correct answer|1,Q1,A,A|1,Q2,B,B|2,Q1,A,A|2,Q2,C,B"]
)
def test_a_typed_answer_is_marked_by_the_key_and_outlasts_saving(tmp_path, text):
    project = reopened(typed(read(text), 1, 1, "b"), tmp_path)
    assert shares_of(project)["2"] == [1, 1] and project.results.corrected == {(1, 1): "C"}
    assert shares_of(typed(project, 0, 0, "0"))["1"] == [0, 1]
    assert shares_of(typed(project, 0, 0, ""))["1"] == [None, 1]
    assert typed(project, 1, 1, "C").assessment.corrections == ()


def test_a_typed_answer_is_marked_again_when_the_key_changes():
    project = with_layout(typed(read(LETTERS), 1, 1, "D"), lambda own: own.with_keys({"Q2": "D"}))
    assert shares_of(project) == {"1": [1, 0], "2": [1, 1]}


@pytest.mark.parametrize("text", ["5", "-1", "four"])
def test_a_typed_score_must_suit_the_item(text):
    with pytest.raises(InputError, match="cannot be a score for Q1, which is out of 4"):
        typed(read("Name,Q1,Q2|Ann,4,1|Bob,0,0"), 1, 0, text)


def test_corrections_and_moves_follow_a_student_and_an_item_that_get_other_names():
    project = typed(read("Student ID,Name,Q1 /2,Q2|1,Ann,2,1|2,Bob,0,0"), 1, 0, "1")
    project = project.edited(hand_edits=HandEdits({"2": (GroupKey("", "Group 1"),)}))
    project = with_layout(
        project, lambda own: own.with_role([0], Role.DETAIL).with_role([1], Role.ID).with_name(2, "Essay")
    )
    assert shares_of(project) == {"Ann": [1, 1], "Bob": [0.5, 0]}
    assert list(project.assessment.hand_edits.moves) == ["Bob"]


def test_every_listed_correction_can_be_taken_back():
    first = read("Name,Q1,Q2,Q3|Ann,2,1,1|Bob,0,0,1")
    project = with_layout(
        typed(first, 1, 0, "1"), lambda own: own.with_maxima(["Q1"], 4).with_role([3], Role.IGNORE)
    )
    assert [one.what for one in listed(project)] == ["Bob: Q1", "Maximum of Q1", "Column D"]
    for one in listed(project):
        project = build(one.take_back(inputs_of(project)), project)
    assert shares_of(project) == shares_of(first) and not listed(project)


def test_the_encoding_can_be_changed_without_the_file(tmp_path):
    (tmp_path / "r.csv").write_bytes("Name,Q1\nЮля,1\nГюля,0\n".encode("cp1251"))
    project = reopened(read_file(tmp_path / "r.csv"), tmp_path)
    inputs = inputs_of(project)
    source = with_encoding("cp1251", inputs.sources[0], None, silent)
    assert shares_of(build(replace(inputs, sources=(source,)), project)) == {"Юля": [1], "Гюля": [0]}


def test_a_format_1_project_can_be_corrected_and_keeps_its_edits():
    project, _ = load_project(VERSION_1)
    after = typed(project, 1, 3, "0.5")
    expected = shares_of(project)
    expected["00702"][3] = 0.5
    assert shares_of(after) == expected and after.results.roster.columns == project.results.roster.columns
    assert after.assessment.hand_edits == project.assessment.hand_edits
    assert after.q.left_out == {"Q16"}


def test_a_map_gives_the_same_items_whether_it_comes_first_or_last(tmp_path):
    results = write(tmp_path, "Name,Q1,Elapsed time,Q3|Ann,1,0,1|Bob,0,1,1")
    skills = write(tmp_path, "Item,Skill|Q1,Add|Elapsed time,Time|Q3,Add", "map.csv")
    first, last = open_files([results], Project(), skills), read_file(results)
    assert "Elapsed time" not in last.results.items
    last = with_layout(last, lambda own: own.with_maxima(["Q1"], 2))
    last = build(inputs_of(last).with_map(read_skill_maps(skills)[0], silent), last)
    assert last.results.items == first.results.items == ("Q1", "Elapsed time", "Q3")
    assert last.q.skills == first.q.skills and last.results.maxima[0] == 2


@pytest.mark.parametrize("name", ["posttest.csv", "test.csv"])
def test_another_file_is_another_test_whatever_its_name(tmp_path, name):
    project = each_item_a_skill(read_file(write(tmp_path, "Name,Q1,Q2|Ann,1,0", "test.csv")))
    assert not with_layout(project, lambda own: own.with_maxima(["Q1"], 2)).q.notes
    following = open_files([write(tmp_path, "Name,Q1,Q2|Ann,0,1", name)], project.set_up())
    assert "is another test" in following.q.notes[0]


@pytest.mark.parametrize("header", ["Class", "Teacher", "Homeroom", "Section", "Period"])
def test_a_roster_gives_the_absentees_of_the_classes_that_sat_and_serves_later_files(tmp_path, header):
    project = read_file(write(tmp_path, "id,Q1,Q2|1,1,0", "monday.csv"))
    project = with_roster(project, tmp_path, f"id,Name,{header}|1,Ann,A|2,Bob,A|3,Cy,B|4,Di,B|5,Ed,C")
    assert shares_of(project) == {"1": [1, 0], "2": [None, None]}
    project = reopened(project, tmp_path)
    project = build(more_results([write(tmp_path, "id,Q1,Q2|3,0,1|2,1,1", "friday.csv")], project), project)
    assert shares_of(project) == {"1": [1, 0], "3": [0, 1], "2": [1, 1], "4": [None, None]}
    roster = project.results.roster
    assert roster.columns == {"Name": ("Ann", "Cy", "Bob", "Di"), header: ("A", "B", "A", "B")}
    assert roster.class_column == header
    following = open_files([write(tmp_path, "id,Q1,Q2|5,1,0", "spring.csv")], project.set_up())
    assert following.results.roster.name(0) == "Ed"


def test_an_absentee_is_in_the_class_as_the_results_name_it_and_can_be_given_answers(tmp_path):
    project = with_roster(read("id,Class,Q1|Key,,B|1,7A,B"), tmp_path, "id,Teacher|1,Abbott|2,Abbott")
    assert project.results.roster.columns == {"Class": ("7A", "7A"), "Teacher": ("Abbott", "Abbott")}
    assert shares_of(typed(project, 1, 0, "B")) == {"1": [1], "2": [1]}


def test_a_newer_roster_says_who_is_in_a_class(tmp_path):
    project = with_roster(read("id,Q1|1,1"), tmp_path, "id,Class|1,A|2,A")
    assert with_roster(project, tmp_path, "id,Class|1,A|3,A", "new.csv").results.roster.ids == ("1", "3")


def test_a_class_is_known_by_its_school_and_a_period_by_its_teacher():
    schools = Roster(
        tuple("abcd"), {"Class": ("7A", "7A", "7a", "7B"), "School": ("North", "South", "North", "North")}
    )
    names, places = schools.classes("Class")
    assert [names[place] for place in places] == ["7A, North", "7A, South", "7A, North", "7B"]
    periods = Roster(tuple("abc"), {"Teacher": ("Lee", "Roy", "Lee"), "Period": ("1", "1", "2")})
    assert periods.classes(periods.class_column)[0] == ("1, Lee", "1, Roy", "2")


def test_run_saves_a_named_project_with_its_roster_or_changes_nothing(tmp_path):
    results, roster = (
        write(tmp_path, "Skill,Add,Add|id,Q1,Q2|1,1,0"),
        write(tmp_path, "id,Class|1,A|2,A", "roster.csv"),
    )
    saved = tmp_path / "work.skillprofile"
    words = [
        "run",
        str(results),
        "--roster",
        str(roster),
        "--save",
        str(saved),
        "--name",
        "Autumn",
        "--date",
        "2026-10-05",
    ]
    assert run_command([*words, "--out", str(tmp_path / "gone" / "groups.csv")]) == 2 and not saved.exists()
    assert run_command([*words, "--out", str(tmp_path / "groups.csv")]) == 0
    first = saved.read_bytes()
    assert run_command([*words, "--out", str(tmp_path / "groups.csv")]) == 2 and saved.read_bytes() == first
    project, (analysis,) = load_project(saved)
    assert (project.assessment.title, str(project.assessment.date)) == ("Autumn", "2026-10-05")
    assert analysis.holds_for(project) and project.results.roster.ids == ("1", "2")
