"""Skill maps as hints, corrections, stacking, rosters, limits and the read command."""

from dataclasses import replace

import numpy as np
import pytest
import xlsxwriter

from engine.cli.commands import run_command
from engine.common import limits
from engine.common.errors import InputError
from engine.common.progress import silent
from engine.model.layout import Attempt, Meaning, RowRole
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.results import Unmatched
from engine.model.settings import GroupKey, HandEdits, TeachingPlan
from engine.pipeline.build import build
from engine.pipeline.open_results import another_roster, more_results, new_results, open_files
from engine.qmatrix.edits import each_item_a_skill
from engine.reading.privacy import may_show
from engine.reading.results.redetect import turned_round
from tests.reading_samples import (
    answered,
    read,
    read_file,
    read_sources,
    refusal,
    shares_of,
    sources_of,
    write,
)


def skill_map(*items, **given):
    return SkillMap("map.csv", items, ("Add",), np.ones((len(items), 1), bool), **given)


def add_roster(path, project):
    return build(another_roster(path, project), project)


def switched(text, **switches):
    (source,) = sources_of(text)
    return shares_of(read_sources([replace(source, layout=replace(source.layout, **switches))], Project()))


def test_the_skill_map_says_which_columns_are_items():
    project = read("Name,Wing,Time,Essay|Ann,0,1,3|Bob,1,0,4", skill_map("time", "Essay"))
    assert project.results.items == ("Time", "Essay")
    assert list(project.results.roster.columns) == ["Wing"]


def test_the_skill_map_gives_maxima_and_keys():
    hints = skill_map("1", "2", maxima={"2": 10}, keys={"1": "B"})
    assert shares_of(read("Name,Q1,Q2|Ann,b,9|Bob,C,1", hints)) == {"Ann": [1, 0.9], "Bob": [0, 0.1]}


def test_blanks_can_count_as_wrong_but_not_in_an_absence():
    shares = switched("Name,Q1,Q2|Ann,1,|Bob,,|Cy,abs,", blanks_wrong=True)
    assert shares == {"Ann": [1, 0], "Bob": [None, None], "Cy": [None, None]}


@pytest.mark.parametrize(
    "text", ["Name,Attempt,Q1|Ann,2,1|Ann,1,0", "user,item,attempt,correct|Ann,Q1,2,1|Ann,Q1,1,0"]
)
def test_either_attempt_can_count(text):
    assert switched(text, attempt=Attempt.FIRST) == {"Ann": [0]}
    assert switched(text, attempt=Attempt.LATEST) == {"Ann": [1]}


def test_stacked_classes_match_items_by_name_and_share_one_maximum(tmp_path):
    paths = (
        write(tmp_path, "Name,Q1,Q2|Ann,1,2", "5A.csv"),
        write(tmp_path, "name,q2,Item 1|Bob,4,0", "5B.csv"),
    )
    project = read_file(*paths)
    assert shares_of(project) == {"Ann": [1, 0.5], "Bob": [0, 1]}
    assert project.results.roster.columns == {"Class": ("5A", "5B")}
    assert project.input_paths == {path.resolve() for path in paths}


def test_two_parts_of_a_test_join_by_student(tmp_path):
    project = read_file(
        write(tmp_path, "id,Q1|a,1|b,0", "one.csv"), write(tmp_path, "id,Q2|b,1|a,0", "two.csv")
    )
    assert shares_of(project) == {"a": [1, 0], "b": [0, 1]}


def test_a_student_in_two_files_is_a_question(tmp_path):
    paths = write(tmp_path, "id,Q1|1,1|2,1", "5A.csv"), write(tmp_path, "id,Q1|1,0", "5B.csv")
    sources = new_results(paths, Project()).sources
    assert "5B.csv, row 2" in str(refusal(sources))
    assert shares_of(answered(sources, "They are different students")) == {"1": [1], "2": [1], "1 (2)": [0]}
    assert shares_of(answered(sources, "This file's scores count")) == {"1": [0], "2": [1]}


