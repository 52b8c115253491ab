import csv
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.settings import Settings
from engine.study.simulation import Design, simulate
from gui.widgets import theme
from tests.gui.driving import LEFT, answering, click_button, load, open_tab, settle, visible_text
from tests.handouts import write_groups_csv
from tests.samples import project_of

Key = Qt.Key
# Students with 0 to 5 of Ratio's items right. The scan cuts at 45%: 3 of 5 or more.
RATIO = [20, 10, 2, 8, 15, 25]
RIGHT = np.repeat(np.arange(6), RATIO)


def two_skills():
    """Everyone has half of Area right, so the groups are Ratio's bands."""
    shares = np.hstack([np.tile([1, 0], (80, 1)), np.arange(5) < RIGHT[:, None]])
    return project_of(shares, np.repeat(np.eye(2), [2, 5], axis=0), ["Area", "Ratio"])


def under_subspace(project):
    return project.edited(settings=Settings("subspace"))


def show(window, project):
    open_tab(window, "Cutpoints")
    load(window, under_subspace(project))
    return open_tab(window, "Cutpoints").page


@pytest.fixture
def tab(window):
    return show(window, two_skills())


@pytest.fixture
def exported(window, tmp_path):
    """Exports the groups, and gives the size of each by its level on Ratio."""

    def export():
        settle(window)
        write_groups_csv(tmp_path / "groups.csv", window.document.analysis)
        with (tmp_path / "groups.csv").open(encoding="utf-8-sig", newline="") as file:
            sizes = Counter((row["group"], row["Ratio level"]) for row in csv.DictReader(file))
        assert len({group for group, _ in sizes}) == len(sizes)
        return sorted((level, size) for (_, level), size in sizes.items())

    return export


def at(plot, score, count=None):
    """A point in the plot: at the height of `count`, or else over the tallest bar."""
    y = plot.y_of(max(plot.cuts.histogram.counts) * 1.02 if count is None else count)
    return QPoint(round(plot.x_of(score)), round(y))


def hold_and_move(plot, start, *scores):
    QTest.mousePress(plot.viewport(), LEFT, pos=at(plot, start))
    for score in scores:
        QTest.mouseMove(plot.viewport(), at(plot, score))


def drag(plot, start, *scores):
    hold_and_move(plot, start, *scores)
    QTest.mouseRelease(plot.viewport(), LEFT, pos=at(plot, scores[-1]))


def click_at(plot, point):
    QTest.mouseClick(plot.viewport(), LEFT, pos=point)


def double_click(plot, score):
    click_at(plot, at(plot, score))
    QTest.mouseDClick(plot.viewport(), LEFT, pos=at(plot, score))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=at(plot, score))


def type_key(key):
    QTest.keyClick(QApplication.focusWidget(), key)


def counts(plot):
    return [band.students for band in plot.bands]


def by_hand(window):
    return window.document.project.settings.subspace.by_hand


def test_the_separating_skill_comes_first_and_is_enlarged(tab):
    assert tab.grid.tiles["Ratio"].y() < tab.grid.tiles["Area"].y()
    assert "1 of 2 skills separates the students" in visible_text(tab)
    assert tab.plot.accessibleDescription() == (
        "Cut at 3 of 5. 0 to 2 of 5: 32 students (40%). 3 of 5 or more: 48 students (60%)"
    )


