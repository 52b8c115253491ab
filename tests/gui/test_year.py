"""A year in the window: later tests, the picker, the Progress tab and the current standing."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.levels import Level, is_needed
from engine.model.project import Project
from engine.study.examples import EXAMPLES
from engine.tables.filters import Condition
from tests.gui.driving import (
    LEFT,
    answering,
    choose_from_menu,
    click,
    click_button,
    click_cell,
    drop_files,
    open_tab,
    press,
    settle,
    shortcut,
    type_path,
    visible_text,
)
from tests.reading_samples import write
from tests.years import all_or_nothing, one_skill_items, write_map, write_test

SKILLS = ["Add", "Halve", "Round"]
IDS = [f"S{100 + n}" for n in range(90)]
CLASSES = ["7A", "7B", "7C"] * 30


@pytest.fixture
def files(tmp_path):
    """Only 7A learns to add. One student has a new id at the re-test, and its map has another name for it."""
    rng, long, short = np.random.default_rng(1), one_skill_items(3, 6), one_skill_items(2, 5)
    has = rng.random((90, 3)) < 0.4
    later = has | np.outer(np.array(CLASSES) == "7A", [True, False, False])
    write_test(tmp_path / "autumn.csv", all_or_nothing(rng, has, long), IDS, Class=CLASSES)
    write_test(tmp_path / "retest.csv", all_or_nothing(rng, later[:, :2], short), [*IDS[:-1], "S999"])
    write_test(tmp_path / "winter.csv", all_or_nothing(rng, later, long), IDS)
    write_map(tmp_path / "autumn map.csv", long, SKILLS)
    write_map(tmp_path / "retest map.csv", short, ["Adding", "Halve"])
    return tmp_path


def through_dialogs(window, entry, *answers):
    with answering(*answers):
        choose_from_menu(window, entry)
    settle(window)


def pick(window, box, text):
    click(box)
    row = next(n for n in range(box.count()) if box.itemText(n).startswith(text))
    QTest.keyClick(box.view(), Qt.Key.Key_Home)
    for _ in range(row):
        QTest.keyClick(box.view(), Qt.Key.Key_Down)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    settle(window)


def name_and_date(window, name, *day):
    def fill(dialog):
        QTest.keyClicks(dialog.name, name)
        dialog.date.setDate(QDate(*day))
        click_button(dialog, "OK")

    through_dialogs(window, "Name and date", fill)


def reopen(window, path):
    through_dialogs(window, "Save project", *[type_path(path)] * (window.document.path is None))
    window.document.start(Project())
    through_dialogs(window, "Open project", type_path(path))
    assert not window.document.has_unsaved_work


def pair_the_first_of_each(dialog):
    for number, page in enumerate((dialog.students, dialog.skills)):
        dialog.pages.setCurrentIndex(number)
        QApplication.processEvents()
        for each in page.lists[:2]:
            click_cell(each, 0)
        click(page.join)
    click_button(dialog, "Use these matches")


def start_with_autumn(window, files):
    drop_files(window, files / "autumn.csv")
    settle(window)
    through_dialogs(window, "Open Q-matrix", type_path(files / "autumn map.csv"))


def members(document):
    return [group.members.tolist() for group in document.analysis.teaching.groups]


def test_a_whole_year_closing_and_reopening_between_tests(window, files):
    document, picker, saved = window.document, window.picker, files / "year.skillprofile"
    start_with_autumn(window, files)
    name_and_date(window, "Autumn", 2026, 9, 22)
    window.go_to("Groups", "Teaching groups")
    click_button(window.views["Groups"], "Make")
    settle(window)
    autumn_levels, autumn_groups = document.grouping.levels, members(document)
    assert not picker.isVisible()
    reopen(window, saved)

    with answering(type_path(files / "retest.csv")):
        click_button(open_tab(window, "Progress"), "Add a later test")
    settle(window)
    assert document.project.q is None and not picker.reuse.isVisible()
    through_dialogs(window, "Open Q-matrix", type_path(files / "retest map.csv"))
    name_and_date(window, "Re-test", 2026, 10, 20)
    assert picker.matched.text() == "89 of 90 students known from before; 1 new skill"
    with answering(pair_the_first_of_each):
        click(picker.match)
    settle(window)
    assert picker.matched.text() == "90 of 90 students known from before"
    assert document.roster.columns["Class"] == tuple(CLASSES)
    reopen(window, saved)

    progress = open_tab(window, "Progress")
    assert progress.skills.content.names == ["Add", "Halve"]
    assert progress.parts.content.names == ["In a group for it", "Not in one"]
    pick(window, progress.split, "Class")
    gains = [row.summary.gained for row in progress.parts.content.changes]
    assert gains[0] > 0.75 and max(gains[1:]) < 0.25
    click_cell(progress.parts, 1)
    click_button(progress, "Still needs it")
    assert {CLASSES[row] for row in document.selection} == {"7B"}
    assert len(document.selection) == progress.detail.students.content.rows > 5

    through_dialogs(window, "Add a later test", type_path(files / "winter.csv"))
    assert document.project.q is None
    click(picker.reuse)
    settle(window)
    name_and_date(window, "Winter", 2027, 1, 19)
    pick(window, picker.choice, "Current standing")
    assert len(document.roster) == 90 and "about one test" in visible_text(window)
    window.go_to("Groups", "Teaching groups")
    click_button(window.views["Groups"], "Make")
    settle(window)
    standing_groups = members(document)
    reopen(window, saved)
    assert document.project.shows_standing and members(document) == standing_groups

    pick(window, picker.choice, "Autumn")
    assert np.array_equal(document.grouping.levels, autumn_levels) and members(document) == autumn_groups
    pick(window, picker.choice, "Current standing")
    assert members(document) == standing_groups and not document.has_unsaved_work


@pytest.fixture
def example(window):
    window.files.open_example(EXAMPLES[1])
    settle(window)
    click_button(open_tab(window, "Progress"), "Show the next test")
    settle(window)
    return window.views["Progress"].view


def test_a_ribbon_lists_its_students_and_the_filter_narrows_them(window, example):
    document, flow = window.document, example.detail.flow
    retaught, others = (row.summary for row in example.parts.content.changes)
    assert retaught.gained > others.gained + 0.3
    ribbon = next(shape for shape in flow.shapes() if shape.levels == (Level.NOT_YET, Level.NOT_YET))
    QTest.mouseClick(flow, LEFT, pos=ribbon.path.boundingRect().center().toPoint())
    assert len(document.selection) == ribbon.count == example.detail.students.content.rows
    assert is_needed(document.grouping.levels[document.selection, 0]).mean() > 0.9
    QTest.keyClick(flow, Qt.Key.Key_Down)
    assert flow.chosen != ribbon.levels

    document.set_filter([Condition("Class", ("7D",))])
    settle(window)
    assert example.skills.content.changes[0].summary.students == 29
    shortcut(window, "Ctrl+H")
    settle(window)
    pick(window, example.split, "Teaching groups")
    assert all(row.is_withheld for row in example.parts.content.changes)
    click_button(example, "Still needs it")
    assert example.detail.students.content.cell(0, 0).text.startswith("Student ")


def test_removing_an_assessment_can_be_undone(window, example):
    through_dialogs(window, "Remove this assessment")
    assert window.picker.choice.count() == 3 and window.document.title.startswith("Winter")
    shortcut(window, "Ctrl+Z")
    settle(window)
    assert window.picker.choice.currentText().startswith("Re-test") and example.skills.content.rows == 3


def test_a_question_about_a_later_test_loses_neither_test_nor_the_rule(window, files):
    start_with_autumn(window, files)
    document = window.document
    document.change_settings("Rule", replace(document.project.settings, model="own-score"))
    first = document.project.assessment
    through_dialogs(
        window, "Add a later test", type_path(write(files, "Student ID,Q1,Q2|S100,1,0|,0,1|S101,0,1|,1,1"))
    )
    click_button(window.views["Data"], "Leave out")
    settle(window)
    assert document.project.assessments[0].results is first.results
    assert document.roster.ids == ("S100", "S101") and document.project.settings.model == "own-score"


def test_another_projects_assessment_is_brought_in_with_its_results(window, files):
    start_with_autumn(window, files)
    levels = window.document.grouping.levels
    through_dialogs(window, "Save project", type_path(files / "other.skillprofile"))
    through_dialogs(window, "Bring in", type_path(files / "other.skillprofile"))
    assert [each.title for each in window.document.project.assessments] == ["autumn.csv", "Test 2"]
    assert np.array_equal(window.document.grouping.levels, levels)
    through_dialogs(window, "Save project")
    through_dialogs(window, "Bring in", type_path(files / "other.skillprofile"), press("Bring in"))
    assert len(window.document.project.assessments) == 4


def test_a_students_card_shows_each_skill_over_time(window, example):
    groups = open_tab(window, "Groups")
    click_cell(groups.students.grid, 0)
    settle(window)
    lines = groups.card.toPlainText().replace("\xa0", " ").splitlines()
    assert sum(all(day in line for day in ("22 Sep", "20 Oct", "19 Jan")) for line in lines) == 3
    assert lines.index("In other tests") < lines.index("Angles")


def test_matching_from_the_standing_turns_to_the_latest_test(window, example):
    pick(window, window.picker.choice, "Current standing")
    with answering(press("Cancel")):
        open_tab(window, "Progress").assessments.match()
    assert window.document.project.chosen == window.document.project.assessments[-1].id


def test_a_standing_with_other_skills_than_its_tests_gets_no_levels(window, example):
    pick(window, window.picker.choice, "Current standing")
    document, q = window.document, window.document.project.q
    document.edit(
        "Drop a skill", document.project.with_q(replace(q, skills=q.skills[1:], ticks=q.ticks[:, 1:]))
    )
    settle(window)
    assert document.analysis is None and "out of date" in document.failure

    document.choose(document.project.assessments[-1].id)
    settle(window)
    pick(window, window.picker.choice, "Current standing")
    assert document.analysis.grouping.skills == q.skills