def test_another_test_cannot_be_stacked(tmp_path):
    with pytest.raises(InputError, match="shares no item"):
        read_file(write(tmp_path, "id,Q1|a,1", "one.csv"), write(tmp_path, "id,Essay|b,1", "two.csv"))


def test_a_file_can_be_stacked_on_a_saved_project(tmp_path):
    saved = read("Name,Q1 /4,Q2|Ann,1,").edited(sources=())
    sources = more_results([write(tmp_path, "Name,Q1,Q2|Bob,2,1")], saved).sources
    assert shares_of(read_sources(sources, saved)) == {"Ann": [0.25, None], "Bob": [0.5, 1]}


def test_choices_of_reading_hold_for_the_next_results_and_after_a_save(tmp_path):
    (source,) = sources_of("Name,Q1,Q2,Q3|Ann,1,,0")
    layout = replace(source.layout, blanks_wrong=True).with_code("9", Meaning.UNKNOWN).with_maxima(["Q1"], 2)
    set_up = read_sources([replace(source, layout=layout)], Project()).set_up()
    more = write(tmp_path, "Name,Q1,Q2,Q3|Bob,1,,9")
    assert shares_of(open_files([more], set_up)) == {"Bob": [0.5, 0, None]}
    stacked = read_sources(more_results([more], set_up).sources, set_up)
    assert shares_of(stacked) == {"Ann": [0.5, 0, 0], "Bob": [0.5, 0, None]}


def test_edits_come_back_once_a_mistaken_correction_is_put_right():
    (source,) = sources_of("Name,Q1,Q2,Q3|Ann,1,0,1|Bob,0,1,1|Cy,1,1,0")
    edited = each_item_a_skill(read_sources([source], Project())).edited(focus=("Q2",))
    renamed = source.layout.with_name(1, "A").with_name(2, "B").with_name(3, "C")
    mistaken = read_sources([replace(source, layout=renamed)], edited)
    assert mistaken.q is None and not mistaken.assessment.focus
    mended = read_sources([source], mistaken)
    assert mended.q is edited.q and mended.assessment.focus == ("Q2",)


def test_moves_and_names_follow_a_class_that_a_roster_renames(tmp_path):
    edits = HandEdits(
        {"1": (GroupKey("Red", "Group 2"),)},
        {GroupKey("Red", "Group 1"): "Owls", GroupKey("Blue", "Group 1"): "Wrens"},
    )
    project = read("id,Class,Q1|1,Red,1|2,Red,0|3,Blue,1")
    project = project.edited(teaching=TeachingPlan(by="Class"), hand_edits=edits)
    after = add_roster(write(tmp_path, "id,Class|1,7A|2,7A|3,7B", "roster.csv"), project)
    assert after.assessment.hand_edits == HandEdits(
        {"1": (GroupKey("7A", "Group 2"),)},
        {GroupKey("7A", "Group 1"): "Owls", GroupKey("7B", "Group 1"): "Wrens"},
    )


def test_a_move_never_passes_to_another_student_who_takes_over_the_id():
    project = read("Q1,Q2|1,0|0,1|1,1").edited(
        hand_edits=HandEdits({"1": (GroupKey("", "Group 1"),), "2": (GroupKey("", "Group 1"),)})
    )
    (source,) = project.assessment.sources
    without_second = replace(source, layout=source.layout.with_row_role([2], RowRole.SKIP))
    assert list(read_sources([without_second], project).assessment.hand_edits.moves) == ["1"]
    without_first = replace(source, layout=source.layout.with_row_role([1], RowRole.SKIP))
    assert list(read_sources([without_first], project).assessment.hand_edits.moves) == ["1"]
    assert not read_sources(sources_of("Q1,Q2|1,0|1,1"), project).assessment.hand_edits.moves


def test_a_table_that_is_turned_round_by_mistake_is_questioned_and_shows_no_names():
    (source,) = sources_of("Name,Q1,Q2|Ann,1,0|Bob,0,1")
    turned = turned_round(source, None, silent)
    assert "items and not students" in str(refusal([turned]))
    assert not may_show(turned, 0, 1)


