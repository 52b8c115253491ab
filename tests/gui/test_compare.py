import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.model.settings import Settings, SubspaceSettings, TeachingPlan
from engine.study.presets import PRESETS
from engine.study.simulation import Design, simulate
from gui.tabs.compare.methods_page import AGREEMENT, GROUPS, METHOD, ROWS
from tests.gui.driving import (
    LEFT,
    answering,
    click,
    click_button,
    click_cell,
    load,
    open_tab,
    press,
    settle,
    type_path,
    visible_text,
)

ROW = {variant.key: number for number, variant in enumerate(ROWS)}
METHODS, CHECK, STUDIES = range(3)


def open_page(window, number):
    pages = open_tab(window, "Compare").pages
    QTest.mouseClick(pages.tabBar(), LEFT, pos=pages.tabBar().tabRect(number).center())
    return pages.currentWidget().view


def run(window, page):
    click(page.run_button)
    settle(window)


def column_of(table, column):
    return [table.item(row, column).text() for row in range(table.rowCount())]


def drop_first_item(document):
    document.edit(
        "Leave out", document.project.with_q(replace(document.project.q, left_out=frozenset({"Q1"})))
    )


@pytest.fixture
def loaded(window):
    made = simulate(
        Design(160, 30, 3, single_share=1, slip=np.full(30, 0.15), removed=("001", "010", "011")), 1
    )
    names = tuple(f"Pupil <b>{number}</b>" for number in range(len(made.shares)))
    open_tab(window, "Compare")
    load(window, made.project(skills=["<i>Add</i>", "חיסור", "Long " * 60], columns={"name": names}))
    return window


@pytest.fixture
def compared(loaded):
    page = open_page(loaded, METHODS)
    run(loaded, page)
    return page


@pytest.fixture
def studies(window, monkeypatch):
    for name in ("q2-five-profiles", "depth-width"):
        monkeypatch.setitem(PRESETS, name, replace(PRESETS[name], repetitions=3))
    return open_page(window, STUDIES)


def test_without_data_the_first_two_pages_say_what_they_need(window):
    for number in (METHODS, CHECK):
        assert open_page(window, number) is None
        assert "No results yet" in visible_text(window)


def test_the_ticked_methods_run_and_one_that_cannot_says_why(loaded):
    page, before = open_page(loaded, METHODS), loaded.document.project
    tick = page.table.visualItemRect(page.table.item(ROW["mixture"], METHOD))
    QTest.mouseClick(page.table.viewport(), LEFT, pos=QPoint(10, tick.center().y()))
    run(loaded, page)
    groups, words = column_of(page.table, GROUPS), column_of(page.table, AGREEMENT)
    assert groups[ROW["refined"]] == str(len(loaded.document.grouping.groups))
    assert groups[ROW["linkage"]] == "8"
    assert groups[ROW["mixture"]] == words[ROW["mixture"]] == ""
    assert "cannot have an empty group" in groups[ROW["rescaled-kmeans"]]
    assert "the same" in words[ROW["published"]]
    assert loaded.document.project is before


def test_a_cell_of_the_cross_table_selects_and_lists_its_students(loaded, compared):
    document, cross = loaded.document, compared.cross
    click_cell(compared.table, ROW["linkage"], GROUPS)
    click_cell(cross.table, 1, 1)
    other = compared.comparison.analyses[ROWS[ROW["linkage"]]].grouping.groups.labels
    column_group = int(cross.table.horizontalHeaderItem(1).text()[1:]) - 1
    expected = np.flatnonzero((document.grouping.groups.labels == 1) & (other == column_group))
    assert document.selection.tolist() == expected.tolist()
    assert cross.table.item(1, 1).text() == str(len(expected))
    assert f"Pupil <b>{expected[0]}</b>" in cross.students.toPlainText()

    click(loaded.hide_names)
    assert "Pupil" not in cross.students.toPlainText()
    assert f"Student {expected[0] + 1}" in cross.students.toPlainText()

    QTest.keyClick(cross.table, Qt.Key.Key_Up)
    QTest.keyClick(cross.table, Qt.Key.Key_Left)
    assert set(document.grouping.groups.labels[document.selection]) == {0}
    click(loaded.result_bar.clear_selection)
    assert not cross.table.selectedIndexes()
    assert cross.students.toPlainText() == ""


def test_the_cross_table_goes_when_other_results_open_behind_another_tab(loaded, compared):
    click_cell(compared.table, ROW["linkage"], GROUPS)
    open_tab(loaded, "Data")
    load(loaded, simulate(Design(300, 12, 3), 1).project())
    loaded.document.select([299])
    assert open_page(loaded, METHODS).cross.hint.isVisible()


