"""From files to exported groups, and the promises that hold on the way."""

import csv
import threading

import pytest
from PySide6.QtWidgets import QApplication

from engine.study.examples import EXAMPLES
from gui.app.jobs import WRITING
from tests.gui.driving import (
    answering,
    choose_from_menu,
    click,
    click_button,
    click_cell,
    drop_files,
    load,
    open_tab,
    press,
    settle,
    shortcut,
    type_path,
    visible_text,
)

RESULTS = "student,Q1,Q2,Q3,Q4\n001,1,1,0,0\n002,0,0,1,1\n003,1,1,0,0\n004,1,1,1,1\n005,,,,\n"
Q = "item,Add,Divide\nQ1,1,0\nQ2,1,0\nQ3,0,1\nQ4,0,1\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "results.csv").write_text(RESULTS)
    (tmp_path / "q.csv").write_text(Q)
    return tmp_path


def open_by_drop(window, files):
    drop_files(window, files / "results.csv")
    settle(window)
    open_tab(window, "Q-matrix")
    drop_files(window, files / "q.csv")
    settle(window)
    click(window.next_step)
    settle(window)


def test_from_open_to_export_with_clicks(window, files):
    with answering(type_path(files / "results.csv")):
        click(window.welcome.open_button)
    settle(window)
    click_button(window, "Next: choose the skills")
    with answering(type_path(files / "q.csv")):
        click_button(window.views["Q-matrix"], "Open")
    settle(window)
    click_button(window, "Next: see the groups")
    settle(window)

    outcome = window.views["Cluster"].view.outcome.view
    assert outcome.headline.text() == "4 students in 3 profile groups"
    click_cell(outcome.heat_map, 0)
    assert [outcome.chosen.grid.model().index(row, 0).data() for row in range(2)] == ["001", "003"]

    with answering(
        lambda dialog: [press(text)(dialog) for text in ("One table", "Export")],
        type_path(files / "groups.csv"),
    ):
        click_button(window, "Export")
    settle(window)
    with (files / "groups.csv").open(encoding="utf-8-sig", newline="") as exported:
        rows = [(row["student"], row["group"], row["needs"]) for row in csv.DictReader(exported)]
    assert rows == [
        ("001", "G01", "Divide"),
        ("002", "G02", "Add"),
        ("003", "G01", "Divide"),
        ("004", "G03", ""),
        ("005", "not tested", ""),
    ]


@pytest.mark.parametrize("place", range(len(EXAMPLES)))
def test_one_click_on_an_example_shows_groups(window, place):
    click(window.welcome.examples[place])
    settle(window)
    assert "profile groups" in visible_text(window.views["Cluster"])
    assert "simulated" in window.windowTitle()


def test_an_empty_tab_says_what_it_needs_and_has_the_button(window, files):
    open_tab(window, "Groups")
    with answering(type_path(files / "results.csv")):
        click_button(window.views["Groups"], "Open results")
    settle(window)
    open_tab(window, "Groups")
    click_button(window.views["Groups"], "Set up the Q-matrix")
    assert window.is_on("Q-matrix")


def test_a_bad_file_is_named_and_leaves_the_open_work(window, files):
    open_by_drop(window, files)
    before = window.document.project
    (files / "bad.csv").write_text(Q.replace("Q3,0,1", "Q3,0,7"))
    open_tab(window, "Q-matrix")
    drop_files(window, files / "bad.csv")
    settle(window)
    assert all(word in visible_text(window.banner) for word in ("bad.csv", "Q3", "7"))
    assert window.document.project is before and window.document.analysis is not None


def test_each_method_keeps_its_last_result(window):
    load(window, EXAMPLES[0].project())
    tab, first = open_tab(window, "Cluster"), window.document.grouping
    click(tab.choices["subspace"])
    assert window.document.grouping is None
    settle(window)
    assert "Conditional subspace clustering" in window.result_bar.result.text()
    click(tab.choices["kmeans"])
    assert window.document.grouping is first


def test_cancel_stops_a_run_and_the_old_result_is_not_shown_as_current(window, qtbot, monkeypatch):
    load(window, EXAMPLES[0].project())
    tab = open_tab(window, "Cluster")

    def endless(scores, progress):
        while not threading.Event().wait(0.005):
            progress(0.5, "Still going")

    monkeypatch.setattr("engine.methods.empty_kmeans.cluster", endless)
    click(tab.refine)
    qtbot.waitUntil(lambda: "Still going" in visible_text(window.result_bar))
    click(window.result_bar.cancel)
    settle(window)
    assert "No current groups" in visible_text(tab) and not tab.outcome.view.isVisible()
    assert not window.export.isEnabled()
    shortcut(window, "Ctrl+Z")
    assert tab.outcome.view.isVisible() and tab.refine.isChecked()


def test_closing_with_unsaved_work_asks_first(window, files):
    open_by_drop(window, files)
    with answering(press("Cancel")):
        window.close()
    assert window.isVisible()
    with answering(press("Save"), type_path(files / "work")):
        window.close()
    settle(window)
    assert not window.isVisible() and (files / "work.skillprofile").exists()


def test_closing_waits_for_an_export(window):
    release = threading.Event()
    window.document.jobs.start(WRITING, "Writing", lambda progress: release.wait(), lambda done: None)
    window.close()
    QApplication.processEvents()
    was_open = window.isVisible()
    release.set()
    settle(window)
    assert was_open and not window.isVisible()


def test_a_set_up_is_kept_for_new_results_only_when_asked(window, files):
    open_by_drop(window, files)
    click(window.views["Cluster"].view.refine)
    (files / "next.csv").write_text("student,Q4,Q3,Q2,Q1\n101,1,1,0,0\n102,1,1,1,1\n")
    with answering(type_path(files / "next.csv"), press("Discard")):
        choose_from_menu(window, "Use this set-up")
    settle(window)
    assert window.document.grouping.levels.tolist() == [[0, 2], [2, 2]]
    assert not window.document.project.settings.refine
    drop_files(window, files / "results.csv")
    settle(window)
    assert window.document.project.q is None and window.document.project.settings.refine


def test_a_blueprint_supplies_the_key_for_answer_letters(window, files):
    (files / "letters.csv").write_text("student,Q1,Q2,Q3\n001,A,B,C\n002,A,C,D\n003,B,B,C\n")
    (files / "map.csv").write_text("Question,Key,Standard\n1,A,Add\n2,B,Add\n3,C,Divide\n")
    drop_files(window, files / "letters.csv")
    settle(window)
    with answering(type_path(files / "map.csv")):
        shortcut(window, "Ctrl+K")
    settle(window)
    assert window.document.scores.capability.tolist() == [[1, 1], [0.5, 0], [0.5, 1]]
