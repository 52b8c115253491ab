from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.model.levels import Level
from engine.model.settings import Settings
from engine.study.examples import EXAMPLES
from engine.tables.filters import Condition
from gui.plots.pictures import subtitle_of
from tests.gui.driving import LEFT, click, click_button, load, open_tab, settle, visible_text
from tests.gui.test_cutpoints import RIGHT, at, click_at, drag, hold_and_move, two_skills, type_key


def show(window, project):
    load(window, project)
    tab = open_tab(window, "Cutpoints")
    settle(window)
    return tab.page


def tallies(plot):
    return {band.level: band.students for band in plot.bands}


def type_mark(window, box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, f"{text}\r")
    settle(window)


@pytest.fixture
def ratio(window):
    """By the school's own rule, with Ratio enlarged. Its scores are RIGHT, out of 5."""
    page = show(window, two_skills().edited(settings=Settings(model="own-score")))
    page.grid.setFocus()
    type_key(Qt.Key.Key_End)
    return page


def test_counts_follow_a_drag_which_is_one_undo_step_and_keeps_the_method(window, ratio):
    before = window.document.project
    assert tallies(ratio.plot) == {Level.NOT_YET: 40, Level.MASTERED: 40}
    hold_and_move(ratio.plot, 0.7, 0.6, 0.5)
    settle(window)
    assert (
        tallies(ratio.plot) == tallies(ratio.grid.tiles["Ratio"]) == {Level.NOT_YET: 32, Level.MASTERED: 48}
    )
    assert window.document.project is before
    QTest.mouseMove(ratio.plot.viewport(), at(ratio.plot, 0.9))
    QTest.mouseRelease(ratio.plot.viewport(), LEFT, pos=at(ratio.plot, 0.9))
    settle(window)
    assert window.document.project.pass_marks == (0.7, 0.9)
    assert window.document.project.settings == before.settings
    assert (window.document.grouping.levels[:, 1] == Level.MASTERED).tolist() == (RIGHT == 5).tolist()
    window.document.undo_stack.undo()
    settle(window)
    assert window.document.project == before
    assert tallies(ratio.plot)[Level.MASTERED] == 40


def test_a_drag_back_to_the_start_changes_nothing(window, ratio):
    hold_and_move(ratio.plot, 0.7, 0.3)
    settle(window)
    QTest.mouseMove(ratio.plot.viewport(), at(ratio.plot, 0.7))
    QTest.mouseRelease(ratio.plot.viewport(), LEFT, pos=at(ratio.plot, 0.7))
    settle(window)
    assert window.document.undo_stack.count() == 0
    assert tallies(ratio.plot)[Level.MASTERED] == 40


def test_keys_move_the_mark_but_never_add_or_delete_one(window, ratio):
    ratio.plot.setFocus()
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Insert, Qt.Key.Key_Left, Qt.Key.Key_Left):
        type_key(key)
    settle(window)
    assert window.document.project.pass_marks == (0.7, 0.68)
    type_mark(window, ratio.for_all, 50)
    assert window.document.project.pass_marks == (0.5, 0.68)
    click_button(ratio, "Reset skill")
    assert window.document.project.pass_marks == (0.5, 0.5)


def test_a_click_selects_a_level_or_a_bar(window, ratio):
    click_at(ratio.plot, ratio.plot.labels.band_boxes()[-1].center().toPoint())
    assert window.document.selection.tolist() == np.flatnonzero(RIGHT >= 4).tolist()
    click_at(ratio.plot, at(ratio.plot, 0.2, 5))
    assert window.document.selection.tolist() == np.flatnonzero(RIGHT == 1).tolist()
    assert ratio.plot.words_at(QPointF(at(ratio.plot, 0.2, 5))).endswith("10 students\n10 not yet")


def test_bars_hold_every_students_level_and_a_drag_fits_nothing_again(window):
    page = show(window, EXAMPLES[1].project())
    before = window.document.grouping
    drag(page.plot, 0.7, 0.8, 0.85)
    settle(window)
    after = window.document.grouping
    assert after.basis is before.basis and after.model_name == "gradual"
    assert (after.levels[:, 0] == Level.MASTERED).sum() < (before.levels[:, 0] == Level.MASTERED).sum()
    for skill, name in enumerate(after.skills):
        shown = tallies(page.grid.tiles[name])
        assert shown == {level: (after.levels[:, skill] == level).sum() for level in shown}
        assert sum(shown.values()) == 178


def test_the_cluster_tab_sets_the_mark_for_all_or_one_and_offers_the_schools_rule(window):
    load(window, EXAMPLES[1].project())
    tab = open_tab(window, "Cluster")
    settle(window)
    assert "Skills come by degrees" in visible_text(tab)
    controls = tab.pass_marks
    type_mark(window, controls.mark, 60)
    QTest.keyClick(controls.applies_to, Qt.Key.Key_End)
    type_mark(window, controls.mark, 80)
    assert "60%, except Reading graphs 80%." in visible_text(tab)
    click(tab.choices["own-score"])
    settle(window)
    grouping = window.document.grouping
    reached = grouping.scores.capability >= np.array([0.6] * 7 + [0.8]) - 1e-9
    assert np.array_equal(grouping.levels == Level.MASTERED, reached)
    assert "pass marks 60% to 80%" in window.result_bar.result.text()
    assert subtitle_of(tab).endswith("pass marks 60% to 80%")
    click_button(controls, "Reset")
    assert window.document.project.pass_marks == (0.6,) * 8
    click(tab.choices["kmeans"])
    QTest.keyClick(tab.model, Qt.Key.Key_End)
    settle(window)
    assert window.document.grouping.model_name == "all-or-nothing"
    assert "all-or-nothing model" in visible_text(tab)


def test_the_upper_of_two_weak_heaps_is_not_called_mastered(window):
    project = two_skills().edited(settings=Settings("subspace", model="own-score"))
    page = show(window, replace(project, pass_mark=0.95))
    assert [band.level for band in page.plot.bands] == [Level.NOT_YET, Level.PARTLY]
    assert (
        page.plot.labels.band_names(page.plot.bands[1])[0] == f"Partly, averaging {RIGHT[32:].mean() / 5:.0%}"
    )


@pytest.mark.parametrize("method", ["kmeans", "subspace"])
def test_bars_and_counts_follow_the_filter(window, method):
    page = show(window, EXAMPLES[1].project().edited(settings=Settings(method)))
    window.document.set_filter([Condition("Class", ("7A",))])
    settle(window)
    assert sum(page.plot.cuts.histogram.counts) == sum(band.students for band in page.plot.bands) == 31
    if method == "kmeans":
        mastered = window.document.grouping.levels[:31, 0] == Level.MASTERED
        assert tallies(page.plot)[Level.MASTERED] == mastered.sum()
    window.document.set_filter()
    settle(window)
    assert sum(page.plot.cuts.histogram.counts) == 178