def read_workbook(folder, sheets):
    with xlsxwriter.Workbook(folder / "year.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return read_file(folder / "year.xlsx")


def test_the_sheet_of_scores_is_read_with_any_further_paper(tmp_path):
    sheets = {
        "Times": [["Name", "Q1", "Q2"], ["Ann", 4, 3]],
        "Scores": [["Name", "Q1", "Q2"], ["Ann", 1, 0]],
        "Paper 2": [["Name", "Q3"], ["Ann", 1]],
    }
    assert shares_of(read_workbook(tmp_path, sheets)) == {"Ann": [1, 0, 1]}


def test_a_workbook_with_a_sheet_for_each_class_is_stacked(tmp_path):
    sheets = {
        "Skills": [["item", "Add", "Divide"], ["Q1", 1, 0], ["Q2", 0, 1]],
        "5A": [["Name", "Q1", "Q2"], ["Ann", 1, 0]],
        "5B": [["Name", 1, 2], ["Bob", 0, 1]],
    }
    project = read_workbook(tmp_path, sheets)
    assert shares_of(project) == {"Ann": [1, 0], "Bob": [0, 1]}
    assert project.results.roster.columns == {"Class": ("5A", "5B")}
    assert any("Sheets not read: “Skills”" in note.text for note in project.results.notes)


def test_a_roster_adds_details_lists_the_unmatched_and_outlasts_a_correction(tmp_path):
    before = read("Skill,Add|id,Q1|007,1|008,0|009,1")
    path = write(tmp_path, "Year 5||Class,Name,Pupil ID|5A,Ann,7|5B,Bob,008|5C,Di,12", "roster.csv")
    after = add_roster(path, before)
    expected = {"Class": ("5A", "5B", ""), "Name": ("Ann", "Bob", "")}
    assert after.results.roster.columns == expected
    assert after.results.shares is before.results.shares and after.q is before.q
    assert after.results.unmatched == Unmatched(("009",), ("12",))
    assert read_sources(after.assessment.sources, after).results.roster.columns == expected


def test_a_rosters_names_take_the_place_of_typed_ones(tmp_path):
    path = write(tmp_path, "id,First name,Surname|1,Ann,Lee")
    roster = add_roster(path, read("id,Name,Q1|1,annie,1|2,Bob,0")).results.roster
    assert [roster.name(0), roster.name(1)] == ["Ann Lee", "Bob"]


@pytest.mark.parametrize(
    ("text", "cause"), [("id,Name|x,Ann", "no column that holds"), ("id,Name|1,Ann|1,Bob", "row 2 and row 3")]
)
def test_a_roster_that_does_not_fit_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        add_roster(write(tmp_path, text), read("id,Q1|1,1"))


@pytest.mark.parametrize("text", ["id,Q1,Q2|a,1,0|b,0,1", "user,item,correct|a,Q1,1|b,Q2,0"])
@pytest.mark.parametrize(
    ("limit", "what"), [("MAX_STUDENTS", "students"), ("MAX_ITEMS", "items"), ("MAX_CELLS", "cells")]
)
def test_a_limit_is_named(monkeypatch, text, limit, what):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=f"{what}; the limit is 1"):
        read(text)


def test_the_read_command_writes_shares_and_keeps_text_as_text(tmp_path):
    path, out = write(tmp_path, "id,Q1 /4,Q2|007,1,|=1+1,4,1"), tmp_path / "clean.csv"
    assert run_command(["read", str(path), "--out", str(out)]) == 0
    assert out.read_text("utf-8-sig").splitlines() == ["student,Q1,Q2", "007,0.25,", "'=1+1,1.0,1.0"]


def test_the_read_command_spares_its_input(tmp_path):
    path = write(tmp_path, "id,Q1|a,1")
    assert run_command(["read", str(path), "--out", str(path)]) == 2
    assert path.read_text() == "id,Q1\na,1\n"