def test_any_result_can_be_made_current_and_that_can_be_undone(loaded, compared):
    document = loaded.document
    document.edit("Teach", document.project.edited(teaching=TeachingPlan(number=3)))
    click_cell(compared.table, ROW["linkage"], GROUPS)
    click(compared.adopt_button)
    settle(loaded)
    assert document.analysis.method_title == "Complete linkage"
    assert len(document.grouping.groups) == 8
    assert document.analysis.teaching is not None
    assert column_of(compared.table, METHOD)[ROW["linkage"]].endswith("(current)")
    assert "Agreement is with complete linkage" in visible_text(compared)
    assert not compared.adopt_button.isEnabled()
    document.undo_stack.undo()
    settle(loaded)
    assert document.analysis.method_title == "Empty k-means, refined"


def test_rows_go_when_their_inputs_change(loaded, compared):
    document = loaded.document
    click_cell(compared.table, ROW["subspace-none"], GROUPS)
    document.change_settings("Depth", Settings(subspace=SubspaceSettings(depth=0.3)))
    assert column_of(compared.table, GROUPS)[ROW["subspace-none"]].startswith("Out of date")
    assert column_of(compared.table, GROUPS)[ROW["linkage"]] == "8"
    assert not compared.adopt_button.isEnabled()
    assert not compared.cross.table.isVisible()
    drop_first_item(document)
    assert set(column_of(compared.table, GROUPS)) == {""}


def test_an_edit_stops_a_running_comparison(loaded):
    page = open_page(loaded, METHODS)
    click(page.run_button)
    drop_first_item(loaded.document)
    assert not page.job.is_running
    settle(loaded)
    assert set(column_of(page.table, GROUPS)) == {""}


def test_check_my_test_speaks_of_each_skill_until_the_test_changes(loaded):
    page = open_page(loaded, CHECK)
    run(loaded, page)
    assert column_of(page.table, 0) == list(loaded.document.project.q.skills)
    assert all(words.startswith("Dependable") for words in column_of(page.table, 5))
    assert "would call every skill correctly" in visible_text(page)
    open_page(loaded, METHODS)
    drop_first_item(loaded.document)
    open_page(loaded, CHECK)
    assert "would call" not in visible_text(page)


def test_a_preset_runs_without_data_and_its_table_is_exported(window, studies, tmp_path):
    assert not studies.export_button.isEnabled()
    run(window, studies)
    with answering(type_path(tmp_path / "study")):
        click(studies.export_button)
    settle(window)
    with (tmp_path / "study.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert column_of(studies.table, 2)[1] == "{percent correct} ± {percent correct sd}".format_map(rows[1])
    means = studies.plot.panels[0].listDataItems()[-2].getData()[0]
    assert means[1] == pytest.approx(float(rows[1]["percent correct"]), abs=0.05)


def test_choosing_another_preset_clears_the_figures_and_a_row_chooses_the_plot(window, studies):
    run(window, studies)
    QTest.keyClick(studies.presets, Qt.Key.Key_End)
    assert set(column_of(studies.table, 2)) == {""}
    run(window, studies)
    click_cell(studies.table, 5, 1)
    assert "Depth 0.1, width 0.2" in studies.plot.title.text


def test_a_study_fills_in_as_it_goes_and_can_be_cancelled(window, studies, qtbot, monkeypatch):
    monkeypatch.setitem(PRESETS, "q2-five-profiles", replace(PRESETS["q2-five-profiles"], repetitions=10**6))
    click(studies.run_button)
    qtbot.waitUntil(lambda: "±" in studies.table.item(0, 2).text(), timeout=60_000)
    qtbot.waitUntil(window.result_bar.cancel.isVisible)
    click_button(window.result_bar, "Cancel")
    assert not window.document.jobs.active
    assert "Stopped after" in visible_text(studies)
    assert studies.export_button.isEnabled()


def test_a_simulated_set_replaces_unsaved_work_only_when_the_user_agrees(loaded):
    document, page = loaded.document, open_page(loaded, STUDIES)
    drop_first_item(document)
    edited = document.project
    with answering(press("Cancel")):
        click(page.open_button)
    assert document.project is edited
    document.undo_stack.undo()
    click(page.open_button)
    settle(loaded)
    assert document.project.results.source == "Test Q2, three profiles removed (simulated)"
    assert len(document.grouping.groups) >= 5
