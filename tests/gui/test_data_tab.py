"""The Data tab, by mouse and keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from engine.model.layout import Meaning
from engine.model.settings import GroupKey, HandEdits, TeachingPlan
from engine.project_file import save_project
from tests.gui.driving import (
    LEFT,
    answering,
    choose_from_menu,
    click,
    click_button,
    click_cell,
    drop_files,
    load,
    open_tab,
    settle,
    shortcut,
    type_path,
    visible_text,
)
from tests.handouts import VERSION_1
from tests.reading_samples import read, shares_of, write
from tests.samples import project_of

PLAIN = "Name,Class,Q1,Q2|Ann Lee,5A,1,|Bob Ray,5B,0,1"


@pytest.fixture
def opened(window, tmp_path):
    def open_text(text):
        drop_files(window, write(tmp_path, text))
        settle(window)
        return open_tab(window, "Data")

    return open_text


def shares(window):
    settle(window)
    assert window.document.draft is None, window.document.draft.trouble
    return shares_of(window.document.project)


def turn_to(tab, page):
    bar = tab.pages.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(tab.pages.indexOf(page)).center())
    assert page.isVisible()


def pick(window, box, text):
    box.showPopup()
    view = box.view()
    QTest.keyClick(view, Qt.Key.Key_Home)
    for _ in range(box.count()):
        if view.currentIndex().data().startswith(text):
            break
        QTest.keyClick(view, Qt.Key.Key_Down)
    QTest.keyClick(view, Qt.Key.Key_Return)
    settle(window)


def type_into(window, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle(window)


def cells(model):
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def test_a_dropped_file_shows_its_scores_counts_and_assumptions(opened):
    tab = opened(PLAIN)
    assert tab.scores.isVisible()
    assert cells(tab.scores.model) == [["Ann Lee", "5A", "1", ""], ["Bob Ray", "5B", "0", "1"]]
    assert "2 students and 2 items" in visible_text(tab)
    assert "Student ids come from “Name”" in visible_text(tab)


def test_a_switch_is_one_undo_step(window, opened):
    tab = opened(PLAIN)
    click(tab.options.blanks)
    assert shares(window)["Ann Lee"] == [1, 0]
    shortcut(window, "Ctrl+Z")
    assert shares(window)["Ann Lee"] == [1, None]
    assert not tab.options.blanks.isChecked()


def test_questions_are_answered_one_after_another(window, opened):
    tab = opened("Name,Q1,Q2|Ann,1o,1|Bob,1,99")
    assert "row 2, column B (Q1): “1o”" in visible_text(tab)
    assert tab.preview.table.currentIndex().data() == "1o"
    click_button(tab, "Count it as right")
    settle(window)
    click_button(tab, "99 means missing")
    assert shares(window) == {"Ann": [1, 1], "Bob": [1, None]}
    assert tab.scores.isVisible()


def test_a_draft_shows_no_selection_from_the_open_files(window, opened):
    opened(PLAIN)
    open_tab(window, "Cluster")
    load(window, project_of([[1, 0]] * 9, [[1], [1]]))
    window.document.select([8])
    with answering():
        tab = opened("Name,Q1|Ann,-3")
    assert tab.trouble.isVisible() and not tab.scores.isVisible()


def test_a_correction_is_not_carried_over_to_the_file_that_replaces_its_table(window, opened, tmp_path):
    tab = opened(PLAIN)
    click(tab.options.blanks)
    window.document.start(read("Name,Q1,Q2|Cy,,0"))
    drop_files(window, write(tmp_path, "Name,Q1|Di,0", "other.csv"))
    tab.corrector.edit("Nothing", lambda layout: layout)
    assert shares(window) == {"Cy": [None, 0]}


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("text", ["Standard,Questions|Add,1|Divide,2", "item,Add,Divide|Q1,1,0|Q2,0,1"])
def test_a_skill_map_that_is_dropped_as_results_can_become_the_q_matrix(window, tmp_path, text, together):
    results, skills = write(tmp_path, PLAIN), write(tmp_path, text, "skills.csv")
    for paths in [(skills, results)] if together else [(results,), (skills,)]:
        drop_files(window, *paths)
        settle(window)
    if window.document.draft or not together:
        click_button(window, "Use it as the Q-matrix")
    assert shares(window) == {"Ann Lee": [1, None], "Bob Ray": [0, 1]}
    q = window.document.project.q
    assert (q.skills, q.ticks.tolist()) == (("Add", "Divide"), [[True, False], [False, True]])


def test_a_failed_read_leaves_the_open_files(window, opened, tmp_path):
    tab = opened(PLAIN)
    before = window.document.project
    for text in ("", "Name,Q1|Ann,-3"):
        drop_files(window, write(tmp_path, text, "bad.csv"))
        settle(window)
        assert "bad.csv" in visible_text(window)
        assert window.document.project is before
    click_button(tab, "Back to the open results")
    assert shares(window)["Bob Ray"] == [0, 1]
    assert tab.scores.isVisible()


def test_a_log_in_an_unknown_language_is_read_by_pointing(window, opened):
    tab = opened("kto,co,ile|Ann,p,1|Ann,r,0|Bob,p,0")
    pick(window, tab.options.shape, "A row for each answer")
    for column, role in enumerate(("Student id", "Item name", "Score")):
        click_cell(tab.preview.table, 1, column)
        pick(window, tab.preview.column_role, role)
    assert shares(window) == {"Ann": [1, 0], "Bob": [0, None]}


def test_rows_and_columns_can_be_given_other_roles_and_names(window, opened):
    tab = opened("Name,Q1,Q2|Barem,2,4|Ann,1,1")
    turn_to(tab, tab.preview)
    click_cell(tab.preview.table, 1, 1)
    pick(window, tab.preview.row_role, "Maximum points")
    assert shares(window) == {"Ann": [0.5, 0.25]}
    type_into(window, tab.preview.name, "Essay")
    assert window.document.project.results.items == ("Essay", "Q2")
    assert tab.preview.isVisible()


def test_a_key_and_a_maximum_can_be_typed(window, opened):
    tab = opened("Name,Q1,Q2,Q3|Ann,A,B,2|Bob,A,C,1")
    type_into(window, tab.items.key, "ABC")
    assert "3 answers for 2 items" in visible_text(tab)
    type_into(window, tab.items.key, "AC")
    assert shares(window) == {"Ann": [1, 0, 1], "Bob": [1, 1, 0.5]}
    turn_to(tab, tab.items)
    click_cell(tab.items.table, 2)
    type_into(window, tab.items.maximum, "4")
    assert shares(window)["Ann"] == [1, 0, 0.5]


def test_codes_for_missing_can_be_typed(window, opened):
    tab = opened("Name,Q1,Q2|Ann,M,1|Bob,9,0")
    type_into(window, tab.options.codes[Meaning.UNKNOWN], "9, m")
    assert shares(window) == {"Ann": [None, 1], "Bob": [None, 0]}


def test_the_encoding_can_be_chosen(window, tmp_path):
    (tmp_path / "r.csv").write_bytes(b"Name,Q1\n" + "Иван,1".encode("cp1251"))
    drop_files(window, tmp_path / "r.csv")
    settle(window)
    pick(window, open_tab(window, "Data").options.encoding, "Cyrillic")
    assert list(shares(window)) == ["Иван"]


def test_pasted_cells_are_read(window):
    QGuiApplication.clipboard().setText("Name\tQ1\tQ2\r\nAnn\t1\t0,5\r\n")
    window.files.paste_results()
    assert shares(window) == {"Ann": [1, 0.5]}


def test_a_class_and_a_roster_are_added_and_undone(window, opened, tmp_path):
    tab = opened("id,Q1|1,1")
    with answering(type_path(write(tmp_path, "id,Q1|2,0", "5B.csv"))):
        click_button(tab, "Add another class")
    assert shares(window) == {"1": [1], "2": [0]}
    with answering(type_path(write(tmp_path, "id,Name|1,Ann|3,Cy", "roster.csv"))):
        click_button(tab, "Add a roster")
    settle(window)
    assert window.document.roster.columns["Name"] == ("Ann", "")
    turn_to(tab, tab.unmatched)
    assert [model.stringList() for model in tab.unmatched.models] == [["2"], ["3"]]
    for _ in range(2):
        shortcut(window, "Ctrl+Z")
    assert shares(window) == {"1": [1]}


@pytest.mark.parametrize(
    "text", [PLAIN, "Teacher: Ann Lee|Name,Q1|Ann Lee,1|Ann Lee,0", "Ann Lee,Bob Ray|Ann Lee,1"]
)
def test_hidden_names_show_nowhere(window, opened, text):
    tab = opened(text)
    click(window.hide_names)
    shown = (
        f"{cells(tab.preview.model)} {cells(tab.scores.model)} {visible_text(tab)} {tab.preview.name.text()}"
    )
    assert "Ann" not in shown


def test_other_results_do_not_inherit_the_skills(window, opened):
    load(window, project_of([[1, 0]], [[1], [1]]))
    tab = open_tab(window, "Data")
    assert cells(tab.scores.model) == [["S001", "1", "0"]]
    opened(PLAIN)
    assert window.document.project.q is None


def test_a_click_on_a_student_selects_them_everywhere(window, opened):
    tab = opened(PLAIN)
    click_cell(tab.scores.table, 1)
    assert window.document.selection.tolist() == [1]


def type_over(window, tab, row, column, text):
    click_cell(tab.scores.table, row, column)
    QTest.keyClick(tab.scores.table, Qt.Key.Key_F2)
    type_into(window, tab.scores.table.indexWidget(tab.scores.table.currentIndex()), text)


def test_a_reopened_project_takes_a_key_and_a_typed_answer_and_keeps_its_roster_and_names(window, tmp_path):
    project = read("Skill,Add,Add|Key,A,B|id,Q1,Q2|1,A,B|2,A,C|3,C,C")
    edits = HandEdits({"1": (GroupKey("Abbott", "Group 1"),)}, {GroupKey("Abbott", "Group 1"): "Owls"})
    load(window, project)
    with answering(
        type_path(write(tmp_path, "id,Teacher|1,Abbott|2,Abbott|3,Abbott|4,Abbott", "roster.csv"))
    ):
        choose_from_menu(window, "Add a roster")
    settle(window)
    path = tmp_path / "work.skillprofile"
    save_project(
        path, window.document.project.edited(teaching=TeachingPlan("count", 2, "Teacher"), hand_edits=edits)
    )
    load(window, project)
    drop_files(window, path)
    settle(window)

    tab = open_tab(window, "Data")
    turn_to(tab, tab.items)
    type_into(window, tab.items.key, "AC")
    turn_to(tab, tab.scores)
    type_over(window, tab, 2, 2, "A")
    assert shares(window) == {"1": [1, 0], "2": [1, 1], "3": [1, 1], "4": [None, None]}
    assert cells(tab.scores.model)[2] == ["3", "Abbott", "A: 1 *", "C: 1"]
    owls = window.document.analysis.teaching.groups[0]
    assert (owls.name, owls.class_name) == ("Owls", "Abbott") and 0 in owls.members
    assert window.document.analysis.teaching.untested.tolist() == [3]

    turn_to(tab, tab.corrections)
    assert cells(tab.corrections.list.model()) == [["3: Q1", "C", "A"], ["Right answer to Q2", "B", "C"]]
    click_cell(tab.corrections.list, 0)
    click_button(tab, "Take back")
    assert shares(window)["3"] == [0, 1]
    shortcut(window, "Ctrl+Z")
    assert shares(window)["3"] == [1, 1]


def test_a_typed_score_past_the_maximum_is_refused_and_changes_nothing(window, opened):
    type_over(window, opened(PLAIN), 0, 2, "11")
    assert "“11” cannot be a score for Q1" in visible_text(window.banner)
    assert shares(window)["Ann Lee"] == [1, None]


def test_a_map_chosen_later_brings_back_an_item_that_looked_like_a_time(window, opened, tmp_path):
    opened("Name,Q1,Elapsed time,Q3|Ann,1,0,1|Bob,0,1,1")
    open_tab(window, "Q-matrix")
    drop_files(window, write(tmp_path, "Item,Skill|Q1,Add|Elapsed time,Time|Q3,Add", "map.csv"))
    assert shares(window) == {"Ann": [1, 0, 1], "Bob": [0, 1, 1]}


def test_a_format_1_result_stands_until_the_user_runs_it_again(window):
    drop_files(window, VERSION_1)
    settle(window)
    saved = window.document.analysis.estimate
    open_tab(window, "Data")
    click_button(window, "Next")
    assert window.document.analysis.estimate is saved and "earlier release" in window.result_bar.result.text()
    shortcut(window, "F5")
    settle(window)
    assert window.document.analysis.estimate is not saved and not window.document.analysis.is_migrated
