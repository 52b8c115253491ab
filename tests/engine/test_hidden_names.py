import re
from dataclasses import replace
from zipfile import ZipFile

import numpy as np

from engine.export.catalogue import EXPORTS, write_export
from engine.model.project import Project
from engine.model.settings import HandEdits, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.pipeline.open_results import open_files
from engine.project_file import load_project, save_project
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from engine.tables.hidden_names import hidden_roster
from engine.tables.summaries import teaching_groups_table
from engine.teaching.groups import rename_group
from tests.handouts import school, taught
from tests.samples import project_of


def cells(table, header):
    return next(column for column in table.columns if column.header == header).cells(table.rows)


def with_columns(students, **columns):
    return project_of([[1]] * students, [[1]], **columns)


def test_students_are_numbered_and_listed_in_an_order_that_only_the_secret_gives():
    project = replace(school(200), secret="one")
    handout = hand_out(analyse(project), hide_names=True)
    assert cells(groups_table(handout), "student") == [f"Student {n}" for n in range(1, 201)]
    assert abs(np.corrcoef(handout.students, np.arange(200))[0, 1]) < 0.3
    other = hidden_roster(replace(project, secret="two"))
    assert sum(a == b for a, b in zip(other.ids, handout.roster.ids, strict=True)) < 10
    assert school().secret != school().secret


def test_numbers_survive_saving_and_are_the_same_in_every_assessment(tmp_path):
    project = replace(school(), assessments=(school(24).assessment, replace(school(9).assessment, id=1)))
    save_project(tmp_path / "a.skillprofile", project, [])
    reopened, _ = load_project(tmp_path / "a.skillprofile")
    assert hidden_roster(replace(reopened, chosen=1)).ids == hidden_roster(project).ids[:9]


def test_members_of_teaching_groups_are_not_listed_in_the_registers_order():
    table = teaching_groups_table(hand_out(taught(school(60, class_size=30)), hide_names=True))
    for members in cells(table, "members"):
        numbers = list(map(int, re.findall(r"\d+", members)))
        assert numbers == sorted(numbers)


def test_only_columns_that_name_a_set_of_students_stay():
    headers = ["Name", "Email", "Class", "Class teacher", "School ID", "Date of birth", "EL"]
    assert list(hidden_roster(with_columns(2, **dict.fromkeys(headers, "xx"))).columns) == ["Class"]


def test_flags_stay_readable_and_teachers_are_numbered():
    project = with_columns(4, EL="NYNY", Teacher=["Lee", "Roy"] * 2, Period="1111")
    roster = hand_out(analyse(project), hide_names=True, by=["EL"]).roster
    assert roster.classes("EL")[0] == ("N", "Y")
    assert roster.classes("Period")[0] == ("1, Teacher 1", "1, Teacher 2")


def test_a_class_or_group_that_is_called_after_a_member_loses_its_name():
    names = ["Ann Lee", "Bo Lee", "Cy Roy", "Di Fox"]
    project = with_columns(4, Name=names, Class=["Lee twins"] * 2 + ["Oak"] * 2)
    project = project.edited(teaching=TeachingPlan("count", 1, "Class"))
    twins, oak = analyse(project).teaching.groups
    edits = rename_group(rename_group(HandEdits(), twins.key, "Red table"), oak.key, "With Cy")
    groups = hand_out(analyse(project.edited(hand_edits=edits)), hide_names=True).analysis.teaching.groups
    assert [(g.class_name, g.name) for g in groups] == [("(hidden)", "Red table"), ("Oak", "Group 1")]


def test_a_large_class_loses_its_name_only_for_a_members_whole_name():
    project = with_columns(20, Name=["Ann Lee", "Bo Roy"] * 10, Class=["lee_ann"] * 10 + ["Mrs Lee"] * 10)
    assert hidden_roster(project).classes("Class")[0] == ("(hidden)", "Mrs Lee")


def test_files_that_are_called_after_pupils_leak_nowhere(tmp_path):
    names = ["Annika", "Bogdan", "Cyrille"]
    for number, name in enumerate(names):
        (tmp_path / f"{name}.csv").write_text(f"Student ID,Q1,Q2\n{number + 501},1,0\n")
    (tmp_path / "q.csv").write_text("item,Add\nQ1,1\nQ2,1\n")
    project = open_files([tmp_path / f"{name}.csv" for name in names], Project(), tmp_path / "q.csv")
    analysis, workbook = analyse(project), EXPORTS["workbook"]

    def everything(hide_names):
        write_export(workbook, tmp_path / "out.xlsx", hand_out(analysis, hide_names), None)
        with ZipFile(tmp_path / "out.xlsx") as book:
            parts = [book.read(name).decode() for name in book.namelist()]
        return "".join([workbook.name_for(analysis, ".xlsx", hide_names), *parts])

    assert [name for name in names if name in everything(False)] == names
    assert [name for name in names if name in everything(True)] == []
