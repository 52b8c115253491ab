"""A district's first benchmark in the window: letters, a blueprint with a wrong key, a roster with flags."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from engine.model.project import STANDING, Project
from engine.pipeline.mixed_files import mixed_files
from engine.tables.filters import Condition
from gui.actions.file_dialogs import remember_folder
from gui.actions.projects import work_name
from gui.actions.results import stack_results_files
from tests.gui.driving import (
    answering,
    choose_from_menu,
    click_button,
    click_cell,
    drop_files,
    open_tab,
    settle,
    shortcut,
    type_path,
    visible_text,
)

STUDENTS, ITEMS = 240, 32
SKILLS = {f"5.NF.{number}": f"Lesson on topic {letter}" for number, letter in enumerate("PQRSTUVW", 1)}


def write_rows(path, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture
def files(tmp_path):
    """The right answer is always A, and the blueprint says D for item 18. Three students are late."""
    rng = np.random.default_rng(3)
    strengths = rng.normal(size=(STUDENTS, 1)) + rng.normal(size=(STUDENTS, len(SKILLS))) + 0.5
    is_right = rng.random((STUDENTS, ITEMS)) < 0.2 + 0.8 / (1 + np.exp(-2 * strengths.repeat(4, axis=1)))
    letters = np.where(is_right, "A", rng.choice(list("BCD"), is_right.shape))
    header = ["Student ID", *(f"Q{number + 1}" for number in range(ITEMS))]
    answers = [[7000 + number, *given] for number, given in enumerate(letters)]
    blueprint = [
        [item, "D" if item == 18 else "A", *list(SKILLS.items())[(item - 1) // 4]]
        for item in range(1, ITEMS + 1)
    ]
    roster = [
        [
            7000 + n,
            f"Alder{n}",
            f"Ada{n}",
            f"Elementary School {n // 120}",
            f"Teacher {n // 30}",
            *"5FNY",
            n % 3,
        ]
        for n in range(STUDENTS)
    ]
    details = ["Student ID", "Last Name", "First Name", "School", "Teacher", "Grade", "Gender", "ELL", "IEP"]
    write_rows(tmp_path / "late.csv", [header, *answers[:3]])
    return [
        write_rows(tmp_path / "blueprint.csv", [["Item", "Key", "Standard", "Description"], *blueprint]),
        write_rows(tmp_path / "fall.csv", [header, *answers[3:]]),
        write_rows(tmp_path / "roster.csv", [[*details, "Tier"], *roster]),
    ]


@pytest.fixture
def opened(window, files):
    drop_files(window, *files)
    settle(window)
    return window


def test_results_blueprint_and_roster_open_together(opened, files):
    project = opened.document.project
    assert project.q.skills == tuple(SKILLS) and project.results.roster.class_column == "Teacher"
    assert opened.document.grouping.scores.tested.sum() == STUDENTS - 3
    assert project.input_paths == set(files)
    tab = open_tab(opened, "Data")
    assert "".join(item.key for item in tab.items.model.items) == "A" * 17 + "D" + "A" * 14
    assert visible_text(tab).count("238 rows") == 1


def test_a_later_test_opens_together_with_its_own_blueprint(opened, files, tmp_path):
    later = write_rows(
        tmp_path / "new.csv", [["Item", "Key", "Skill"], *([n, "A", "All"] for n in range(1, 33))]
    )
    with answering(type_path(f'"{files[1]}" "{later}"')):
        choose_from_menu(opened, "Add a later test")
    settle(opened)
    assert [each.q.skills for each in opened.document.project.assessments] == [tuple(SKILLS), ("All",)]
    opened.document.choose(STANDING)
    settle(opened)
    open_tab(opened, "Groups")
    assert work_name(opened.document) == "fall"
    assert opened.document.project.results.items[0] == "Q1 (fall)"
    assert "The key to Q18 of fall.csv looks wrong" in visible_text(opened)
    click_button(opened, "Show that test")
    assert opened.document.title == "fall.csv"
    assert "A change applies to all 2 tests" in visible_text(open_tab(opened, "Cluster"))


def test_another_class_with_only_totals_is_not_taken_for_a_roster(window, files, tmp_path):
    other = write_rows(tmp_path / "other.csv", [["Student ID", "Name"], [1, "Bo Elm"], [2, "Cy Oak"]])
    drop_files(window, *files, other)
    settle(window)
    assert window.document.draft.troubled.path == other


@pytest.mark.parametrize("is_turned", [False, True])
def test_another_class_of_0s_and_1s_is_not_taken_for_a_skill_map(tmp_path, is_turned):
    def a_class(name, students):
        rows = [["Item" if is_turned else "", "Q1", "Q2", "Q3"], *([who, 1, 0, 1] for who in students)]
        return write_rows(tmp_path / name, zip(*rows, strict=True) if is_turned else rows)

    first = write_rows(tmp_path / "a.csv", [["Name", "Q1", "Q2", "Q3"], ["Al Ash", 1, 0, 0]])
    inputs = mixed_files([first, a_class("b.csv", ["Bo Elm", "Cy Oak"])], Project())
    assert len(inputs.sources) == 2 and inputs.new_map is None


def test_a_second_paper_that_the_blueprint_lacks_is_not_taken_for_a_roster(files, tmp_path):
    rows = [
        ["Student ID", *(f"Q{n}" for n in range(41, 61))],
        *([7000 + n, *[n % 2] * 20] for n in range(200)),
    ]
    inputs = mixed_files([*files, write_rows(tmp_path / "paper 2.csv", rows)], Project())
    assert [source.path.name for source in inputs.sources] == ["fall.csv", "paper 2.csv"]


def test_letters_without_a_key_offer_the_blueprint(window, files):
    drop_files(window, files[1])
    settle(window)
    with answering(type_path(files[0])):
        click_button(window, "Open a blueprint with the key")
    settle(window)
    assert window.document.grouping.skills == tuple(SKILLS)


def test_the_blue_button_leads_past_a_wrong_key_to_the_hand_outs(opened):
    click_button(opened, "Next: see the groups")
    settle(opened)
    assert opened.views["Cluster"].view.outcome.view.skills.isVisible()
    assert "The key to Q18 looks wrong. Strong students chose A, and the key says D." in visible_text(opened)
    click_button(opened, "Re-mark Q18 with A")
    settle(opened)
    assert opened.key_bar.isHidden() and np.nanmean(opened.document.project.results.shares[:, 17]) > 0.5

    click_button(opened, "Next: teaching groups")
    settle(opened)
    board = opened.views["Groups"].view.teaching
    assert board.isVisible() and board.pages.rows == 8 and opened.tabs.tabBar().hasFocus()
    assert board.shown_cards[0].title.text().startswith("Lesson on topic")
    offered = []
    with answering(lambda dialog: (offered.append(dialog.chosen.key), dialog.reject())):
        click_button(opened, "Export")
    assert offered == ["folder"]


def test_a_confirmed_key_is_not_doubted_again(opened):
    before = opened.document.project
    click_button(opened, "The key is right")
    open_tab(opened, "Groups")
    assert opened.key_bar.isHidden() and opened.document.project is before


def test_every_skill_stays_in_view_beside_a_students_card(opened):
    tab = open_tab(opened, "Groups")
    grid = tab.students.grid

    def in_view():
        places = range(grid.header.count())
        return [grid.content.headers[place] for place in places if not grid.isColumnHidden(place)]

    every_column = in_view()
    weakest = int(np.nan_to_num(opened.document.grouping.scores.capability, nan=1).sum(axis=1).argmin())
    click_cell(grid, grid.content.students.tolist().index(weakest), 1)
    settle(opened)
    assert grid.header.length() <= grid.viewport().width()
    assert {"Last Name", "First Name", "Teacher", *SKILLS} <= set(in_view())
    assert "Needs: Lesson on topic" in tab.card.toPlainText()
    shortcut(opened, "Esc")
    settle(opened)
    assert in_view() == every_column


def test_the_data_tab_turns_to_the_answers_of_a_student_whose_level_is_disputed(opened):
    click_cell(open_tab(opened, "Groups").students.grid, 150, 1)
    page = open_tab(opened, "Data").scores
    row = page.model.students.tolist().index(opened.document.selection[0])
    fourth_answer = page.model.index(row, len(page.model.details) + 3)
    assert page.table.viewport().rect().intersects(page.table.visualRect(fourth_answer))
    name = opened.document.roster.name(opened.document.selection[0])
    click_cell(page.table, row, page.model.columnCount() - 1)
    assert (
        page.table.verticalHeader().isVisible()
        and page.model.headerData(row, Qt.Orientation.Vertical) == name
    )


def test_the_cutpoints_tab_describes_what_its_groups_need(opened):
    names = [each.accessibleName() for each in open_tab(opened, "Cutpoints").findChildren(QAbstractButton)]
    assert any("Needs: Lesson on topic" in name for name in names)


def test_late_students_do_not_rename_the_test(opened, tmp_path):
    stack_results_files(opened.document, [tmp_path / "late.csv"])
    settle(opened)
    assert opened.document.grouping.scores.tested.all() and opened.document.title == "fall.csv"


def test_the_status_bar_counts_within_the_filter(opened):
    opened.document.set_filter([Condition("Teacher", frozenset(["Teacher 7"]))])
    groups = len(set(opened.document.grouping.groups.labels[opened.document.students].tolist()))
    assert f"30 of 240 students · {groups} profile groups" in opened.result_bar.result.text()


def test_misfits_are_counted_within_the_filter(opened):
    document = opened.document
    for _ in range(2):
        click_button(opened, "Next")
        settle(opened)
    document.edit("Change the pass mark", replace(document.project, pass_mark=0.4))
    document.set_filter([Condition("School", frozenset(["Elementary School 1"]))])
    settle(opened)
    misfits = document.analysis.allocation.misfits
    own = set(misfits.tolist()) & set(document.students.tolist())
    assert 0 < len(own) < len(misfits) and f"· {len(own)} student" in opened.result_bar.result.text()


def test_the_next_dialog_opens_in_the_folder_that_was_chosen(window, tmp_path):
    remember_folder(tmp_path)
    shown = []
    with answering(lambda dialog: (shown.append(dialog.directory().path()), dialog.reject())):
        click_button(window, "Open results")
    assert shown == [tmp_path.as_posix()]


def test_one_click_shows_a_years_progress(window):
    next(tile for tile in window.welcome.examples if "progress" in tile.accessibleName()).click()
    settle(window)
    assert window.views["Progress"].view.skills.isVisible()
