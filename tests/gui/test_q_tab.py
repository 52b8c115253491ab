"""The Q-matrix tab, with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from engine.model.project import Project
from engine.pipeline.open_results import open_files
from tests.gui.driving import (
    LEFT,
    PLAIN,
    answering,
    click_button,
    click_cell,
    drop_files,
    load,
    open_tab,
    press,
    settle,
    type_path,
    visible_text,
)
from tests.samples import project_of

Key = Qt.Key
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
SHARES = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]]
TICKS = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 1]]


def show(window, project):
    load(window, project, run=False)
    return open_tab(window, "Q-matrix")


@pytest.fixture
def tab(window):
    return show(window, project_of(SHARES, TICKS, ["Add", "Halve", "Round"]))


@pytest.fixture
def empty_tab(window):
    return show(window, project_of(SHARES, TICKS).edited(q=None))


def q(tab):
    settle(tab.window())
    return tab.document.project.q


def ticks(tab):
    return " ".join("".join(map(str, row)) for row in q(tab).ticks.astype(int))


def click_skill(tab, skill, modifier=PLAIN):
    header = tab.grid.header
    QTest.mouseClick(
        header.viewport(), LEFT, modifier, QPoint(header.sectionViewportPosition(skill + 1) + 12, 8)
    )


def undo(tab):
    tab.activateWindow()  # without a window manager, nothing does this after a dialog
    assert QTest.qWaitForWindowActive(tab.window())
    QTest.keyClick(tab, Key.Key_Z, CTRL)


def typing(text):
    def answer(dialog):
        QTest.keyClicks(dialog.name, text)
        QTest.keyClick(dialog.name, Key.Key_Return)

    return answer


def drop_map(tab, tmp_path, text):
    (tmp_path / "map.csv").write_text(text)
    drop_files(tab.window(), tmp_path / "map.csv")
    settle(tab.window())


def test_a_file_is_opened_in_one_undo_step(empty_tab, tmp_path):
    (tmp_path / "map.csv").write_text("Standard,Questions\nAdd,1-2\nHalve,3-4\n")
    with answering(type_path(tmp_path / "map.csv")):
        click_button(empty_tab, "Open a skill map")
    assert ticks(empty_tab) == "10 10 01 01"
    assert "every item matched by name" in visible_text(empty_tab)
    assert tmp_path / "map.csv" in empty_tab.document.project.input_paths
    undo(empty_tab)
    assert q(empty_tab) is None and empty_tab.start.isVisible()


def test_a_bad_file_is_explained_and_changes_nothing(tab, tmp_path):
    before = q(tab)
    drop_map(tab, tmp_path, "item,Add\nQ1,1\nQ2,0\nQ3,7\n")
    assert "row 4, column B" in visible_text(tab.window()) and q(tab) is before


def test_the_user_chooses_among_candidates(empty_tab, tmp_path):
    def second(dialog):
        QTest.keyClick(dialog.list, Key.Key_Down)
        click_button(dialog, "Use these")

    with answering(second):
        drop_map(
            empty_tab,
            tmp_path,
            "Item,Standard,Domain\n1,N.1,Number\n2,N.2,Number\n3,G.1,Shape\n4,G.2,Shape\n",
        )
    assert q(empty_tab).skills == ("Number", "Shape")


def test_items_with_other_names_are_matched_in_order_then_by_hand(empty_tab, tmp_path):
    def in_order(dialog):
        assert "may be for another test" in visible_text(dialog) and not dialog.agree.isEnabled()
        click_button(dialog, "Match in order")
        click_button(dialog, "Use these")

    def last_to_first(dialog):
        click_cell(dialog.table, 3, 1)
        QTest.keyClick(dialog.table.findChild(QComboBox), Key.Key_Down)
        click_button(dialog, "Use these")

    with answering(in_order):
        drop_map(empty_tab, tmp_path, "Item,Skill\nSum,Add\nHalf,Halve\nThird,Halve\n")
    assert ticks(empty_tab) == "10 01 01 00" and "3 of 4 items matched by position" in visible_text(empty_tab)
    with answering(last_to_first):
        click_button(empty_tab, "Match items")
    assert ticks(empty_tab) == "10 01 01 10" and "by hand" in visible_text(empty_tab)


def test_skills_are_typed_and_ticked_by_keyboard(empty_tab):
    def two_skills(dialog):
        QTest.keyClicks(dialog.names, "Add")
        QTest.keyClick(dialog.names, Key.Key_Return)
        QTest.keyClicks(dialog.names, "<b>Halve")
        click_button(dialog, "Add")

    with answering(two_skills):
        click_button(empty_tab, "Type the skills")
    assert q(empty_tab).skills == ("Add", "<b>Halve")
    for key, modifier in [(Key.Key_Down, SHIFT), (Key.Key_Space, PLAIN)]:
        QTest.keyClick(empty_tab.grid, key, modifier)
    for key in (Key.Key_Down, Key.Key_Right, Key.Key_X, Key.Key_Down, Key.Key_1, Key.Key_Up, Key.Key_Delete):
        QTest.keyClick(empty_tab.grid, key)
    assert ticks(empty_tab) == "10 10 00 01"


def test_a_click_ticks_and_a_drag_only_selects(tab):
    click_cell(tab.grid, 0, 2)
    assert ticks(tab) == "110 100 010 011"
    viewport = tab.grid.viewport()
    start, end = (tab.grid.visualRect(tab.grid.ticks.index(*cell)).center() for cell in ((0, 2), (1, 3)))
    QTest.mousePress(viewport, LEFT, PLAIN, start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, PLAIN, end)
    assert ticks(tab) == "110 100 010 011"
    QTest.keyClick(tab.grid, Key.Key_Space)
    assert ticks(tab) == "111 111 010 011"


def test_blocks_and_whole_maps_are_pasted(tab):
    click_skill(tab, 0)
    QTest.keyClick(tab.grid, Key.Key_C, CTRL)
    click_skill(tab, 2)
    QTest.keyClick(tab.grid, Key.Key_V, CTRL)
    assert ticks(tab) == "101 101 010 010"
    QGuiApplication.clipboard().setText("Item\tTopic\n1\tArea\n2\tArea\n3\tTime\n4\tTime\n")
    QTest.keyClick(tab.grid, Key.Key_V, CTRL)
    assert q(tab).skills == ("Area", "Time")


def test_every_edit_can_be_undone(tab):
    before = q(tab)
    click_skill(tab, 0)
    with answering(typing("Sum")):
        click_button(tab, "Rename")
    click_button(tab, "Move right")
    assert q(tab).skills == ("Halve", "Sum", "Round")
    click_skill(tab, 0)
    click_skill(tab, 2, CTRL)
    with answering(typing("Share")):
        click_button(tab, "Merge")
    assert q(tab).skills == ("Share", "Sum") and ticks(tab) == "01 01 10 10"
    click_button(tab, "Drop")
    QTest.mouseClick(tab.grid.verticalHeader().viewport(), LEFT, PLAIN, QPoint(8, 8))
    click_button(tab, "Leave out")
    assert (q(tab).skills, q(tab).left_out) == (("Sum",), {"Q1"})
    click_button(tab, "Put back")
    click_button(tab, "Start again")
    click_button(tab, "Each column is a skill")
    assert ticks(tab) == "1000 0100 0010 0001"
    for _ in range(8):
        undo(tab)
    assert q(tab) is before and tab.grid.ticks.q is before


def test_a_name_that_is_taken_is_refused_in_its_dialog(tab):
    def taken(dialog):
        typing("halve")(dialog)
        assert "already a skill" in visible_text(dialog)
        press("Cancel")(dialog)

    click_skill(tab, 0)
    with answering(taken):
        click_button(tab, "Rename")
    assert q(tab).skills[0] == "Add"


def test_a_finding_stands_beside_its_cause_and_points_at_it(tab):
    click_cell(tab.grid, 1, 1)
    settle(tab.window())
    assert "No skill" in tab.grid.ticks.index(1, 0).data()
    click_skill(tab, 2)
    click_cell(tab.checks.list, 0)
    assert tab.grid.selected_items() == [1]
    undo(tab)
    settle(tab.window())
    assert tab.grid.ticks.index(1, 0).data() == ""


def test_the_saved_file_serves_next_time(tab, tmp_path):
    with answering(type_path(tmp_path / "kept.csv")):
        click_button(tab, "Save Q-matrix")
    settle(tab.window())
    click_button(tab, "Start again")
    drop_files(tab.window(), tmp_path / "kept.csv")
    assert ticks(tab) == "100 100 010 011"


def test_the_results_own_tags_can_be_taken_again(window, tmp_path):
    (tmp_path / "quiz.csv").write_text("Standard,Add,Add,Halve\nStudent,Q1,Q2,Q3\nS1,1,0,1\nS2,0,1,1\n")
    tab = show(window, open_files([tmp_path / "quiz.csv"], Project()))
    click_button(tab, "Start again")
    click_button(tab, "Use the results' own tags")
    assert ticks(tab) == "10 10 01"


def test_suggestions_wait_to_be_accepted_or_dismissed(window):
    rng = np.random.default_rng(3)
    true = np.tile(np.eye(3, dtype=bool), (6, 1))
    true[[0, 1], 2] = True
    able = ~(rng.random((600, 3)) < 0.5) @ true.T == 0
    tab = show(window, project_of(able ^ (rng.random(able.shape) < 0.1), np.tile(np.eye(3), (6, 1))))
    before = q(tab)
    window.document.run()
    settle(window)
    assert "2 suggestions" in visible_text(tab) and not window.document.has_unsaved_work
    click_button(tab, "Look again")
    assert q(tab) is before
    offers = tab.suggestions.shown
    assert {offer.sentence for offer in offers} == {
        f"Q{n} behaves as if it also needs “Skill 3”." for n in (1, 2)
    }
    click_button(tab, "Accept")
    click_button(tab, "Dismiss")
    assert np.argwhere(q(tab).ticks != before.ticks).tolist() == [[before.items.index(offers[0].item), 2]]
    assert "No more suggestions" in visible_text(tab)
    undo(tab)
    settle(window)
    assert tab.suggestions.shown == offers[:1]


def test_a_name_is_not_given_to_the_skills_of_a_q_matrix_that_arrived_meanwhile(window):
    tab = show(window, project_of(np.eye(2), np.eye(2), ["Add", "Divide"]))
    tab.grid.point_at([], [0])
    click_button(tab, "Rename")
    dialog = QApplication.activeModalWidget()
    window.document.start(project_of(np.eye(2), np.eye(2), ["Area", "Ratio"]))
    QTest.keyClicks(dialog.name, "Sums\r")
    assert "changed meanwhile" in visible_text(dialog)
    assert window.document.project.q.skills == ("Area", "Ratio")
    dialog.reject()