def test_counts_follow_a_drag_which_is_one_undo_step(window, tab, exported):
    hold_and_move(tab.plot, 0.5, 0.55, 0.7)
    assert counts(tab.plot) == counts(tab.grid.tiles["Ratio"]) == [40, 40]
    assert window.document.undo_stack.count() == 0
    QTest.mouseMove(tab.plot.viewport(), at(tab.plot, 0.9))
    QTest.mouseRelease(tab.plot.viewport(), LEFT, pos=at(tab.plot, 0.9))
    assert exported() == [("mastered", 25), ("not yet", 55)]
    assert window.document.undo_stack.count() == 1
    QTest.keyClick(window, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert counts(tab.plot) == [32, 48]


def test_a_drag_that_ends_where_it_began_changes_nothing(window, tab):
    drag(tab.plot, 0.5, 0.9, 0.52)
    assert window.document.undo_stack.count() == 0
    assert not tab.plot.cuts.by_hand and not tab.grid.tiles["Ratio"].cuts.by_hand


def test_a_cutpoint_can_be_dragged_in_the_grid(tab, exported):
    click_at(tab.grid.tiles["Area"], QPoint(30, 12))
    assert tab.plot.cuts.skill == "Area"
    drag(tab.grid.tiles["Ratio"], 0.5, 0.3, 0.1)
    assert exported() == [("mastered", 60), ("not yet", 20)]
    assert counts(tab.plot) == [20, 60]


def test_a_double_click_adds_a_cutpoint_and_delete_removes_one(window, tab, exported):
    double_click(tab.plot, 0.9)
    assert exported() == [("mastered", 25), ("not yet", 32), ("partly", 23)]
    assert len(window.document.selection) == 0
    click_at(tab.plot, at(tab.plot, 0.5))
    type_key(Key.Key_Delete)
    assert exported() == [("mastered", 25), ("not yet", 55)]
    click_button(tab, "Delete")
    assert by_hand(window) == {"Ratio": ()}
    click_button(tab, "Reset skill")
    assert exported() == [("mastered", 48), ("not yet", 32)]


def test_a_double_click_brings_back_no_selection_from_before_another_change(window, tab):
    window.document.select([79])
    click_at(tab.plot, at(tab.plot, 0.9))
    window.document.select([3])
    QTest.mouseDClick(tab.plot.viewport(), LEFT, pos=at(tab.plot, 0.9))
    assert window.document.selection.tolist() == [3]


def test_everything_works_by_keyboard(window, tab, exported):
    tab.grid.setFocus()
    type_key(Key.Key_Down)
    assert tab.plot.cuts.skill == "Area"
    type_key(Key.Key_Up)
    type_key(Key.Key_Tab)
    assert tab.plot.hasFocus()
    type_key(Key.Key_Left)
    assert exported() == [("mastered", 50), ("not yet", 30)]
    for key in (Key.Key_Insert, Key.Key_Right, Key.Key_Down, Key.Key_Left, Key.Key_Left, Key.Key_2):
        type_key(key)
    assert exported() == [("mastered", 25), ("not yet", 20), ("partly", 35)]
    assert window.document.selection.tolist() == list(range(20, 55))


def test_a_typed_value_can_make_a_band_that_no_score_reaches(tab, exported):
    click_button(tab, "Add")
    tab.enlarged.value.selectAll()
    QTest.keyClicks(tab.enlarged.value, "55\r")
    assert "45% to under 55%: no score can reach this band" in tab.plot.accessibleDescription()
    assert exported() == [("mastered", 48), ("not yet", 32)]


def test_moving_a_cutpoint_fits_and_counts_nothing_again(window, monkeypatch):
    tab = show(window, simulate(Design(300, 30, 3, 1), 0).project())
    monkeypatch.setattr("engine.methods.subspace.cache.refine", None)
    monkeypatch.setattr("engine.methods.subspace.cache.distributions", None)
    drag(tab.plot, tab.plot.places[0], 0.85)
    settle(window)
    assert window.document.grouping.cutpoints[tab.plot.cuts.skill] == (0.9,)


def test_hand_set_cutpoints_survive_the_sliders_which_move_the_others_live(window):
    tab = show(window, simulate(Design(300, 30, 3, 1), 0).project())
    skill, slider = tab.plot.cuts.skill, tab.controls.depth_slider
    drag(tab.plot, tab.plot.places[0], 0.85)
    middle = slider.height() // 2
    QTest.mousePress(slider, LEFT, pos=QPoint(round(slider.width() * 0.22), middle))
    for share in (0.5, 0.8, 1):
        QTest.mouseMove(slider, QPoint(round(slider.width() * share), middle))
    assert {name for name, tile in tab.grid.tiles.items() if tile.lines} == {skill}
    QTest.mouseRelease(slider, LEFT)
    settle(window)
    assert window.document.grouping.cutpoints == {skill: (0.9,)}
    assert window.document.undo_stack.count() == 2
    assert "Groups of at least 50% of students" in visible_text(tab)
    assert tab.plot.lines[0].pen.style() == Qt.PenStyle.SolidLine


def test_a_schools_own_bands_for_every_skill(window, tab, exported):
    def type_bands(dialog):
        QTest.keyClicks(dialog.typed, "30, 800")
        assert '"800" is not a percentage' in visible_text(dialog) and not dialog.use.isEnabled()
        QTest.keyClicks(dialog.typed, "\b\r")

    with answering(type_bands):
        click_button(tab, "Same for all")
    assert by_hand(window) == {"Area": (0.3, 0.8), "Ratio": (0.3, 0.8)}
    assert exported() == [("mastered", 40), ("not yet", 30), ("partly", 10)]
    click_button(tab, "Reset all")
    assert exported() == [("mastered", 48), ("not yet", 32)]


def test_a_button_switches_the_method_and_the_way_back_keeps_the_edit(window):
    load(window, two_skills())
    tab = open_tab(window, "Cutpoints")
    click_button(tab, "Use subspace clustering")
    settle(window)
    drag(tab.page.plot, 0.5, 0.7)
    settle(window)
    click_button(tab, "Back to empty k-means")
    settle(window)
    assert window.document.analysis.method_title.startswith("Empty k-means")
    assert by_hand(window) == {"Ratio": (0.8,)}


def test_an_edit_finds_groups_even_before_the_first_run(window, exported):
    open_tab(window, "Cutpoints")
    load(window, under_subspace(two_skills()), run=False)
    drag(open_tab(window, "Cutpoints").page.plot, 0.5, 0.7)
    assert exported() == [("mastered", 40), ("not yet", 40)]


def test_clicks_select_a_bar_a_band_or_a_group(window, tab):
    click_at(tab.plot, at(tab.plot, 0.2, 5))
    assert window.document.selection.tolist() == np.flatnonzero(RIGHT == 1).tolist()
    assert tab.grid.tiles["Area"].selected_bars.opts["height"].tolist() == [10]
    assert tab.plot.words_at(QPointF(at(tab.plot, 0.2, 5))) == "1 of 5: 10 students"
    click_at(tab.plot, at(tab.plot, 0.7))
    assert window.document.selection.tolist() == np.flatnonzero(RIGHT >= 3).tolist()
    QTest.mouseClick(open_tab(window, "Cutpoints").outcome.cards[1], LEFT)
    assert window.document.selection.tolist() == window.document.grouping.groups.members(1).tolist()
    type_key(Key.Key_Escape)
    assert not tab.plot.selected_bars.isVisible()


def test_the_bin_width_and_the_way_of_clustering_can_be_changed(window, tab):
    QTest.keyClick(tab.bin_width, Key.Key_End)
    assert tab.plot.cuts.histogram.counts == (30, 2, 8, 40)
    QTest.keyClick(tab.controls.within, Key.Key_End)
    assert window.document.project.settings.subspace.within == "none"


def test_a_plot_can_be_copied(tab):
    tab.enlarged.picture.menu().actions()[0].trigger()
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)


