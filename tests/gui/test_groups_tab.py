import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from engine.model.settings import GroupKey, Settings
from engine.project_file import load_project
from engine.tables.filters import Condition
from tests.gui.driving import (
    LEFT,
    PLAIN,
    click,
    click_button,
    click_cell,
    load,
    open_tab,
    settle,
    shortcut,
    visible_text,
)
from tests.samples import project_of

N = np.nan
ANSWERS = [[0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0], [1, 1, 1, 1], [N, N, N, N]]
NAMES = ["Red Fox", "Blue Fox", "<b>Owl</b>", "Hare", "Wren", "Newt", "Moth"]


@pytest.fixture
def tab(window):
    q = [[1, 0], [1, 0], [0, 1], [0, 1]]
    project = project_of(ANSWERS, q, ["Add", "Divide"], Name=NAMES, Class=["A", "A", "A", "A", "B", "B", "B"])
    window.go_to("Groups")
    load(window, project.edited(settings=Settings(refine=False)))
    return open_tab(window, "Groups")


def listed(tab, column=1):
    model = tab.students.grid.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_part(tab, title):
    QTest.mouseClick(tab.bar, LEFT, pos=tab.bar.tabRect(list(tab.parts).index(title)).center())
    QApplication.processEvents()


def click_header(grid, section):
    spot = QPoint(grid.header.sectionViewportPosition(section) + 12, grid.header.height() // 2)
    QTest.mouseClick(grid.header.viewport(), LEFT, pos=spot)
    settle(grid.window())


def test_a_click_on_a_group_or_a_skill_lists_its_students(window, tab):
    click_cell(tab.overview.groups, 1)
    assert listed(tab) == ["Red Fox", "Hare"]
    click_cell(tab.overview.skills, 0)
    assert listed(tab) == ["Blue Fox", "<b>Owl</b>", "Wren"]
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert listed(tab) == NAMES


def test_one_skill_among_many_is_found_by_name_and_shown_beside_its_students(window, tab):
    skills = [f"Skill {number}" for number in range(40)]
    answers = np.repeat(np.arange(40) != np.arange(30, 36)[:, None], 2, axis=1)
    load(window, project_of(answers, np.repeat(np.eye(40), 2, axis=0), skills))
    QTest.keyClicks(tab.overview.skill_search, "33 sk")
    grid, header = tab.overview.skills, tab.students.grid.header
    [row] = [row for row in range(40) if not grid.isRowHidden(row)]
    click_cell(grid, row)
    assert window.document.selection.tolist() == [3]
    assert "Who needs Skill 33: 1 student" in visible_text(tab)
    assert header.logicalIndex(header.first_skill) == header.first_skill + 33
    QTest.keyClick(tab.students.grid.horizontalScrollBar(), Qt.Key.Key_End)
    assert tab.students.grid.verticalHeader().isVisible()
    assert tab.students.grid.model().headerData(0, Qt.Orientation.Vertical) == window.document.roster.name(3)
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert [header.logicalIndex(place) for place in range(header.count())] == list(range(header.count()))


def test_a_click_on_a_student_shows_their_card_and_keeps_the_list(window, tab):
    click_cell(tab.students.grid, 2)
    card = tab.card.toPlainText()
    assert "<b>Owl</b>" in card and "Needs: Divide" in card and "Wrong: Q3, Q4" in card
    QTest.keyClick(tab.students.grid, Qt.Key.Key_Down)
    assert window.document.selection.tolist() == [3] and listed(tab) == NAMES


def test_search_filter_and_sort(tab):
    QTest.keyClicks(tab.finder.search, "fox")
    assert listed(tab) == ["Red Fox", "Blue Fox"]
    click_header(tab.students.grid, 1)
    assert listed(tab) == ["Blue Fox", "Red Fox"]
    tab.finder.search.clear()
    tab.document.set_filter([Condition("Class", ("B",))])
    assert listed(tab) == ["Moth", "Newt", "Wren"]
    click_header(tab.students.grid, 5)
    assert listed(tab) == ["Wren", "Newt", "Moth"]


def test_hiding_names_covers_the_list_the_card_and_the_search(window, tab):
    QTest.keyClicks(tab.finder.search, "Red")
    click_cell(tab.students.grid, 0)
    click(window.hide_names)
    assert tab.students.grid.content.headers[:3] == ["Student", "Class", "Group"]
    assert listed(tab, 0)[0] == "Student 1" and tab.finder.search.text() == ""
    assert "Fox" not in tab.card.toPlainText() and "S001" not in tab.card.toPlainText()


def test_focus_skills_regroup_in_one_undo_step(window, tab):
    picker = tab.overview.focus
    picker.menu().popup(QPoint(100, 100))
    click_cell(picker.list, 0)
    click_button(picker.menu(), "Done")
    settle(window)
    assert window.document.grouping.groups.sizes.tolist() == [4, 2]
    shortcut(window, "Ctrl+Z")
    settle(window)
    assert window.document.grouping.groups.sizes.tolist() == [3, 2, 1]


def test_the_scatter_plot_names_and_selects_students(window, tab):
    click_part(tab, "Scatter plot")
    plot = tab.scatter.view.plot
    plot.grab()

    def at(x, y):
        return plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))

    newt = at(*plot.content.points[5])
    QTest.mouseMove(plot.viewport(), newt)
    assert "Newt" in QToolTip.text()
    QTest.mouseClick(plot.viewport(), LEFT, pos=newt)
    assert window.document.selection.tolist() == [5]
    plot.grab()
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, at(0.8, -0.05))
    for corner in ((0.8, 0.2), (1.05, 0.2), (1.05, -0.05)):
        QTest.mouseMove(plot.viewport(), at(*corner))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, at(1.05, -0.05))
    assert window.document.selection.tolist() == [1, 2, 4]


@pytest.fixture
def board(window, tab):
    click_part(tab, "Teaching groups")
    tab.teaching.controls.number.selectAll()
    QTest.keyClicks(tab.teaching.controls.number, "2\r")
    click_button(tab, "Make teaching groups")
    settle(window)
    return tab.teaching


def on_board(board):
    return [(card.name.text(), card.group.members.tolist()) for card in board.shown_cards]


def test_teaching_groups_are_made_within_each_class_with_the_untested_apart(board):
    assert sorted(members for _, members in on_board(board)) == [[0, 3], [1, 2]]
    assert "Divide, 2 of 2" in visible_text(board)
    click_cell(board.classes, 1)
    assert on_board(board) == [("Group 1", [4]), ("Group 2", [5]), ("Not tested", [6])]


def test_a_dragged_student_moves_is_marked_outlasts_a_run_and_can_be_undone(window, board):
    before = on_board(board)
    source, target = (card.members for card in board.shown_cards)
    start = source.visualRect(source.model().index(0, 0)).center()
    end = source.viewport().mapFromGlobal(target.mapToGlobal(QPoint(30, 10)))
    QTest.mousePress(source.viewport(), LEFT, PLAIN, start)
    QTest.mouseMove(source.viewport(), end)
    QTest.mouseRelease(source.viewport(), LEFT, PLAIN, end)
    settle(window)
    student = before[0][1][0]
    assert on_board(board)[1][1] == [*before[1][1], student]
    assert "↪" in target.content.cell(2, 0).aside

    window.document.change_settings("Method", Settings("subspace"))
    settle(window)
    assert student in on_board(board)[1][1]
    for _ in range(2):
        shortcut(window, "Ctrl+Z")
    settle(window)
    assert on_board(board) == before


def test_a_student_moves_by_menu_and_a_group_is_renamed(window, board):
    click_cell(board.classes, 1)
    first, _, untested = board.shown_cards
    click_cell(untested.members, 0)
    untested.members.customContextMenuRequested.emit(QPoint(5, 5))
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    settle(window)
    first.name.selectAll()
    QTest.keyClicks(first.name, "Owls\r")
    settle(window)
    assert on_board(board) == [("Owls", [4, 6]), ("Group 2", [5])]
    assert window.document.project.assessment.hand_edits.names == {GroupKey("B", "Group 1"): "Owls"}


def test_a_name_that_is_still_being_typed_is_saved(window, board, tmp_path):
    window.document.path = tmp_path / "work.skillprofile"
    name = board.shown_cards[0].name
    click(name)
    name.selectAll()
    QTest.keyClicks(name, "Owls")
    shortcut(window, "Ctrl+S")
    settle(window)
    assert load_project(window.document.path)[0].assessment.hand_edits.names == {
        GroupKey("A", "Group 1"): "Owls"
    }


def test_a_click_on_a_group_keeps_to_the_filter_which_ends_with_the_work(window, tab):
    tab.document.set_filter([Condition("Class", ("B",))])
    click_cell(tab.overview.groups, 0)
    assert window.document.selection.tolist() == [4]
    load(window, window.document.project)
    assert listed(tab) == NAMES