def test_200_skills_scroll_with_a_few_plots(window, qtbot):
    names = [f"<b>{number}</b> مهارة " + "long " * 60 for number in range(200)]
    tab = show(window, simulate(Design(30, 400, 200, 1), 0).project(skills=names))
    qtbot.waitUntil(lambda: len(tab.grid.tiles) >= 12)
    first = set(tab.grid.tiles)
    tab.grid.setFocus()
    type_key(Key.Key_End)
    tile = tab.grid.tiles[tab.plot.cuts.skill]
    assert tab.grid.viewport().rect().contains(tile.geometry())
    assert not first & set(tab.grid.tiles)
    assert len(tab.grid.findChildren(type(tile))) < 20
    assert window.width() == 1366


def test_one_student_and_a_skill_with_no_item(window):
    tab = show(window, project_of([[1]], [[1, 0]]))
    assert tab.grid.tiles["Skill 2"].accessibleDescription().startswith("Not cut: nobody has a score")
    double_click(tab.plot, 0.5)
    settle(window)
    assert counts(tab.plot) == [0, 1]
    assert not window.grab().isNull()


def test_plots_follow_a_change_to_a_dark_palette(application, window, tab):
    light = QApplication.palette()
    QApplication.setPalette(QPalette(QColor("#303030"), QColor("#202020")))
    try:
        application.setStyleSheet(theme.style_sheet())
        settle(window)
        for plot in (tab.plot, tab.grid.tiles["Area"]):
            assert plot.grab().toImage().pixelColor(plot.width() - 30, 12).lightness() < 80
    finally:
        QApplication.setPalette(light)
        application.setStyleSheet(theme.style_sheet())
